package ingot.decide.disruption;

import ingot.fleet.Cluster;
import ingot.fleet.Cluster.OnData;
import ingot.status.Text;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.NodeContents.Pod;
import ingot.status.host.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether a Node's pods may be evicted and its volumes given up. No Node is cordoned or drained without the {@link Allowed} made here. */
public final class DrainRules {
    private DrainRules() {}

    /**
     * What a host is about to do to its Node.
     *
     * @param uid empty if the cluster has no such Node
     * @param drains false for a host that says {@code drain: false}
     * @param down the Node is gone or not Ready, or its machine is off, so an eviction would never end
     */
    record Request(String node, String uid, boolean drains, boolean down, boolean wipes) {
        boolean evicts() {
            return drains && !down;
        }

        /** A Node that is not Ready may only be cut off, and a wipe would take its pods' data too. */
        boolean mindsPods() {
            return evicts() || (drains && wipes);
        }
    }

    static Verdict judge(Request request, Cluster.Drain policy, DrainProgress progress, Predicate<Target> confirmed) {
        List<Target> losses = new ArrayList<>();
        if (request.mindsPods())
            progress.latest().pods().stream()
                    .flatMap(pod -> Stream.ofNullable(loss(pod, policy)))
                    .distinct()
                    .forEach(losses::add);
        if (request.wipes() && policy.localVolumes() == OnData.HOLD)
            progress.latest().claims().forEach(claim -> losses.add(volume(claim)));
        if (!losses.stream().allMatch(confirmed)) return new Held(losses);
        if (!request.evicts()) return new NothingToEvict();
        return new Allowed(new ClusterChange.Drain(request.node(), request.uid(), progress.toEvict()));
    }

    /** An eviction would not move these pods, or they have nothing left to do. */
    static boolean stays(Pod pod) {
        return pod.mirror() || pod.finished() || pod.isOf("DaemonSet");
    }

    /** Returns what evicting that pod would destroy without consent, or null. */
    private static @Nullable Target loss(Pod pod, Cluster.Drain policy) {
        if (stays(pod) || pod.terminating() || pod.safeToEvict()) return null;
        if (pod.controller() == null && policy.barePods() == OnData.HOLD)
            return new Target(
                    Target.Kind.POD_DATA, pod.owner(), null, "has no controller, so nothing would start it again");
        // Each of a Deployment's own rollouts discards its emptyDirs, so nobody keeps data there.
        if (pod.emptyDirs().isEmpty() || pod.isOf("Deployment") || policy.emptyDir() == OnData.DELETE) return null;
        return new Target(
                Target.Kind.POD_DATA,
                pod.owner(),
                null,
                "would lose the data in its emptyDir " + Text.names(pod.emptyDirs()));
    }

    private static Target volume(String claim) {
        return new Target(
                Target.Kind.VOLUME,
                "PersistentVolumeClaim " + claim,
                null,
                "keeps its data on this host, and may lose it");
    }

    sealed interface Verdict {}

    /** The losses include those that are confirmed already, since a new confirmation replaces the one before it. */
    record Held(List<Target> losses) implements Verdict {}

    record NothingToEvict() implements Verdict {}

    /** Permission to cordon the Node, and to evict the pods that were there at the cordon. */
    public static final class Allowed implements Verdict {
        private final ClusterChange.Drain change;

        private Allowed(ClusterChange.Drain change) {
            this.change = change;
        }

        public ClusterChange.Drain change() {
            return change;
        }
    }
}
