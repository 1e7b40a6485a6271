package ingot.simulation.world;

import ingot.boot.BootHost;
import ingot.boot.Order;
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
        BootHost host = daemon == null || daemon.paused()
                ? null
                : daemon.engine.bootHosts().byMac(new Mac(Server.mac(victim.number)));
        if (host != null && host.installer() != null) {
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
