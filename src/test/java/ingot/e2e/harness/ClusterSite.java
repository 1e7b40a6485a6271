package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.cli.Main;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.revwalk.RevCommit;
import org.junit.jupiter.api.AfterEach;

/** The base of end-to-end tests whose hosts join the cluster {@code prod}, which has a real control plane. */
public abstract class ClusterSite extends Site {
    public static final String CLUSTER = "prod";
    public static final String CLUSTER_PATH = "clusters/prod.yaml";

    public RealKubeadm kubernetes;

    /**
     * Builds the site, and returns the files of the Fleet and the Profile. The caller adds the Cluster and the Hosts.
     */
    public Map<String, String> buildWithKubernetes(int hosts) throws IOException {
        build(hosts);
        kubernetes = new RealKubeadm(dir.resolve("kubernetes"));
        rack.use(kubernetes);
        return new HashMap<>(
                Map.of(Rack.FLEET_PATH, Rack.fleetYaml(), Rack.PROFILE_PATH, Rack.profileYaml(rack.image())));
    }

    /**
     * Pushes the files with the rack's addresses moved onto loopback, because the daemon contacts etcd at a host's
     * declared address.
     */
    @Override
    public String push(Map<String, String> files) {
        Map<String, String> moved = new HashMap<>(files);
        moved.replaceAll((path, text) -> onLoopback(text));
        return super.push(moved);
    }

    public String onLoopback(String text) {
        return text.replace("198.18.", kubernetes.network());
    }

    public static String member(SimulatedHost host, String... lines) {
        return host.yaml(Stream.concat(Stream.of("cluster: " + CLUSTER), Stream.of(lines))
                .toArray(String[]::new));
    }

    public String pushMembers(List<SimulatedHost> hosts, String... lines) {
        return push(hosts.stream().collect(Collectors.toMap(SimulatedHost::path, host -> member(host, lines))));
    }

    public ClusterRecord awaitCluster(String what, Predicate<ClusterRecord> condition) {
        return awaitStatus("the cluster " + what, status -> condition.test(status.cluster(CLUSTER)))
                .cluster(CLUSTER);
    }

    public ClusterRecord awaitCluster(Reason reason, String words) {
        return awaitCluster(
                "to show " + reason + " and " + words,
                cluster -> cluster.reason() == reason && cluster.message().contains(words));
    }

    public ClusterRecord awaitReadyWith(int hosts) {
        return awaitCluster(
                "to be Ready with " + hosts,
                cluster -> cluster.phase() == Phase.READY
                        && cluster.counts().nodes().done() == hosts);
    }

    /**
     * Returns a kubectl that uses the kubeconfig which {@code ingot kubeconfig} makes from a checkout and the daemon's
     * key.
     */
    public Kubectl administrator() throws IOException {
        Path checkout = checkOut(Map.of());
        return new Kubectl(
                dir.resolve("kubectl"), ingot("kubeconfig", CLUSTER, checkout.toString(), "--key=" + flags.key));
    }

    /** Returns a new folder that contains the repository's files, with {@code edits} applied. */
    public Path checkOut(Map<String, String> edits) throws IOException {
        Map<String, String> files = new HashMap<>(pull().files);
        edits.forEach((path, text) -> files.put(path, onLoopback(text)));
        Path checkout = Files.createTempDirectory(dir, "checkout");
        for (var file : files.entrySet()) {
            Path path = checkout.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.getValue());
        }
        return checkout;
    }

    /** Runs an ingot command that must succeed, and returns its output. */
    public String ingot(String... arguments) {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        return Kubectl.execute(
                dir, "", Stream.concat(java, Stream.of(arguments)).toList());
    }

    public void assertNothingEverFailed() {
        history().forEach(status -> {
            assertFalse(
                    List.of(Phase.FAILED, Phase.BLOCKED)
                            .contains(status.cluster(CLUSTER).phase()),
                    status::toString);
            for (String host : status.names())
                assertEquals(null, status.of(host).failure(), status::toString);
        });
    }

    /**
     * Asserts that no private key, join token or value in {@code others} appears in a commit, the daemons' logs or a
     * host's log, either plainly or in Base64.
     */
    public void assertKeptSecret(List<Running> daemons, String... others) throws IOException {
        List<String> secrets = new ArrayList<>(List.of(others));
        secrets.addAll(List.of("PRIVATE KEY", "AGE-SECRET-KEY"));
        kubernetes.runs().forEach(run -> {
            if (run.token() != null)
                secrets.add(run.token().substring(run.token().indexOf('.') + 1));
            run.authorities().forEach((path, pem) -> {
                if (path.endsWith(".key"))
                    secrets.addAll(List.of(pem, pem.lines().toList().get(2)));
            });
        });
        List<String> texts = new ArrayList<>();
        history().forEach(status -> texts.addAll(status.files.values()));
        repo.daemonsCommits(statusBranch()).stream()
                .map(RevCommit::getFullMessage)
                .forEach(texts::add);
        daemons.forEach(daemon -> texts.addAll(daemon.log()));
        try (Stream<Path> logs = Files.walk(flags.dataDir.resolve("logs"))) {
            for (Path log : logs.filter(Files::isRegularFile).toList())
                texts.add(new String(Files.readAllBytes(log), UTF_8));
        }
        for (String secret : secrets) {
            String encoded = Base64.getEncoder().withoutPadding().encodeToString(secret.getBytes(UTF_8));
            assertEquals(
                    List.of(),
                    texts.stream()
                            .filter(text -> text.contains(secret) || text.contains(encoded))
                            .toList());
        }
    }

    @AfterEach
    void stopKubernetes() {
        if (kubernetes != null) kubernetes.close();
    }
}
