package ingot.cluster;

import ingot.fleet.Cluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.NodeContents;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** A connection that watches one cluster until it is closed, and keeps trying through any outage. No method blocks. */
public interface ClusterLink {
    ClusterView view();

    /**
     * Sets the readiness gates and the control-plane hosts that the view should also cover.
     *
     * @param controlPlane the address of each control-plane host that may be running, by the host's name. The link asks
     *     these addresses about etcd's members and the serving certificates
     */
    void watch(List<Cluster.ReadyWhen> gates, Map<String, String> controlPlane);

    /** Forgets etcd's last answer, and asks etcd again now. */
    void askEtcd();

    /**
     * Makes a change in the cluster. The stage ends within a bounded time, and fails with a {@link ClusterException}.
     */
    CompletionStage<Void> make(ClusterChange change);

    /**
     * Lists the pods and volumes on the Node of this name, which may no longer exist. The stage fails with a
     * {@link ClusterException}.
     *
     * @param volumes whether to look for volumes that keep their data on the Node, which takes further rights
     */
    CompletionStage<NodeContents> contents(String node, boolean volumes);

    /**
     * Returns PEM files by their paths below {@code /etc/kubernetes/pki}: all the certificate authorities, or only
     * {@code ca.crt} for an external cluster. The map is empty while the view has no endpoint.
     */
    Map<String, String> authorities();

    /**
     * Returns an administrator's kubeconfig, with a new certificate that lasts for {@code validity}. For an external
     * cluster, the result is the kubeconfig that ingot was given.
     */
    CompletionStage<String> kubeconfig(String cluster, Duration validity);

    void close();
}
