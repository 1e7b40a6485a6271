package ingot.e2e.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cli.harness.Run;
import ingot.daemon.DaemonSettings;
import ingot.daemon.StartException;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of the end-to-end tests. A site has a simulated rack, a repository on a forge, and the daemons between them.
 */
public abstract class Site {
    /** The words with which the daemon logs a bug in its own code. A test fails if any daemon has logged them. */
    static final String BUG = "A fault in ingot";

    /**
     * The Fleet's default settings. No healthy host misses these deadlines, however busy the computer is. A test that
     * needs a deadline to pass waits until the healthy hosts are done, and then pushes a shorter deadline.
     */
    private static final List<String> SETTINGS = List.of("powerCheckEvery: 500ms", "timeouts: {bmc: 2m}");

    /** The shutdown timeout can be short, because a simulated system that shuts down at all does so at once. */
    private static final String SHUTDOWN = "shutdown: 15s";

    private static final int QUIET_POLLS = 4;
    private static final int LOG_LINES_SHOWN = 60;

    @TempDir
    public Path dir;

    public Rack rack;
    public FleetRepo repo;
    public Forge forge;
    public Flags flags;

    /** The fleet's folder in the repository with a trailing slash, or an empty string for the repository's root. */
    public String folder = "";

    private final List<Running> daemons = new ArrayList<>();
    private @Nullable String pulledFrom;
    private @Nullable Checkout pulled;

    /** Creates the rack, an empty repository and the forge. No daemon is started. */
    public void build(RackPlan plan) throws IOException {
        rack = Rack.start(dir.resolve("rack"), plan);
        flags = new Flags(dir, rack);
        // Creating the settings stops JGit from reading the user's configuration, which must happen before any
        // repository is opened.
        flags.settings();
        repo = new FleetRepo(dir.resolve("fleet.git"));
        forge = new Forge(repo.git);
        flags.repo = forge.url();
    }

    public void build(int hosts) throws IOException {
        build(RackPlan.of(hosts));
    }

    /**
     * Builds a site with this many hosts, declares them, starts a daemon, and returns that daemon once all hosts are
     * Ready.
     */
    public InProcess bringUp(int hosts, String... settings) throws IOException {
        build(hosts);
        pushRack(settings);
        InProcess daemon = start();
        awaitPhase(Phase.READY, hosts());
        return daemon;
    }

    public InProcess start() {
        return start(flags.settings());
    }

    public InProcess start(DaemonSettings settings) {
        var daemon = new InProcess(settings);
        daemons.add(daemon);
        return daemon;
    }

    /** Starts a daemon that must stop because of its key, and returns what it said. */
    public String keyRefusal() {
        try (InProcess daemon = start()) {
            await("a verdict", () -> daemon.log().toString().matches("(?s).*(--lost-key|owns the fleet).*"));
            return daemon.log().toString();
        } catch (StartException e) {
            return e.getMessage();
        }
    }

    /** Provokes a refused start, and adds the {@code --lost-key} flag that the refusal asks for. */
    public void declareKeyLost() {
        String refusal = keyRefusal();
        assertContains(refusal, "--lost-key ");
        flags.lostKeys = List.of(
                refusal.replaceFirst("(?s).*--lost-key ([0-9a-f,]+).*", "$1").split(",", -1));
    }

    public Packaged launch(String... wrapper) throws IOException {
        var daemon = new Packaged(flags, dir.resolve("daemon-" + daemons.size() + ".log"), List.of(wrapper));
        daemons.add(daemon);
        return daemon;
    }

    public void deleteDataDirectory() throws IOException {
        try (Stream<Path> paths = Files.walk(flags.dataDir)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
        }
    }

    public List<SimulatedHost> hosts() {
        return rack.hosts();
    }

    /** Returns the host with this number. The first host has the number 1. */
    public SimulatedHost host(int number) {
        return hosts().get(number - 1);
    }

    public List<SimulatedHost> hosts(int... numbers) {
        return IntStream.of(numbers).mapToObj(this::host).toList();
    }

    public List<SimulatedHost> allBut(List<SimulatedHost> some) {
        return hosts().stream().filter(host -> !some.contains(host)).toList();
    }

    /** Pushes every Host, the Profile, and a Fleet with these settings, and returns the commit. */
    public String pushRack(String... settings) {
        return push(rack.repository(withDefaults(settings)));
    }

    /** Returns the files that make the rack's profile use Ignition. */
    public Map<String, String> ignitionProfile() {
        return Map.of(
                Rack.PROFILE_PATH,
                Rack.profileYaml(rack.image()) + "  ignition: os.ign\n",
                Path.of(Rack.PROFILE_PATH).resolveSibling("os.ign").toString(),
                "{\"ignition\": {\"version\": \"3.3.0\"}}");
    }

    public String pushFleet(String... settings) {
        return push(Map.of(Rack.FLEET_PATH, Rack.fleetYaml(withDefaults(settings))));
    }

    /** Pushes the hosts' documents, each with these additional lines, and returns the commit. */
    public String pushHosts(List<SimulatedHost> hosts, String... lines) {
        return push(hosts.stream().collect(Collectors.toMap(SimulatedHost::path, host -> host.yaml(lines))));
    }

    public String push(Map<String, String> files) {
        return repo.edit(FleetRepo.MAIN, tree -> files.forEach((path, text) -> tree.put(folder + path, text)));
    }

    /** Runs a command of {@code ingot} in a fresh clone, whose folder it passes as {@code -C}. */
    public Run command(String name, Object... arguments) throws IOException {
        Path clone = Files.createTempDirectory(dir, "clone");
        repo.cloneTo(clone);
        return Run.ingot(Stream.concat(Stream.of(name, "-C", clone.resolve(folder)), Stream.of(arguments))
                .toArray());
    }

    private static String[] withDefaults(String... settings) {
        Map<String, String> lines = new LinkedHashMap<>();
        Stream.concat(SETTINGS.stream(), Stream.of(settings)).forEach(line -> lines.put(line.split(":", 2)[0], line));
        lines.computeIfPresent(
                "timeouts",
                (key, line) -> line.contains("shutdown:") ? line : line.replace("}", ", " + SHUTDOWN + "}"));
        return lines.values().toArray(String[]::new);
    }

    public String statusBranch() {
        return flags.statusBranch == null ? FleetRepo.MAIN : flags.statusBranch;
    }

    public Checkout pull() {
        String tip = repo.tip(statusBranch());
        if (!(tip + folder).equals(pulledFrom)) pulled = new Checkout(repo.files(tip), folder);
        pulledFrom = tip + folder;
        return pulled;
    }

    /** Returns the status at each of the daemon's commits, oldest first. */
    public Stream<Checkout> history() {
        return repo.daemonsCommits(statusBranch()).stream()
                .map(commit -> new Checkout(repo.files(commit.name()), folder));
    }

    public void await(String what, BooleanSupplier condition) {
        Patience.until(what, condition, this::evidence);
    }

    /** Pulls until the status meets the condition, and returns the first checkout that does. */
    public Checkout awaitStatus(String what, Predicate<Checkout> condition) {
        await(what, () -> condition.test(pull()));
        return pulled;
    }

    public Checkout awaitEach(List<SimulatedHost> hosts, String what, Predicate<HostRecord> condition) {
        return awaitStatus(
                hosts + " " + what, status -> hosts.stream().map(status::of).allMatch(condition));
    }

    public Checkout awaitPhase(Phase phase, List<SimulatedHost> hosts) {
        return awaitEach(hosts, "to be " + phase, record -> record.phase() == phase);
    }

    public Checkout awaitReason(Reason reason, List<SimulatedHost> hosts) {
        return awaitEach(hosts, "to show " + reason, record -> record.reason() == reason);
    }

    public Checkout awaitRevision(String commit) {
        return awaitStatus(
                "the status of " + commit,
                status -> status.fleet().observedRevision().equals(commit));
    }

    public void awaitPolls(int count) {
        int until = forge.polls() + count;
        await(count + " polls", () -> forge.polls() >= until);
    }

    /**
     * Waits until the daemon has polled Git, and read these hosts' BMCs, several more times, and returns the status. A
     * test calls this method to give the daemon every chance to do something that it must not do.
     */
    public Checkout letPass(List<SimulatedHost> watched) {
        Map<SimulatedHost, Integer> asked = new HashMap<>();
        watched.forEach(host -> asked.put(host, host.counts().bmcRequests()));
        await("BMC reads", () -> watched.stream().allMatch(host -> host.counts().bmcRequests() >= asked.get(host) + 3));
        awaitPolls(QUIET_POLLS);
        return pull();
    }

    public Checkout letPass() {
        return letPass(List.of());
    }

    /**
     * Returns a summary of what has been done to each host, for comparing with a later one. Reads of a BMC do not
     * count.
     */
    public static List<String> touches(List<SimulatedHost> hosts) {
        return hosts.stream()
                .map(host -> {
                    SimulatedHost.Counts counts = host.counts();
                    return "%s: %d BMC changes, %d boots, %d writes, %d erasures"
                            .formatted(
                                    host, counts.bmcChanges(), counts.boots(), counts.writesBegun(), counts.erasures());
                })
                .toList();
    }

    /**
     * Asserts that each host runs its own system, that its root disk was written {@code times} times, and that no other
     * disk was written.
     */
    public void assertInstalled(int times, List<SimulatedHost> hosts) {
        for (SimulatedHost host : hosts) {
            assertEquals(
                    List.of(Optional.of(host.name()), times, times),
                    List.of(
                            host.machine().running(),
                            host.counts().writesBegun(),
                            host.rootDisk().writesFinished()),
                    () -> "What " + host + " runs, and its writes begun and finished.\n" + evidence());
        }
    }

    public static void assertUntouched(List<SimulatedHost> hosts) {
        for (SimulatedHost host : hosts) {
            assertEquals(List.of(host + ": 0 BMC changes, 0 boots, 0 writes, 0 erasures"), touches(List.of(host)));
        }
    }

    public static void assertContains(@Nullable String text, String... parts) {
        for (String part : parts)
            assertTrue(text != null && text.contains(part), () -> "No '" + part + "' in: " + text);
    }

    public static List<String> names(List<SimulatedHost> hosts) {
        return hosts.stream().map(SimulatedHost::name).toList();
    }

    public String evidence() {
        List<String> log =
                daemons.stream().flatMap(daemon -> daemon.log().stream()).toList();
        return pull() + "\n" + String.join("\n", log.subList(Math.max(0, log.size() - LOG_LINES_SHOWN), log.size()));
    }

    @AfterEach
    void tearDown() {
        daemons.forEach(Running::close);
        if (forge != null) forge.close();
        if (repo != null) repo.close();
        if (rack != null) rack.close();
        assertEquals(
                List.of(),
                daemons.stream()
                        .flatMap(daemon -> daemon.log().stream())
                        .filter(line -> line.contains(BUG))
                        .toList());
    }
}
