package ingot.decide.cluster;

import ingot.fleet.Cluster;
import ingot.status.Finding;
import ingot.status.cluster.ClusterRecord;
import org.jspecify.annotations.Nullable;

/**
 * The rules that differ between kinds of control plane. Drains, budgets, components and readiness gates are the same
 * for all kinds.
 */
public interface ClusterKind {
    /**
     * Takes the next step towards a cluster that exists and is recognised. Returns what that waits for, or null once
     * the API shows the cluster.
     */
    @Nullable
    ClusterBlocker bootstrap(ClusterContext context);

    /**
     * Chooses the control-plane host that may join next, if any. The caller has checked that the cluster is open, and
     * has run the clean-up of failed tries.
     */
    void admitControlPlane(ClusterContext context);

    /** Returns the edits to the Cluster that can no longer take effect, or null if there are none. */
    @Nullable
    Finding editsWithoutEffect(Cluster cluster, ClusterRecord record);
}
