package ingot.simulator.cluster;

import static java.util.Objects.requireNonNull;

import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Simulates the phases of one {@code kubeadm init} or {@code join}, and keeps the kubelet and etcd member that they
 * create.
 */
final class KubeadmRun {
    /**
     * One phase of kubeadm.
     *
     * @param work is tried at each step until it returns true
     * @param timeout the error that kubeadm prints if the work never succeeds
     */
    private record Phase(String name, BooleanSupplier work, String timeout) {}

    private final Kubernetes kubernetes;
    private final KubeadmProgram.Run run;
    private final CompletableFuture<Void> result;
    private final Instant deadline;
    private final Deque<Phase> phases = new ArrayDeque<>();
    private @Nullable SimulatedCluster cluster;
    private @Nullable Kubelet kubelet;
    private Etcd.@Nullable Member member;

    KubeadmRun(Kubernetes kubernetes, KubeadmProgram.Run run, CompletableFuture<Void> result) {
        this.kubernetes = kubernetes;
        this.run = run;
        this.result = result;
        deadline = kubernetes.now().plus(kubernetes.timing.patience());
        if (KubeadmProgram.BY_ITSELF.equals(run.token())) {
            cluster = kubernetes.clusters().get(0);
            kubelet = new Kubelet(kubernetes, cluster, run);
            result.complete(null);
            return;
        }
        phases.add(new Phase("preflight", this::preflight, ""));
        phases.addAll(run.token() == null ? init() : join(run.token()));
        if (run.token() != null && run.controlPlane()) phases.addAll(joinEtcd());
        phases.add(new Phase(
                "kubelet-wait-registration",
                () -> !run.controlPlane() || cluster().nodes.byName.containsKey(run.node()),
                "nodes \"" + run.node() + "\" not found"));
        phases.add(
                new Phase("finish", () -> !run.has(Fault.KUBEADM_FAILS_LATE) || fail("context deadline exceeded"), ""));
    }

    private List<Phase> init() {
        return List.of(
                new Phase("control-plane", this::createCluster, ""),
                new Phase(
                        "wait-control-plane", () -> kubelet().reachesApi(), "the control plane never became healthy"));
    }

    private List<Phase> join(String token) {
        return List.of(
                new Phase("discovery", () -> discover(token), "couldn't validate the identity of the API server"),
                new Phase("kubelet-start", this::startKubelet, "the API server does not answer"),
                new Phase(
                        "kubelet-wait-bootstrap",
                        () -> kubelet().certified(),
                        "timed out waiting for the TLS bootstrap"));
    }

    private List<Phase> joinEtcd() {
        return List.of(
                new Phase("etcd-join", this::addLearner, "etcdserver: too many learner members in cluster"),
                new Phase("etcd-start", this::startMember, "the etcd member never started"),
                new Phase("etcd-promote", this::promote, "can only promote a learner member which is in sync"));
    }

    /** Takes one step, and returns whether there may be more to do. */
    boolean advance() {
        boolean more = kubelet != null && kubelet.advance();
        if (result.isDone()) return more;
        Phase phase = phases.getFirst();
        if (phase.work().getAsBoolean()) phases.removeFirst();
        else if (!kubernetes.now().isBefore(deadline)) fail(phase.timeout());
        if (phases.isEmpty()) result.complete(null);
        return true;
    }

    void kill() {
        fail("interrupted");
    }

    void setRunning(boolean running) {
        if (!running) kill();
        if (kubelet != null) kubelet.setRunning(running);
    }

    /**
     * Stops the run and its kubelet. The Node and the etcd member stay in the cluster, as they do when a real reset
     * can't reach the cluster.
     */
    void reset() {
        setRunning(false);
        if (kubelet != null) kubelet.advance();
    }

    private boolean preflight() {
        if (run.has(Fault.KUBEADM_FAILS) || run.has(Fault.KUBELET_MISSING))
            return fail("[ERROR CRI]: container runtime is not running");
        if (run.controlPlane() && !run.authorities().containsKey("ca.key"))
            return fail("failure loading key for the certificate authority");
        return true;
    }

    private boolean createCluster() {
        cluster = kubernetes.createCluster(run.endpoint(), run.authorities());
        kubelet = new Kubelet(kubernetes, cluster, run);
        Etcd.Member first = newMember();
        first.name = run.node();
        first.learner = false;
        return true;
    }

    private boolean discover(String token) {
        SimulatedCluster answering = kubernetes.serving(run.endpoint());
        if (answering == null || !answering.accepts(token) || run.has(Fault.CLOCK_OFF) || run.has(Fault.NO_LINK))
            return false;
        if (!answering.ca().equals(run.authorities().get(Authorities.CA)))
            return fail("x509: certificate signed by unknown authority");
        cluster = answering;
        return true;
    }

    private boolean startKubelet() {
        if (!cluster().up()) return false;
        if (cluster().nodes.ready(run.node()))
            return fail("a Node with name \"" + run.node() + "\" and status \"Ready\" already exists in the cluster");
        for (Etcd.Member other : run.controlPlane() ? cluster().etcd.members : List.<Etcd.Member>of()) {
            if (other.name.equals(run.node()) || other.address.equals(run.address()))
                return fail("etcd cluster is not healthy: it has a member at " + other.address + " already");
        }
        kubelet = new Kubelet(kubernetes, cluster(), run);
        return true;
    }

    private boolean addLearner() {
        if (!kubelet().reachesApi() || cluster().etcd.members.stream().anyMatch(other -> other.learner)) return false;
        member = newMember();
        return true;
    }

    private boolean startMember() {
        if (kubelet().serves()) requireNonNull(member).name = run.node();
        return kubelet().serves();
    }

    private boolean promote() {
        Etcd.Member own = requireNonNull(member);
        if (!cluster().etcd.members.contains(own)) return fail("etcdserver: member not found");
        if (!own.runs() || !cluster().quorate()) return false;
        own.learner = false;
        return true;
    }

    private Etcd.Member newMember() {
        var added = new Etcd.Member(kubernetes.uid(), run.address(), kubelet()::serves);
        cluster().etcd.members.add(added);
        return added;
    }

    private boolean fail(String why) {
        if (!result.isDone())
            result.completeExceptionally(new IllegalStateException(
                    "error execution phase " + phases.getFirst().name() + ": " + why));
        return false;
    }

    private SimulatedCluster cluster() {
        return requireNonNull(cluster);
    }

    private Kubelet kubelet() {
        return requireNonNull(kubelet);
    }
}
