package ingot.decide.cluster;

import ingot.fleet.Cluster;
import ingot.status.Finding;
import ingot.status.cluster.ClusterRecord;
import org.jspecify.annotations.Nullable;

/** What differs between kinds of control plane. Drains, budgets, components and gates are the same for all. */
public interface ClusterKind {
    /** Takes the cluster towards existing and being recognised. Returns what that waits for, or null once its API shows it. */
    @Nullable
    ClusterBlocker bootstrap(ClusterContext context);

    /** Says which control-plane host may join next, if any. The cluster is open, and failed tries have been cleaned up. */
    void admitControlPlane(ClusterContext context);

    /** Returns the edits to the Cluster that can no longer take effect, or null if there are none. */
    @Nullable
    Finding editsWithoutEffect(Cluster cluster, ClusterRecord record);
}
