package ingot.simulator.cluster;

import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Csr;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Simulates the kubelet that one run of kubeadm has configured. The kubelet carries on even if that run fails. */
final class Kubelet {
    private final Kubernetes kubernetes;
    private final SimulatedCluster cluster;
    private final KubeadmProgram.Run run;
    private String name;
    private boolean hostRuns = true;
    private @Nullable Instant silentSince;
    private final List<String> requests = new ArrayList<>();
    private Instant askAgainAt = Instant.MIN;
    private boolean registered;
    private boolean askedToServe;

    Kubelet(Kubernetes kubernetes, SimulatedCluster cluster, KubeadmProgram.Run run) {
        this.kubernetes = kubernetes;
        this.cluster = cluster;
        this.run = run;
        // An init signs the kubelet's certificate itself, for the host's own name.
        name = run.token() == null ? run.node() : run.kubeletName();
    }

    /**
     * Returns whether the kubelet runs and can be reached. The control plane's pods on its host do so exactly when it
     * does.
     */
    boolean serves() {
        return hostRuns
                && !run.has(Fault.NO_LINK)
                && !run.has(Fault.KUBELET_CRASHES)
                && !run.has(Fault.KUBELET_DISABLED)
                && !run.has(Fault.KUBELET_MISSING);
    }

    boolean reachesApi() {
        return serves() && cluster.up() && !run.has(Fault.API_NAME_UNKNOWN) && !run.has(Fault.API_FILTERED);
    }

    boolean certified() {
        return run.token() == null || requests.stream().anyMatch(cluster.signed::contains);
    }

    void setRunning(boolean running) {
        if (!running) registered = false;
        // A kubelet that no kubeadm has configured takes its name when it starts, until it has a certificate.
        if (running && !hostRuns && KubeadmProgram.BY_ITSELF.equals(run.token()) && !certified())
            name = run.kubeletName();
        hostRuns = running;
    }

    /** Takes one step, and returns whether there was one to take. */
    boolean advance() {
        if (serves()) {
            silentSince = null;
        } else if (silentSince == null) {
            silentSince = kubernetes.now();
            kubernetes.changesAt(silentSince.plus(kubernetes.timing.grace()));
        }
        if (!reachesApi()) return false;
        String token = run.token();
        if (token != null && !certified()) {
            if (token.equals(KubeadmProgram.BY_ITSELF)) return askByItself();
            if (!requests.isEmpty() || !cluster.accepts(token)) return false;
            requests.add(file(false, "system:bootstrap:" + token.split("\\.", 2)[0]));
        } else if (!registered) {
            if (run.has(Fault.NODE_NEVER_REGISTERS)) return false;
            SimulatedNodes.Node node =
                    cluster.nodes.byName.computeIfAbsent(name, key -> new SimulatedNodes.Node(kubernetes.uid()));
            if (node.kubelet != this) node.version = run.version();
            node.kubelet = this;
            node.addresses = List.of(run.address());
            registered = true;
        } else if (!askedToServe) {
            file(true, "system:node:" + name);
            askedToServe = true;
        } else {
            return false;
        }
        return true;
    }

    /** Asks for a certificate, and asks again after a quarter of an hour without one. */
    private boolean askByItself() {
        if (kubernetes.now().isBefore(askAgainAt)) return false;
        requests.add(file(false, KubeadmProgram.BY_ITSELF));
        askAgainAt = kubernetes.now().plus(Duration.ofMinutes(15));
        kubernetes.changesAt(askAgainAt);
        return true;
    }

    /**
     * Returns why the kubelet's Node is not Ready, or an empty string if it is Ready. Returns null if the kubelet has
     * gone silent but the grace period has not ended.
     */
    @Nullable
    String health() {
        if (silentSince != null)
            return kubernetes.now().isBefore(silentSince.plus(kubernetes.timing.grace()))
                    ? null
                    : "Kubelet stopped posting node status.";
        if (run.has(Fault.NODE_NEVER_READY)) return "container runtime is down";
        return cluster.hasNetwork() ? "" : SimulatedNodes.NO_NETWORK;
    }

    private String file(boolean serving, String user) {
        String uid = kubernetes.uid();
        cluster.csrs.add(new Csr(
                "csr-" + uid,
                uid,
                serving,
                user,
                serving
                        ? List.of("system:nodes", "system:authenticated")
                        : List.of("system:bootstrappers", ClusterChange.TOKEN_GROUP, "system:authenticated"),
                List.of("system:node:" + name),
                List.of("system:nodes"),
                serving ? List.of(name) : List.of(),
                serving ? List.of(run.address()) : List.of(),
                false,
                Set.of("digital signature", serving ? "server auth" : "client auth"),
                null,
                false,
                kubernetes.now()));
        return uid;
    }
}
