package ingot.decide.cluster.kubeadm;

import ingot.decide.cluster.ClusterBlocker;
import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterKind;
import ingot.decide.cluster.ClusterRecognition;
import ingot.fleet.Cluster;
import ingot.status.Finding;
import ingot.status.cluster.ClusterRecord;
import org.jspecify.annotations.Nullable;

/** The rules for a cluster whose control plane kubeadm sets up on the fleet's hosts. */
public final class KubeadmCluster implements ClusterKind {
    @Override
    public @Nullable ClusterBlocker bootstrap(ClusterContext context) {
        ClusterBlocker blocker = ClusterRecognition.unusableSecret(context);
        if (blocker == null && context.ownsPki()) blocker = InitHostChoice.advance(context);
        if (blocker == null) blocker = ClusterRecognition.recognise(context);
        KubeadmEdits.follow(context);
        return blocker;
    }

    @Override
    public void admitControlPlane(ClusterContext context) {
        JoinAdmission.nextControlPlane(context);
    }

    @Override
    public @Nullable Finding editsWithoutEffect(Cluster cluster, ClusterRecord record) {
        return KubeadmEdits.withoutEffect(cluster, record);
    }
}
