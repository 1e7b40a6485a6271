package ingot.decide.cluster;

import ingot.fleet.Cluster;
import ingot.status.Finding;
import ingot.status.cluster.ClusterRecord;
import org.jspecify.annotations.Nullable;

/** The rules for a cluster whose control plane others run. ingot founds nothing there, and adds only workers. */
final class ExternalCluster implements ClusterKind {
    @Override
    public @Nullable ClusterBlocker bootstrap(ClusterContext context) {
        ClusterBlocker blocker = ClusterRecognition.unusableSecret(context);
        return blocker != null ? blocker : ClusterRecognition.recognise(context);
    }

    @Override
    public void admitControlPlane(ClusterContext context) {}

    @Override
    public @Nullable Finding editsWithoutEffect(Cluster cluster, ClusterRecord record) {
        return null;
    }
}
