package ingot.decide.cluster;

import ingot.decide.cluster.kubeadm.KubeadmCluster;
import ingot.decide.cluster.kubeadm.KubeadmJoinMethod;
import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;

/** The one place that chooses the rules for a kind of cluster. */
public final class ClusterKinds {
    /**
     * The way in which all hosts join. Workers of an external cluster use kubeadm too, so no record needs to name a
     * method.
     */
    public static final JoinMethod JOIN = new KubeadmJoinMethod();

    private ClusterKinds() {}

    public static ClusterKind of(Cluster cluster) {
        return cluster.controlPlane() instanceof ControlPlane.Kubeadm ? new KubeadmCluster() : new ExternalCluster();
    }
}
