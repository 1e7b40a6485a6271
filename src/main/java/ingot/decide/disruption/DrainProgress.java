package ingot.decide.disruption;

import ingot.status.cluster.NodeContents;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What this process has seen of one Node since its drain began.
 *
 * @param atCordon the UIDs of the pods that were there when the Node was first seen cordoned; empty until then
 * @param changedAt when the set of pods to evict was last seen to change
 */
public record DrainProgress(NodeContents latest, Set<String> atCordon, Instant changedAt) {
    /**
     * A request to list what is on a Node, with its volumes if those matter. {@code cordoned} is part of the request so
     * that a cordon leads to a new listing at once.
     */
    public record Query(String node, boolean volumes, boolean cordoned) {}

    public static DrainProgress after(@Nullable DrainProgress before, NodeContents seen, Instant now) {
        Set<String> atCordon = before != null && before.latest().cordoned() && seen.cordoned()
                ? before.atCordon()
                : seen.pods().stream()
                        .filter(pod -> seen.cordoned())
                        .map(NodeContents.Pod::uid)
                        .collect(Collectors.toSet());
        var progress = new DrainProgress(seen, atCordon, now);
        boolean same =
                before != null && before.latest().cordoned() && before.toEvict().equals(progress.toEvict());
        return before != null && same ? new DrainProgress(seen, atCordon, before.changedAt()) : progress;
    }

    /**
     * Returns the pods to evict. A pod that arrived after the cordon is left out: it tolerates the cordon, so its
     * replacement would come to this Node again.
     */
    List<NodeContents.Pod> toEvict() {
        return latest.pods().stream()
                .filter(pod -> !EvictionRules.stays(pod) && atCordon.contains(pod.uid()))
                .toList();
    }
}
