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

/**
 * Decides whether a Node's pods may be evicted and its volumes given up. Every cordon and drain needs an
 * {@link Allowed}, which only this class can create.
 */
public final class EvictionRules {
    private EvictionRules() {}

    /**
     * What a host is about to do to its Node.
     *
     * @param uid the Node's UID; empty if the cluster has no such Node
     * @param drains false for a host with {@code drain: false}
     * @param down whether the Node is gone or not Ready, or its machine is off, so that an eviction would never end
     */
    record Request(String node, String uid, boolean drains, boolean down, boolean wipes) {
        boolean evicts() {
            return drains && !down;
        }

        /**
         * Whether the pods' data must be checked. A Node that is not Ready may only be unreachable, and a wipe would
         * destroy its pods' data too.
         */
        boolean checksPodData() {
            return evicts() || (drains && wipes);
        }
    }

    static Verdict judge(Request request, Cluster.Drain policy, DrainProgress progress, Predicate<Target> confirmed) {
        List<Target> losses = new ArrayList<>();
        if (request.checksPodData())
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

    /** Whether a drain leaves the pod alone, because an eviction would not move it or it has finished. */
    static boolean stays(Pod pod) {
        return pod.mirror() || pod.finished() || pod.isOf("DaemonSet");
    }

    /** Returns the data that evicting the pod would destroy and that needs a confirmation, or null if there is none. */
    private static @Nullable Target loss(Pod pod, Cluster.Drain policy) {
        if (stays(pod) || pod.terminating() || pod.safeToEvict()) return null;
        if (pod.controller() == null && policy.barePods() == OnData.HOLD)
            return new Target(
                    Target.Kind.POD_DATA, pod.owner(), null, "has no controller, so nothing would start it again");
        // Every rollout of a Deployment discards its emptyDirs, so nobody keeps data there.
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

    /**
     * The drain waits for a confirmation. The losses include those that are confirmed already, because a new
     * confirmation replaces the one before it.
     */
    record Held(List<Target> losses) implements Verdict {}

    record NothingToEvict() implements Verdict {}

    /** The permission to cordon the Node, and to evict the pods that were there at the cordon. */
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
