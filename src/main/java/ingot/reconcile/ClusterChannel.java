package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterLink;
import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.secrets.Secrets;
import ingot.status.cluster.ClusterView;
import ingot.status.file.ClusterFile;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The connection to one cluster, and what ingot has seen through it. The connection is opened anew whenever the
 * endpoint or the credentials change.
 */
final class ClusterChannel {
    private static final Duration LINGERING = Duration.ofSeconds(5);

    private final Engine engine;
    private final Runnable onNews;
    private final Map<String, Instant> csrsSince = new HashMap<>();
    private final Map<String, Instant> cordonsSince = new HashMap<>();
    private @Nullable ClusterAccess access;
    private @Nullable ClusterLink link;
    private @Nullable String secretMissing;
    private List<Object> watched = List.of();
    private List<Object> controlPlaneSteps = List.of();
    private Instant openedAt = Instant.EPOCH;

    ClusterChannel(Engine engine, Runnable onNews) {
        this.engine = engine;
        this.onNews = onNews;
    }

    void follow(@Nullable Cluster cluster, ClusterFile.@Nullable Pki pki) {
        secretMissing = null;
        ClusterAccess next = cluster == null ? null : access(cluster, pki);
        if (Objects.equals(next, access)) return;
        close();
        access = next;
        openedAt = engine.ports.loop().now();
        if (next != null)
            link = engine.ports.clusters().open(next, () -> engine.ports.loop().execute(onNews));
    }

    private @Nullable ClusterAccess access(Cluster cluster, ClusterFile.@Nullable Pki pki) {
        ControlPlane plane = cluster.controlPlane();
        String secret = plane.secret();
        if (secret == null)
            return pki == null ? null : new ClusterAccess.OwnPki(requireNonNull(plane.endpoint()), pki.armored());
        Secrets.Contents contents = engine.secrets.contents(secret);
        secretMissing = contents.missing();
        if (secretMissing != null) return null;
        return !plane.onHosts()
                ? new ClusterAccess.External(secret, contents.files(), plane.join() == ControlPlane.Join.KUBEADM)
                : new ClusterAccess.GivenPki(requireNonNull(plane.endpoint()), secret, contents.files());
    }

    /**
     * Tells the connection which gates and control-plane hosts to watch. {@code steps} changes whenever a control-plane
     * host has moved on; etcd is then asked again, because its earlier answer may be out of date.
     */
    void watch(List<Cluster.ReadyWhen> gates, Map<String, String> controlPlane, List<Object> steps) {
        if (link == null) return;
        List<Object> next = List.of(gates, controlPlane);
        if (!next.equals(watched)) link.watch(gates, controlPlane);
        if (!steps.equals(controlPlaneSteps)) link.askEtcd();
        watched = next;
        controlPlaneSteps = steps;
    }

    ClusterView view() {
        return link == null ? ClusterView.NONE : link.view();
    }

    /**
     * Returns the UIDs of the view's CSRs that have been pending for a while, and sets the timer for when the next one
     * will have been.
     */
    Set<String> lingering(ClusterView view, LoopTimer timer) {
        Instant now = engine.ports.loop().now();
        Set<String> there = view.csrs().stream().map(ClusterView.Csr::uid).collect(Collectors.toSet());
        csrsSince.keySet().retainAll(there);
        Set<String> lingering = new HashSet<>();
        for (String uid : there) {
            Instant from = csrsSince.computeIfAbsent(uid, key -> now).plus(LINGERING);
            if (now.isBefore(from)) timer.by(from);
            else lingering.add(uid);
        }
        return lingering;
    }

    /** Returns the UIDs of the Nodes with ingot's cordon that were first seen so before that time. */
    Set<String> cordonedBefore(ClusterView view, Instant time) {
        Set<String> cordoned = view.nodes().values().stream()
                .filter(ClusterView.Node::cordoned)
                .map(ClusterView.Node::uid)
                .collect(Collectors.toSet());
        cordonsSince.keySet().retainAll(cordoned);
        cordoned.forEach(
                uid -> cordonsSince.putIfAbsent(uid, engine.ports.loop().now()));
        return cordonsSince.entrySet().stream()
                .filter(cordon -> cordon.getValue().isBefore(time))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    @Nullable
    ClusterLink link() {
        return link;
    }

    @Nullable
    String secretMissing() {
        return secretMissing;
    }

    Instant openedAt() {
        return openedAt;
    }

    void close() {
        if (link != null) link.close();
        link = null;
        access = null;
        watched = List.of();
        controlPlaneSteps = List.of();
    }
}
