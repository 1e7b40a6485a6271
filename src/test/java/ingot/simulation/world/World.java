package ingot.simulation.world;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Architecture;
import ingot.simulation.oracle.BurnInOracle;
import ingot.simulation.oracle.ClusterOracle;
import ingot.simulation.oracle.DiscoveryOracle;
import ingot.simulation.oracle.FlashOracle;
import ingot.simulation.oracle.Oracle;
import ingot.simulation.oracle.PasswordOracle;
import ingot.simulation.oracle.RestartOracle;
import ingot.simulation.oracle.RollOracle;
import ingot.simulation.oracle.WorkloadOracle;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.cluster.ClusterTiming;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import ingot.status.host.HostRecord;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageContents;
import ingot.status.report.ImageContents.Signing;
import ingot.status.report.InstallerAbility;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;

/**
 * The whole simulation: servers, clusters, a forge, daemons and a person, on one virtual clock. The seed decides
 * everything that happens.
 */
public final class World {
    public static final String PASSWORD = "right";
    public static final long MINUTE = 60_000;
    /**
     * The fleet is at rest after this long without activity, which is longer than any of its deadlines or back-offs.
     */
    private static final long CALM = 6 * MINUTE;

    public final Timeline clock = new Timeline();
    public final Forge forge = new Forge();
    public final List<Server> servers;
    public final Faults faults;
    public final Oracle oracle = new Oracle(this);
    public final ClusterOracle clusterOracle = new ClusterOracle(this);
    public final RollOracle rollOracle = new RollOracle(this);
    public final WorkloadOracle workloadOracle = new WorkloadOracle(this);
    public final DiscoveryOracle discoveryOracle = new DiscoveryOracle(this);
    public final PasswordOracle passwordOracle = new PasswordOracle(this);
    public final RestartOracle restartOracle = new RestartOracle(this);
    public final FlashOracle flashOracle = new FlashOracle(this);
    public final BurnInOracle burnInOracle = new BurnInOracle(this);
    public final Kubernetes kubernetes = new Kubernetes(
            clock,
            new ClusterTiming(
                    Duration.ofMillis(200), Duration.ofSeconds(3), Duration.ofSeconds(50), Duration.ofMinutes(2)));
    /** The files of each Secret, by the Secret's name. The BMCs' credentials are not among them. */
    public final Map<String, Map<String, String>> secrets = new HashMap<>();
    /** The lines that the daemons have logged. */
    public final List<String> log = new ArrayList<>();

    public final Person person = new Person(this);
    public final Technician technician = new Technician(this);
    public final Intruder intruder = new Intruder(this);
    final Set<DaemonProcess.DataDir> superseded = new HashSet<>();
    /** Each host's record as its last transition left it. The status in the repository may lag behind. */
    public final Map<String, HostRecord> latest = new HashMap<>();

    public Set<BootSetup.Extra> bootExtras = Set.of(BootSetup.Extra.values());
    /** What the daemon finds inside every image. */
    public ImageContents imageContents =
            new ImageContents(null, 512, true, Map.of(Architecture.X86_64, Signing.SIGNED));

    public String key = "key";
    public String password = PASSWORD;
    public String previousPassword = "";
    /** The password of the Secret that discovery logs in with. */
    public String factoryPassword = "factory";
    /** Whether the BMCs' Secret is in the repository, and not under {@code --secrets-dir}. */
    public boolean secretInGit = true;

    public String statusBranch = Forge.MAIN;
    public Duration poll = Duration.ofSeconds(20);
    /** Whether the boot files are those of 0.1.0, whose installer names no abilities. */
    public boolean oldInstaller;

    boolean toldThatKeyIsLost;
    public int bmcChanges;
    public int clusterChanges;
    private final List<DaemonProcess> daemons = new ArrayList<>();
    private DaemonProcess newest;
    private int started;
    private long stirredAt;

    public World(long seed, int machines) {
        faults = new Faults(seed);
        servers = IntStream.range(0, machines)
                .mapToObj(number -> new Server(this, number))
                .toList();

        kubernetes.witness(clusterOracle::changing);
    }

    /** Makes every other machine boot from virtual media, for a third of the seeds. */
    public void mixInMedia(long seed) {
        servers.forEach(server -> server.byMedia = seed % 3 == 2 && server.number % 2 == 0);
    }

    /** Adds a cluster that kubeadm did not make, and has the wish name it as one whose hosts join by themselves. */
    public SimulatedCluster addClusterWithoutKubeadm(ClusterWish wish) {
        SimulatedCluster theirs = kubernetes.addCluster(ClusterWish.ENDPOINT, "elder", "192.0.2.99");
        theirs.dropKubeadmConfig();
        clusterOracle.give(theirs);
        secrets.put("admin", Map.of("kubeconfig", theirs.kubeconfig()));
        wish.kubeconfig = "admin";
        wish.requestors = KubeadmProgram.BY_ITSELF;
        return theirs;
    }

    Set<InstallerAbility> abilities() {
        return oldInstaller ? Set.of() : Set.of(InstallerAbility.values());
    }

    void declareKeyLost() {
        toldThatKeyIsLost = true;
        oracle.keyLost();
    }

    /** Kills the daemons, and gives the next daemon another key. */
    public void loseKey() {
        key += "'";
        declareKeyLost();
        stirred("the key is lost");
        daemons().forEach(DaemonProcess::kill);
    }

    /** Notes an event that would not happen in a converged fleet, so that the fleet does not count as at rest. */
    public void stirred(String event) {
        stirredAt = clock.millis();
        clock.note(event);
    }

    public DaemonProcess daemon() {
        return newest;
    }

    public List<DaemonProcess> daemons() {
        daemons.removeIf(daemon -> !daemon.alive());
        return daemons;
    }

    /**
     * Returns the daemon that a host's request reaches, or null if that request reaches none. While two daemons run, a
     * host may reach either.
     */
    DaemonProcess bootServer() {
        DaemonProcess daemon = daemons().isEmpty() ? null : faults.pick(daemons);
        return daemon != null && daemon.listens() ? daemon : null;
    }

    /** Starts a daemon on a new data directory, beside any daemons that are running. */
    public void startAnother() {
        if (newest == null) supervise();
        var data = new DaemonProcess.DataDir();
        clusterOracle.goesOnFrom(data);
        start(data, false);
    }

    public void restart() {
        if (!newest.alive() && !daemons().isEmpty()) newest = daemons.get(0);
        newest.kill();
        start(newest.data, superseded.remove(newest.data));
    }

    public void loseDataDirectory() {
        daemons().forEach(DaemonProcess::kill);
        startAnother();
    }

    public void start(DaemonProcess.DataDir data, boolean claim) {
        newest = new DaemonProcess(this, "daemon " + ++started, data, claim);
        daemons.add(newest);
        oracle.daemonStarts();
        stirred(newest.name + " starts" + (data.journal.isEmpty() ? " afresh" : "") + (claim ? " with --claim" : ""));
    }

    private void supervise() {
        clock.after(faults.between(5_000, 60_000), () -> {
            if (daemons().isEmpty()) restart();
            supervise();
        });
    }

    /** Runs until nothing has happened for a while, and fails if the fleet never comes to rest. */
    public void settle() {
        if (!rests()) throw new AssertionError("the fleet does not come to rest");
    }

    /**
     * Runs for up to three hours, and returns whether the fleet came to rest. A fleet never rests while ingot keeps
     * retrying a host that it may not exclude.
     */
    public boolean rests() {
        long end = clock.millis() + 180 * MINUTE;
        do {
            stirredAt = clock.millis();
            if (!clock.runUntil(() -> clock.millis() > stirredAt + CALM, end - clock.millis())) return false;
        } while (latest.values().stream().anyMatch(World::awaitsALongDeadline)
                && status().values().stream().anyMatch(World::awaitsALongDeadline));
        return true;
    }

    private static boolean awaitsALongDeadline(HostRecord record) {
        return record.reason() == Reason.REBOOTING || record.reason() == Reason.FLASHING;
    }

    /** Returns the hosts' status in the repository, as a person would read it. */
    public SortedMap<String, HostRecord> status() {
        return person.records(Person.filesOf(forge.branches.get(statusBranch)));
    }

    public HostRecord status(String host) {
        return requireNonNull(status().get(host), host + " has no status");
    }

    public ClusterRecord clusterStatus() {
        return StatusFiles.clusters(Person.filesOf(forge.branches.get(statusBranch)), RecordSignature.unchecked())
                .stream()
                .map(found -> found.file().record())
                .findFirst()
                .orElse(ClusterRecord.NEW);
    }

    public Wish wishFor(Server server) {
        return person.wishes().values().stream()
                .filter(wish -> wish.names(server))
                .findFirst()
                .orElseThrow();
    }

    public Server serverOf(Wish wish) {
        return servers.get(wish.bmcOf);
    }
}
