package ingot.e2e.harness;

import ingot.cluster.harness.ControlPlane;
import ingot.cluster.harness.StandInKubelet;
import ingot.cluster.kube.KubeClusters;
import ingot.cluster.pki.Pem;
import ingot.cluster.pki.Pki;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for kubeadm on a simulated rack, and runs a real control plane.
 *
 * <p>An init starts the control plane with the certificate authorities from the daemon's order, on the host's address
 * and kubeadm's standard ports. A join runs a stand-in kubelet with the token and the certificate authority from the
 * order. Only workers can join.
 */
public final class RealKubeadm implements KubeadmProgram, AutoCloseable {
    private static final KubeClusters.Ports PORTS = KubeClusters.Ports.STANDARD;

    private final Path dir;
    // Each instance uses its own range of loopback addresses, so that two tests do not collide on the standard ports.
    private final String network = "127." + ThreadLocalRandom.current().nextInt(16, 255) + ".";
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private final Map<String, Future<?>> underWay = new ConcurrentHashMap<>();
    private final Map<String, StandInKubelet> kubelets = new ConcurrentHashMap<>();
    private volatile @Nullable ControlPlane plane;

    RealKubeadm(Path dir) {
        this.dir = dir;
    }

    /** Returns the first two numbers of the hosts' addresses, each followed by its dot. */
    String network() {
        return network;
    }

    /** Returns the API server's endpoint, which is on the first host. */
    public String endpoint() {
        return address() + ":" + PORTS.api();
    }

    private String address() {
        return network + "1.1";
    }

    /** Returns every run of kubeadm that a host has begun, oldest first. */
    public List<Run> runs() {
        return List.copyOf(runs);
    }

    public ControlPlane plane() {
        ControlPlane started = plane;
        if (started == null) throw new IllegalStateException("No control plane has been started.");
        return started;
    }

    /**
     * Starts a cluster that ingot did not create, with its own certificate authorities, and returns an administrator's
     * kubeconfig.
     */
    public String startByOtherMeans() {
        plane = ControlPlane.start(dir, Pki.create(Instant.now()).files(), PORTS, List.of(address()));
        return plane().kubeconfig("admin", List.of("system:masters"));
    }

    @Override
    public CompletionStage<Void> init(Run run) {
        return begin(run, () -> {
            plane = ControlPlane.start(dir, run.authorities(), PORTS, List.of(run.address()), List.of(run.node()));
            serve(run, plane().founder(run.node()));
        });
    }

    @Override
    public CompletionStage<Void> join(Run run) {
        return begin(run, () -> {
            if (run.controlPlane()) throw new IllegalStateException("This control plane has room for one host.");
            var authority =
                    Pem.certificates(run.authorities().get("ca.crt"), "ca.crt").get(0);
            var kubelet = new StandInKubelet(run.endpoint(), authority, run.kubeletName(), run.token());
            kubelet.register(kubelet.requestClient());
            serve(run, kubelet);
        });
    }

    private void serve(Run run, StandInKubelet kubelet) {
        kubelet.requestServing(List.of(run.kubeletName()), List.of(run.address()));
        report(run, kubelet, true);
        kubelets.put(run.id(), kubelet);
    }

    private static void report(Run run, StandInKubelet kubelet, boolean running) {
        if (!running) kubelet.report(false, "Kubelet stopped posting node status.");
        else if (run.has(Fault.NODE_NEVER_READY)) kubelet.report(false, "container runtime is down");
        else kubelet.report(true, "kubelet is posting ready status");
    }

    private CompletionStage<Void> begin(Run run, Runnable work) {
        runs.add(run);
        var result = new CompletableFuture<Void>();
        underWay.put(run.id(), threads.submit(() -> {
            try {
                work.run();
                result.complete(null);
            } catch (RuntimeException | AssertionError e) {
                result.completeExceptionally(e);
            }
        }));
        return result;
    }

    @Override
    public void kill(Run run) {
        underWay.get(run.id()).cancel(true);
    }

    @Override
    public CompletionStage<Void> reset(Run run) {
        setRunning(run, false);
        kubelets.remove(run.id());
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletionStage<Boolean> probe(String endpoint) {
        if (threads.isShutdown()) return CompletableFuture.completedFuture(false);
        return CompletableFuture.supplyAsync(() -> endpoint.equals(endpoint()) && listens(), threads);
    }

    private boolean listens() {
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(address(), PORTS.api()), 5000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /**
     * Reports that a host has started or stopped. This control plane has no node lifecycle controller, so the stand-in
     * kubelet itself reports that it has stopped.
     */
    @Override
    public void setRunning(Run run, boolean running) {
        if (threads.isShutdown()) return;
        if (!running) kill(run);
        StandInKubelet kubelet = kubelets.get(run.id());
        if (kubelet != null) {
            var unused = threads.submit(() -> report(run, kubelet, running));
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        Patience.until("the kubelets to stop", threads::isTerminated);
        if (plane != null) plane().close();
    }
}
