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
 * Runs simulated hosts on loopback, which start switched off and with blank disks. The hosts know the daemon only by
 * its ports, so the daemon may be another process, and may come and go. Any thread except an event loop may use a rack.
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
        // The rack has its own Vert.x, so that it and a daemon in the same process never wait for each other.
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setWorkerPoolSize(1)
                .setInternalBlockingPoolSize(1)
                // A slow event loop is to be expected on a busy computer, and is not worth a warning.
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

    /** Tells the machines the daemon's ports on 127.0.0.1. They learn the HTTP and TLS ports as real machines do. */
    public void connect(int dhcpPort, int tftpPort) {
        lan.dhcpPort = dhcpPort;
        lan.tftpPort = tftpPort;
    }

    /** Sets the kubeadm that the members of a cluster run. Call this before the first member starts. */
    public void use(KubeadmProgram kubeadm) {
        lan.kubeadm = kubeadm;
    }

    public List<SimulatedHost> hosts() {
        return List.copyOf(hosts.values());
    }

    public SimulatedHost host(String name) {
        SimulatedHost host = hosts.get(name);
        if (host == null) throw new IllegalArgumentException("The simulated rack has no host '" + name + "'.");
        return host;
    }

    /**
     * Sets the share, from 0 to 1, of requests and of replies that are lost on every link: BMC, DHCP, TFTP and HTTP.
     */
    public void setLossRate(double share) {
        hosts.values().forEach(host -> host.machine().setLossRate(share));
    }

    /** Returns the folder to give the daemon as {@code --secrets-dir}. */
    public Path secretsDir() {
        return dir.resolve("secrets");
    }

    /** Returns the folder to give the daemon as {@code --boot-files}. */
    public Path bootFiles() {
        return dir.resolve("boot-files");
    }

    /** Returns the image that the hosts' Profile names. */
    public Profile.Image image() {
        return image;
    }

    /** Writes a further image. Different labels give different file names and digests. */
    public Profile.Image writeImage(String label) throws IOException {
        return Placeholders.writeImage(
                Files.createDirectories(dir.resolve("images")).resolve(label + ".raw.gz"), label);
    }

    /** Returns the hosts' Profile document, which belongs at {@link #PROFILE_PATH}. */
    public static String profileYaml(Profile.Image image) {
        return Manifests.profile(image);
    }

    /**
     * Returns the Fleet document, with the hosts' network and further lines of the spec, such as {@code retries: 1}.
     */
    public static String fleetYaml(String... settings) {
        return Manifests.fleet(settings);
    }

    /** Returns a Cluster document with the hosts' version of kubeadm, and with further lines of the spec. */
    public static String clusterYaml(String name, String endpoint, String... more) {
        return Manifests.cluster(name, endpoint, more);
    }

    /** Returns the files of a whole fleet repository for this rack, by path. */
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
