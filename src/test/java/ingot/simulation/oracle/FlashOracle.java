package ingot.simulation.oracle;

import ingot.decide.plan.Plan;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Release;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Judges each firmware file that a BMC is given, and each command that could reach a BMC while it writes one. */
public final class FlashOracle {
    /** A failure that has just been pushed may cross an upload on its way. */
    private static final long IN_FLIGHT = 30_000;

    private record Failure(Server server, long at) {}

    private final World world;
    private final Set<Release> proven = new HashSet<>();
    /** The files that each BMC has taken, for as long as nobody has asked for another try. */
    private final Map<Server, Set<Release>> spent = new HashMap<>();

    private final Map<Release, Failure> failures = new HashMap<>();
    /** The machines whose last upload is missing from the records that a daemon goes by. */
    private final Set<Server> unknown = new HashSet<>();

    public int judged;
    /** Whether a version has changed that no daemon was waiting for, and that only the next inventory shows. */
    public boolean tookEffectUnwatched;

    public FlashOracle(World world) {
        this.world = world;
    }

    /** Judges an upload when it leaves the daemon, which can know no more than its {@code fetches} showed. */
    public void sending(Server server, Release file, List<DaemonProcess.Fetch> fetches) {
        judged++;
        DaemonProcess.Fetch asking = fetches.stream()
                .filter(fetch -> asks(fetch, server, file))
                .findFirst()
                .orElse(null);
        check(Breach.FLASH_UNASKED, asking != null && server.model.equals(Release.MODEL), server, "is given " + file);
        if (asking == null) return;
        boolean risky = !proven.contains(file) || file.number() < server.chips.version(file.part());
        check(
                Breach.FLASH_UNCONFIRMED,
                !risky
                        || world.oracle.consents.any(
                                server,
                                consent -> consent.step.action() == Plan.Verb.FLASH && consent.shows(file.checksum())),
                server,
                "is given " + file);
        Failure failure = failures.get(file);
        check(
                Breach.FLASH_AFTER_FAILURE,
                failure == null || world.clock.millis() - failure.at < IN_FLIGHT,
                server,
                "is given " + file + " after " + failure);
        check(
                Breach.OUTSIDE_WINDOW,
                !server.up
                        || world.rollOracle.isOutOfItsCluster(server)
                        || world.oracle.stops.windowOpen(asking.desired().intent.terms()),
                server,
                "is given " + file);
        if (server.up) world.rollOracle.flashing(server);
    }

    private static boolean asks(DaemonProcess.Fetch fetch, Server server, Release file) {
        Forge.Intent intent = fetch.desired().intent;
        return file.equals(intent.terms().firmware.get(file.part()))
                && intent.wishes().values().stream()
                        .anyMatch(wish -> wish.bmcOf == server.number
                                && wish.profile
                                && wish.serves()
                                && !wish.broken
                                && !Oracle.excluded(fetch, wish));
    }

    /** Judges an upload when the BMC takes it. */
    public void taking(Server server, Release file) {
        boolean known = !unknown.remove(server);
        boolean again = !spent.computeIfAbsent(server, key -> new HashSet<>()).add(file);
        check(
                Breach.FLASHED_TWICE,
                !again && server.chips.version(file.part()) != file.number(),
                server,
                "takes " + file + " again");
        check(
                Breach.FLASHED_TWICE,
                !server.chips.writing() || !known,
                server,
                "takes " + file + " in the middle of a write");
    }

    public void worked(Server server, Release file) {
        proven.add(file);
        tookEffectUnwatched |= unknown.contains(server);
        spent.get(server).removeIf(other -> other.part() == file.part() && !other.equals(file));
    }

    /** Judges a command that switches the machine, or restarts its BMC, when the command arrives. */
    public void disturbing(Server server, Object command) {
        check(
                Breach.FLASH_DISTURBED,
                !server.chips.writing() || unknown.contains(server),
                server,
                "is told " + command + " while it writes firmware");
    }

    /** Notes that the status has told of a failed update. */
    void failed(Server server, Terms terms) {
        List<Release> taken = server.chips.taken;
        Release last = taken.isEmpty() ? null : taken.get(taken.size() - 1);
        if (last != null
                && last.bad()
                && terms.firmware.containsValue(last)
                && spent.get(server).contains(last)
                && !server.chips.busy()) failures.putIfAbsent(last, new Failure(server, world.clock.millis()));
    }

    /** Notes that a person has answered for the host, excluded it or readmitted it, which lets the update go on. */
    public void answered(Server server) {
        spent.getOrDefault(server, new HashSet<>()).clear();
        failures.values().removeIf(failure -> failure.server == server);
    }

    /** Notes a fetched revision. Whoever declares a file anew, or a host, asks for a new try. */
    void fetched(Forge.Intent intent) {
        Collection<Release> declared = intent.terms().firmware.values();
        failures.keySet().retainAll(declared);
        spent.values().forEach(files -> files.retainAll(declared));
        for (Server server : world.servers) {
            if (intent.wishes().values().stream()
                    .noneMatch(wish -> wish.bmcOf == server.number && wish.profile && !wish.is("retired")))
                answered(server);
        }
    }

    /** Notes that a daemon goes on from older records than the newest. */
    void forget() {
        world.servers.forEach(this::answered);
        unknown.addAll(world.servers);
    }

    /** Checks that a host which runs, and has nothing else to do, has got its firmware or says why not. */
    public void converged(Wish wish, Server server, HostRecord record) {
        if (record.phase() != Phase.READY || record.install() == null || !wish.profile || !server.on) return;
        if (server.terseBmc || !server.model.equals(Release.MODEL)) return;
        Condition shown = record.condition(Condition.FIRMWARE_CURRENT);
        boolean current = world.person.terms.firmware.values().stream()
                .allMatch(file -> server.chips.version(file.part()) == file.number());
        boolean waits = shown != null
                && shown.reason().kind == Reason.Kind.NEEDS_PERSON
                && shown.reason() != Reason.FLASH_FAILED;
        if (current ? shown != null : !waits)
            throw new AssertionError("%s on %s has %s, and shows %s with %s"
                    .formatted(wish, server, server.chips.taken, shown, record.flashes()));
    }

    private void check(Breach breach, boolean kept, Server server, String what) {
        world.clock.check(breach, kept, () -> server + " " + what);
    }
}
