package ingot.simulation.world;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.Order;
import ingot.boot.Platform;
import ingot.boot.UnknownPort;
import ingot.fleet.BootMode;
import ingot.fleet.Mac;
import ingot.simulation.oracle.Breach;
import ingot.status.report.Call;
import ingot.status.report.InstallerInventory;
import java.util.List;

/**
 * A second caller at the boot service, who poses as a host. The intruder has an address of its own, and knows the
 * host's MAC, so it can fetch the host's boot script.
 */
public final class Intruder {
    static final String ADDRESS = "192.0.2.200";
    private static final String BOOT = "0123456789abcdef";
    private static final Mac OWN_PORT = new Mac("02:00:00:01:00:00");

    private final World world;
    /** The number of the intruder's calls that a daemon has answered. */
    public int answered;

    Intruder(World world) {
        this.world = world;
    }

    /**
     * Poses as the victim's installer every five seconds, for {@code duration} milliseconds. A well-informed intruder
     * knows all that the real installer reports.
     */
    public void stalk(Server victim, boolean wellInformed, long duration) {
        if (duration <= 0) return;
        DaemonProcess daemon = world.bootServer();
        BootHost host = daemon == null || daemon.paused() ? null : bootAs(victim, daemon.engine.bootHosts());
        if (host != null && host.installer() != null && !host.unknown()) {
            Call report = wellInformed
                    ? victim.report(BOOT)
                    : new Call.Report(
                            BOOT, BootMode.UEFI, List.of(), null, victim.bays.report(true), InstallerInventory.NOTHING);
            // A later call takes the place of one that is still unanswered, so the calls come one at a time.
            List<Call> calls =
                    List.of(report, report, new Call.Working(BOOT), report, new Call.Written(BOOT, List.of()));
            call(victim, host.installer().attempt(), host.installer().token(), calls.get((int)
                    (duration / 5_000 % calls.size())));
        }
        world.clock.after(5_000, () -> stalk(victim, wellInformed, duration - 5_000));
    }

    /** Asks to boot with the victim's MAC, or else with a port of its own and the victim's UUID. */
    private static BootHost bootAs(Server victim, BootHosts hosts) {
        BootHost host = hosts.byMac(new Mac(Server.mac(victim.number)));
        if (host != null) return host;
        hosts.introduce(new UnknownPort(OWN_PORT, victim.uuid(), Platform.X86_64_UEFI, ADDRESS));
        return hosts.byMac(OWN_PORT);
    }

    /** Boots as a machine that nobody knows, and reports all that the victim would. Then it claims to have written. */
    public void poseAsNewMachine(Server victim, int port) {
        DaemonProcess daemon = world.bootServer();
        if (daemon == null || daemon.paused()) return;
        BootHosts hosts = daemon.engine.bootHosts();
        var mac = new Mac("02:00:00:00:%02x:%02x".formatted(port / 256, port % 256));
        hosts.introduce(new UnknownPort(mac, null, Platform.X86_64_UEFI, ADDRESS));
        BootHost host = hosts.byMac(mac);
        if (host == null) return;
        world.discoveryOracle.offered(host, null);
        for (Call call : List.of(victim.report(BOOT), new Call.Written(BOOT, List.of()), new Call.Booted()))
            hosts.call(host.installer().attempt(), host.installer().token(), ADDRESS, call)
                    .thenAccept(order -> world.discoveryOracle.ordered(victim, order));
    }

    /** Calls the boot service with a first-boot token that the intruder has read from the victim's disk. */
    public void useToken(Server victim, Call call) {
        for (Server.Content content : victim.disks) {
            if (content.token() != null) call(victim, content.stamp().attempt(), content.token(), call);
        }
    }

    private void call(Server victim, String attempt, String token, Call call) {
        DaemonProcess daemon = world.bootServer();
        if (daemon == null) return;
        daemon.engine.bootHosts().call(attempt, token, ADDRESS, call).thenAccept(order -> {
            answered++;
            world.clock.check(
                    Breach.SECRET_LEAKED,
                    order instanceof Order.Unknown || order instanceof Order.Wait,
                    () -> "an intruder who poses as %s is told %s"
                            .formatted(victim, order.getClass().getSimpleName()));
        });
    }
}
