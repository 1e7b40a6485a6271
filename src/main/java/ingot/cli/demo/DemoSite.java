package ingot.cli.demo;

import ingot.boot.BootSettings;
import ingot.boot.DhcpMode;
import ingot.daemon.DaemonSettings;
import ingot.git.Changes;
import ingot.git.GitSettings;
import ingot.git.checkout.WorkTree;
import ingot.simulator.Fault;
import ingot.simulator.FreePorts;
import ingot.simulator.Pace;
import ingot.simulator.Rack;
import ingot.simulator.RackPlan;
import ingot.simulator.SimulatedHost;
import ingot.simulator.cluster.ClusterTiming;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.ThreadScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The demo's simulated rack and cluster, and its temporary directory with their repository and a clone of it. */
final class DemoSite implements AutoCloseable {
    static final int HOSTS = 35;
    static final int UNPLUGGED = 15;
    static final String CLUSTER = "demo";

    static final String LOOPBACK = "127.0.0.1";
    private static final Pace PACE = new Pace(Duration.ofSeconds(1), Duration.ofSeconds(2), Duration.ofMillis(250));
    private static final String[] POLICY = {
        "retries: 1",
        "powerCheckEvery: 10s",
        "timeouts: {bmc: 30s, networkBoot: 10s, install: 30s, firstBoot: 30s, join: 1m, shutdown: 10s}"
    };
    /** The control-plane hosts. There is one in each rack, and none of them is unplugged. */
    private static final Set<String> CONTROL_PLANE = Set.of("node-01", "node-14", "node-26");

    private static final String NETWORK = """
            # This DaemonSet stands in for a network plugin. No Node becomes Ready without it.
            apiVersion: apps/v1
            kind: DaemonSet
            metadata:
              namespace: kube-system
              name: network
            """;

    private final Path dir;
    private final Rack rack;
    private final int firstPort = FreePorts.inARow(4);
    private final ThreadScheduler scheduler = new ThreadScheduler();
    private final Kubernetes kubernetes = new Kubernetes(scheduler, ClusterTiming.QUICK);
    private boolean closed;

    private DemoSite(Path dir, Rack rack) {
        this.dir = dir;
        this.rack = rack;
    }

    static DemoSite build() throws IOException {
        Path dir = Files.createTempDirectory("ingot-demo-");
        var site = new DemoSite(
                dir, Rack.start(dir.resolve("rack"), RackPlan.of(HOSTS).withPace(PACE)));
        try {
            site.fill();
            return site;
        } catch (IOException | RuntimeException e) {
            site.close();
            throw e;
        }
    }

    private void fill() throws IOException {
        rack.connect(firstPort + 2, firstPort + 3);
        rack.use(kubernetes);
        Files.createDirectories(dir.resolve("unplugged"));
        // The unplugged hosts are spread evenly. If a whole rack failed, ingot would exclude none of its hosts.
        for (int i = 0; i < UNPLUGGED; i++)
            Files.createFile(cable(rack.hosts().get(1 + i * HOSTS / UNPLUGGED).name()));
        followCables();
        try (WorkTree clone = WorkTree.create(checkout(), origin())) {
            clone.commit(new Changes(repository(), Set.of()), "Declare " + HOSTS + " hosts and their cluster\n");
            clone.push(clone.branch());
        }
    }

    private Map<String, String> repository() {
        Map<String, String> files = rack.repository(POLICY);
        for (SimulatedHost host : rack.hosts()) {
            String role = CONTROL_PLANE.contains(host.name()) ? "control-plane" : "worker";
            files.put(host.path(), host.yaml("cluster: " + CLUSTER, "role: " + role));
        }
        files.put(
                "cluster.yaml",
                Rack.clusterYaml(
                        CLUSTER,
                        "198.18.0.10:6443",
                        "components: [components/cni]",
                        "readyWhen:",
                        "  - {apiVersion: apps/v1, kind: Deployment, namespace: kube-system, name: coredns, condition: Available}"));
        files.put("components/cni/network.yaml", NETWORK);
        return files;
    }

    DaemonSettings settings(DaemonSettings.Address listen) {
        Path data = dir.resolve("data");
        return new DaemonSettings(
                new GitSettings(
                        origin().toString(),
                        data.resolve("git"),
                        null,
                        ".",
                        null,
                        null,
                        "ingot",
                        null,
                        null,
                        null,
                        Duration.ofMinutes(1)),
                data,
                data.resolve("key"),
                rack.secretsDir(),
                Duration.ofSeconds(1),
                false,
                listen,
                new BootSettings(
                        LOOPBACK,
                        firstPort,
                        DhcpMode.SERVER,
                        null,
                        rack.bootFiles(),
                        firstPort + 2,
                        firstPort + 3,
                        BootSettings.TFTP_BLOCK_SIZE,
                        null),
                kubernetes,
                DaemonSettings.Guards.NONE,
                null);
    }

    Path origin() {
        return dir.resolve("fleet.git");
    }

    Path checkout() {
        return dir.resolve("fleet");
    }

    /** Returns the path of the file whose existence means that the host's network cable is unplugged. */
    Path cable(String host) {
        return dir.resolve("unplugged").resolve(host);
    }

    /**
     * Returns the worker to use in the demo's suggestions. It is the last one, because docs/guide/demo.md uses the
     * first ones, and a reader may follow both.
     */
    SimulatedHost suggestedWorker(boolean plugged) {
        return rack.hosts().stream()
                .filter(host -> !CONTROL_PLANE.contains(host.name()))
                .filter(host -> host.machine().has(Fault.NO_LINK) != plugged)
                .reduce((earlier, later) -> later)
                .orElse(rack.hosts().get(0));
    }

    /** Plugs and unplugs the machines as those files say, and returns a sentence for each change. */
    synchronized List<String> followCables() {
        List<String> changes = new ArrayList<>();
        for (SimulatedHost host : closed ? List.<SimulatedHost>of() : rack.hosts()) {
            boolean unplugged = Files.exists(cable(host.name()));
            if (unplugged == host.machine().has(Fault.NO_LINK)) continue;
            if (unplugged) host.set(Fault.NO_LINK);
            else host.clear(Fault.NO_LINK);
            changes.add(host.name() + (unplugged ? " is unplugged." : " is plugged in."));
        }
        return changes;
    }

    @Override
    public synchronized void close() {
        if (closed) return;
        closed = true;
        rack.close();
        scheduler.close();
        try (Stream<Path> files = Files.walk(dir)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        } catch (IOException e) {
            Logger.getLogger("ingot").warning("Could not delete all of " + dir + ": " + e);
        }
    }
}
