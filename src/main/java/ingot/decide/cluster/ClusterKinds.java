package ingot.decide.cluster;

import ingot.decide.cluster.kubeadm.KubeadmCluster;
import ingot.decide.cluster.kubeadm.KubeadmJoinMethod;
import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;

/** The one place that chooses the rules for a kind of cluster. */
public final class ClusterKinds {
    /** A run of kubeadm outlasts any change of the documents, so every host's record is checked for one. */
    public static final JoinMethod.WithRuns KUBEADM = new KubeadmJoinMethod();

    private ClusterKinds() {}

    public static ClusterKind of(Cluster cluster) {
        return cluster.controlPlane() instanceof ControlPlane.Kubeadm ? new KubeadmCluster() : new ExternalCluster();
    }

    static JoinMethod of(ControlPlane.Join join) {
        return switch (join) {
            case KUBEADM -> KUBEADM;
            case SELF -> new SelfJoin();
        };
    }
}
