package ingot.cluster;

import ingot.fleet.Cluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.NodeContents;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** One cluster, watched until this is closed. It keeps trying through any outage. No call blocks. */
public interface ClusterLink {
    ClusterView view();

    /**
     * Says what else to look at.
     *
     * @param controlPlane the address of each control-plane host that may be running, by name: etcd and certificates are asked there
     */
    void watch(List<Cluster.ReadyWhen> gates, Map<String, String> controlPlane);

    /** Forgets what etcd said, and asks it again now. */
    void askEtcd();

    /** Ends within a bounded time. A failure is a {@link ClusterException}. */
    CompletionStage<Void> make(ClusterChange change);

    /**
     * Lists what is on the Node of that name, which may be gone. A failure is a {@link ClusterException}.
     *
     * @param volumes whether to look for volumes that live there too, which takes further rights
     */
    CompletionStage<NodeContents> contents(String node, boolean volumes);

    /**
     * PEM files by their paths below {@code /etc/kubernetes/pki}: all the authorities, or only {@code ca.crt} of an external
     * cluster. Empty while the view has no endpoint.
     */
    Map<String, String> authorities();

    /** An administrator's kubeconfig, with a new certificate that lasts so long. An external cluster gives the one it was given. */
    CompletionStage<String> kubeconfig(String cluster, Duration validity);

    void close();
}
