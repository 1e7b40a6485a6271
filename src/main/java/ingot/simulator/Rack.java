package ingot.simulator;

import ingot.fleet.Profile;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * Simulated hosts on loopback, all switched off and with blank disks at first. They know the daemon only by its ports,
 * so it may be another process, and may come and go. Any thread but an event loop may call.
 */
public final class Rack implements AutoCloseable {
    public static final String FLEET_PATH = "fleet.yaml";
    public static final String PROFILE_PATH = "profiles/" + Manifests.PROFILE + ".yaml";

    private static final int DISKS = 2;

    private final Path dir;
    private final Profile.Image image;
    private final Lan lan;
    private final Map<String, SimulatedHost> hosts = new LinkedHashMap<>();

    private Rack(Path dir, Pace pace) throws IOException {
        this.dir = dir.toAbsolutePath();
        Placeholders.writeBootFiles(bootFiles());
        image = writeImage("first");
        // A Vert.x of its own, so that the rack and a daemon in the same process never wait for each other.
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                // On a busy computer a slow rack is no news.
                .setMaxEventLoopExecuteTime(1)
                .setMaxEventLoopExecuteTimeUnit(TimeUnit.MINUTES)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        lan = new Lan(vertx, pace);
    }

    /** Starts the BMCs, and writes the secrets, the boot files and an image below {@code dir}. */
    public static Rack start(Path dir, RackPlan plan) throws IOException {
        var rack = new Rack(dir, plan.pace());
        try {
            rack.fill(plan);
            return rack;
        } catch (RuntimeException e) {
            rack.close();
            throw new IOException(
                    "Can't start host " + (rack.hosts.size() + 1) + " of the simulated rack: " + e.getMessage(), e);
        }
    }

    private void fill(RackPlan plan) {
        Map<String, SecretFiles> secrets = new HashMap<>();
        for (int number = 1; number <= plan.hosts(); number++) {
            RackPlan.Slot slot = plan.slot(number);
            SecretFiles secret = secrets.computeIfAbsent(
                    slot.secret(), name -> new SecretFiles(secretsDir().resolve(name)));
            hosts.put(
                    slot.name(),
                    new SimulatedHost(lan.vertx, slot, new Machine(lan, number, DISKS, plan.seed()), secret));
        }
    }

    /** Names the daemon's ports on 127.0.0.1. The machines learn the HTTP and TLS ports as real ones do. */
    public void connect(int dhcpPort, int tftpPort) {
        lan.dhcpPort = dhcpPort;
        lan.tftpPort = tftpPort;
    }

    /** What the hosts that are a cluster's members run. Give it before the first of them starts. */
    public void use(KubeadmProgram kubeadm) {
        lan.kubeadm = kubeadm;
    }

    public List<SimulatedHost> hosts() {
        return List.copyOf(hosts.values());
    }

    public SimulatedHost host(String name) {
        SimulatedHost host = hosts.get(name);
        if (host == null) throw new IllegalArgumentException("The simulated rack has no host " + name + ".");
        return host;
    }

    /** The share, from 0 to 1, of requests and of replies that are lost on every link: BMC, DHCP, TFTP and HTTP. */
    public void setLossRate(double share) {
        hosts.values().forEach(host -> host.machine().setLossRate(share));
    }

    /** For {@code --secrets-dir}. */
    public Path secretsDir() {
        return dir.resolve("secrets");
    }

    /** For {@code --boot-files}. */
    public Path bootFiles() {
        return dir.resolve("boot-files");
    }

    /** The one in the hosts' profile. */
    public Profile.Image image() {
        return image;
    }

    /** Writes a further image. Its label sets its file name and its digest apart. */
    public Profile.Image writeImage(String label) throws IOException {
        return Placeholders.writeImage(
                Files.createDirectories(dir.resolve("images")).resolve(label + ".raw.gz"), label);
    }

    /** The hosts' Profile, for {@link #PROFILE_PATH}. */
    public static String profileYaml(Profile.Image image) {
        return Manifests.profile(image);
    }

    /** The Fleet with the hosts' network and further lines of the spec, such as {@code retries: 1}. */
    public static String fleetYaml(String... settings) {
        return Manifests.fleet(settings);
    }

    /** A Cluster of the hosts' version of kubeadm, with further lines of the spec. */
    public static String clusterYaml(String name, String endpoint, String... more) {
        return Manifests.cluster(name, endpoint, more);
    }

    /** A whole fleet repository, by path. */
    public SortedMap<String, String> repository(String... fleetSettings) {
        SortedMap<String, String> files =
                new TreeMap<>(Map.of(FLEET_PATH, fleetYaml(fleetSettings), PROFILE_PATH, profileYaml(image)));
        hosts.values().forEach(host -> files.put(host.path(), host.yaml()));
        return files;
    }

    @Override
    public void close() {
        hosts.values().forEach(host -> host.machine().shutDown());
        lan.vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
