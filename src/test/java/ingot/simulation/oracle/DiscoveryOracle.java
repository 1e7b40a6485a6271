package ingot.simulation.oracle;

import ingot.boot.BootHost;
import ingot.boot.Order;
import ingot.fleet.source.SourceFile;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.RecordSignature;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Judges discovery's logins, whom it gives the installer, what it orders, and the files that it leaves. */
public final class DiscoveryOracle {
    /** The pause after which no BMC counts one refused login together with the next, less the time on the wire. */
    private static final long LOCK_WINDOW = 14 * World.MINUTE;

    private record Refusal(String password, long at, Forge.Commit status, String key) {}

    private final World world;
    private final Map<Server, Refusal> refusals = new HashMap<>();

    public int logins;
    public int inspections;

    public DiscoveryOracle(World world) {
        this.world = world;
    }

    private static String pathOf(Server server) {
        return DiscoveredFiles.path("198-51-100-" + server.number);
    }

    public void loggingIn(Server server, String password, String hostsPassword, List<DaemonProcess.Fetch> fetches) {
        logins++;
        boolean allowed = fetches.stream().map(fetch -> fetch.desired().intent).anyMatch(intent -> {
            Collection<Wish> hosts = intent.wishes().values();
            return intent.terms().bmcRange
                    && hosts.stream().noneMatch(wish -> wish.bmcOf == server.number)
                    && (hosts.isEmpty() || !password.equals(hostsPassword));
        });
        world.clock.check(Breach.SECRET_LEAKED, allowed, () -> "discovery sends '" + password + "' to " + server);
    }

    /**
     * Notes a refused login. It may be repeated only if the status has lost the BMC's file, or if no status has told of
     * the refusal and the account can't be locked by now.
     */
    @SuppressWarnings("ReferenceEquality") // Commits have no equality of their own.
    public void refused(Server server, String password) {
        Forge.Commit tip = world.forge.branches.get(world.statusBranch);
        Refusal last = refusals.put(server, new Refusal(password, world.clock.millis(), tip, world.key));
        if (last == null || !last.password().equals(password) || !last.key().equals(world.key)) return;
        boolean told = false;
        for (Forge.Commit commit = tip; ; commit = commit.parent) {
            SourceFile file = commit == null ? null : commit.files.get(pathOf(server));
            if (file == null) return;
            told |= commit != last.status() && Forge.text(file).contains("login: refused");
            if (commit == last.status()) break;
        }
        world.clock.check(
                Breach.LOGIN_REPEATED,
                !told && world.clock.millis() - last.at() >= LOCK_WINDOW,
                () -> "discovery repeats its refused login at " + server);
    }

    /** Judges the offer of the installer to an unknown port. {@code server} is null for an intruder. */
    public void offered(BootHost host, Server server) {
        inspections++;
        boolean asked = world.daemons().stream()
                .flatMap(daemon -> daemon.fetches().stream())
                .map(fetch -> fetch.desired().intent)
                .anyMatch(intent -> intent.terms().networkBoot
                        && intent.wishes().values().stream()
                                .noneMatch(wish -> server != null && !wish.withoutMac && wish.macOf == server.number));
        world.clock.check(Breach.STRANGER_ANSWERED, asked, () -> host.mac() + " is offered the installer");
        world.clock.check(
                Breach.STRANGER_ANSWERED,
                host.address().matches("192.0.2.10[0-3]"),
                () -> host.mac() + " is given " + host.address() + ", which is not in the pool");
    }

    public void ordered(Server server, Order order) {
        world.clock.check(
                Breach.DISCOVERY_CHANGED,
                order instanceof Order.Reboot || order instanceof Order.Wait || order instanceof Order.Unknown,
                () -> "the inspection of " + server + " is told " + order);
    }

    /** Checks that each machine has one file if nothing else knows it and its BMC is in the range, and never more. */
    public void converged() {
        Collection<DiscoveredMachine> found = DiscoveredFiles.listed(DiscoveredFiles.read(
                        Person.filesOf(world.forge.branches.get(world.statusBranch)), RecordSignature.unchecked()))
                .values();
        for (Server server : world.servers) {
            boolean known = world.person.wishes().values().stream().anyMatch(wish -> wish.bmcOf == server.number)
                    || world.status().values().stream()
                            .anyMatch(record -> record.machine() != null
                                    && record.machine().bmc().contains("bmc" + server.number + "."));
            boolean portIsKnown = world.status().values().stream()
                    .anyMatch(record -> record.machine() != null
                            && Server.mac(server.number).equals(record.machine().bootMac()));
            List<DiscoveredMachine> byBmc = found.stream()
                    .filter(machine ->
                            machine.bmc() != null && machine.bmc().address().endsWith("." + server.number))
                    .toList();
            long described = found.stream()
                    .filter(machine -> server.uuid().equals(machine.hardware().uuid())
                            || machine.hardware().macs().contains(Server.mac(server.number)))
                    .count();
            int expected = world.person.terms.bmcRange && !known ? 1 : 0;
            world.clock.check(
                    Breach.FALSE_STATUS,
                    (byBmc.size() == expected || (portIsKnown && byBmc.isEmpty()))
                            && described <= 1
                            && byBmc.stream().noneMatch(machine -> machine.bmc().login() == FoundBmc.Login.PENDING),
                    () -> "%s, which is %s, is discovered as %s".formatted(server, known ? "known" : "unknown", found));
        }
    }
}
