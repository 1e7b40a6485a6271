package ingot.simulation;

import static java.util.Objects.requireNonNull;

import ingot.sim.cluster.Kubernetes;
import ingot.sim.cluster.Timing;
import ingot.status.Ability;
import ingot.status.ClusterRecord;
import ingot.status.HostRecord;
import ingot.status.Seal;
import ingot.status.StatusFiles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;

/** Servers, clusters, a forge, daemons and a person, on one virtual clock. The seed decides everything. */
final class World {
    static final String PASSWORD = "right";
    static final long MINUTE = 60_000;
    /** Longer than any deadline or back-off in the simulated Fleet. */
    private static final long CALM = 6 * MINUTE;

    final Timeline clock = new Timeline();
    final Forge forge = new Forge();
    final List<Server> servers;
    final Faults faults;
    final Oracle oracle = new Oracle(this);
    final ClusterOracle clusterOracle = new ClusterOracle(this);
    final RollOracle rollOracle = new RollOracle(this);
    final WorkloadOracle workloadOracle = new WorkloadOracle(this);
    final Kubernetes kubernetes = new Kubernetes(
            clock,
            new Timing(Duration.ofMillis(200), Duration.ofSeconds(3), Duration.ofSeconds(50), Duration.ofMinutes(2)));
    /** The files of each Secret, apart from the BMCs'. */
    final Map<String, Map<String, String>> secrets = new HashMap<>();
    /** What the daemons have logged. */
    final List<String> log = new ArrayList<>();

    final Person person = new Person(this);
    final Technician technician = new Technician(this);
    final Intruder intruder = new Intruder(this);
    final Set<DaemonProcess.DataDir> superseded = new HashSet<>();
    /** Each host as the last transition left it, which is ahead of the repository. */
    final Map<String, HostRecord> latest = new HashMap<>();

    String key = "key";
    String password = PASSWORD;
    String previousPassword = "";
    String statusBranch = Forge.MAIN;
    Duration poll = Duration.ofSeconds(20);
    /** The boot files are those of 0.1.0, whose installer names no abilities. */
    boolean oldInstaller;

    boolean toldThatKeyIsLost;
    int bmcChanges;
    int clusterChanges;
    private final List<DaemonProcess> daemons = new ArrayList<>();
    private DaemonProcess newest;
    private int started;
    private long stirredAt;

    World(long seed, int machines) {
        faults = new Faults(seed);
        servers = IntStream.range(0, machines)
                .mapToObj(number -> new Server(this, number))
                .toList();

        kubernetes.witness(clusterOracle::changing);
    }

    /** In a third of the stories, every other machine boots from virtual media. */
    void mixInMedia(long seed) {
        servers.forEach(server -> server.byMedia = seed % 3 == 2 && server.number % 2 == 0);
    }

    Set<Ability> abilities() {
        return oldInstaller ? Set.of() : Set.of(Ability.MARK, Ability.DISABLE);
    }

    void declareKeyLost() {
        toldThatKeyIsLost = true;
        oracle.past.keyLost();
    }

    /** The daemons die, and the next one has another key. */
    void loseKey() {
        key += "'";
        declareKeyLost();
        stirred("the key is lost");
        daemons().forEach(DaemonProcess::kill);
    }

    /** Something has happened that a converged fleet would not do. */
    void stirred(String event) {
        stirredAt = clock.millis();
        clock.note(event);
    }

    DaemonProcess daemon() {
        return newest;
    }

    List<DaemonProcess> daemons() {
        daemons.removeIf(daemon -> !daemon.alive());
        return daemons;
    }

    /** While two daemons run, a host may reach either. */
    DaemonProcess bootServer() {
        DaemonProcess daemon = daemons().isEmpty() ? null : faults.pick(daemons);
        return daemon != null && daemon.listens() ? daemon : null;
    }

    /** Starts a daemon on a new data directory, beside any that run. */
    void startAnother() {
        if (newest == null) supervise();
        start(new DaemonProcess.DataDir(), false);
    }

    void restart() {
        if (!newest.alive() && !daemons().isEmpty()) newest = daemons.get(0);
        newest.kill();
        start(newest.data, superseded.remove(newest.data));
    }

    void loseDataDirectory() {
        daemons().forEach(DaemonProcess::kill);
        startAnother();
    }

    void start(DaemonProcess.DataDir data, boolean claim) {
        newest = new DaemonProcess(this, "daemon " + ++started, data, claim);
        daemons.add(newest);
        stirred(newest.name + " starts" + (data.journal.isEmpty() ? " afresh" : "") + (claim ? " with --claim" : ""));
    }

    private void supervise() {
        clock.after(faults.between(5_000, 60_000), () -> {
            if (daemons().isEmpty()) restart();
            supervise();
        });
    }

    /** Runs until nothing has happened for a while. */
    void settle() {
        if (!rests()) throw new AssertionError("the fleet does not come to rest");
    }

    /** It never does while a host that may not be excluded keeps trying. */
    boolean rests() {
        stirredAt = clock.millis();
        return clock.runUntil(() -> clock.millis() > stirredAt + CALM, 180 * MINUTE);
    }

    /** The status in the repository, as a person would read it. */
    SortedMap<String, HostRecord> status() {
        return person.records(Person.filesOf(forge.branches.get(statusBranch)));
    }

    HostRecord status(String host) {
        return requireNonNull(status().get(host), host + " has no status");
    }

    ClusterRecord clusterStatus() {
        return StatusFiles.clusters(Person.filesOf(forge.branches.get(statusBranch)), Seal.unchecked()).stream()
                .map(found -> found.file().record())
                .findFirst()
                .orElse(ClusterRecord.NEW);
    }

    Wish wishFor(Server server) {
        return person.wishes().values().stream()
                .filter(wish -> wish.names(server))
                .findFirst()
                .orElseThrow();
    }

    Server serverOf(Wish wish) {
        return servers.get(wish.bmcOf);
    }
}
