package ingot.status.cluster;

import ingot.fleet.Cluster;
import ingot.fleet.Member;
import java.time.Instant;
import java.util.List;

/** Something that ingot does to a cluster. Each may be repeated without harm, and one whose object is gone has succeeded. */
public sealed interface ClusterChange {
    /** The group of ingot's tokens. It is not kubeadm's, whose requests Kubernetes approves under any name. */
    String TOKEN_GROUP = "system:bootstrappers:ingot";

    /**
     * Makes or extends a bootstrap token, with the roles that a join needs. It fails, and makes none, if the cluster would
     * approve that token's requests by itself.
     */
    record PutToken(String id, String secret, String node, Instant expires) implements ClusterChange {
        @Override
        public String toString() {
            return "PutToken[" + id + "]";
        }
    }

    /** Prepares the cluster for a control-plane host of that version, which takes its images from the kubeadm-config ConfigMap. */
    record SetVersion(String version) implements ClusterChange {}

    record DeleteToken(String id) implements ClusterChange {}

    /** Only the request with that UID. */
    record Approve(String csr, String uid) implements ClusterChange {}

    /** Server-side, in order, but namespaces and CRDs before their users. Every object is tried, and a failure names the first that failed. */
    record Apply(List<Cluster.Manifest> objects) implements ClusterChange {}

    /** Applies those of the objects that the cluster no longer has, and leaves the others as they are. */
    record Restore(List<Cluster.Manifest> objects) implements ClusterChange {}

    /** Sets the member's labels and taints, and removes those that ingot set before and that it no longer has. */
    record MarkNode(String node, String uid, Member member) implements ClusterChange {}

    /** Only the Node with that UID. */
    record DeleteNode(String node, String uid) implements ClusterChange {}

    record RemoveEtcdMember(String id) implements ClusterChange {}

    /** Cordons the Node, and asks once for the eviction of each of those pods. A failure names an owner, and the budget that holds it. */
    record Drain(String node, String uid, List<NodeContents.Pod> pods) implements ClusterChange {}

    /** Lifts a cordon of ingot's own. */
    record Uncordon(String node, String uid) implements ClusterChange {}
}
