package ingot.status.cluster;

import ingot.fleet.Cluster;
import ingot.fleet.Member;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that ingot makes to a cluster. Every change may be repeated without harm, and counts as done if the object
 * that it names is gone.
 */
public sealed interface ClusterChange {
    /**
     * The group of ingot's bootstrap tokens. It differs from kubeadm's group, because Kubernetes approves that group's
     * certificate requests for any Node name.
     */
    String TOKEN_GROUP = "system:bootstrappers:ingot";

    /**
     * Creates or extends a bootstrap token, with the roles that a join needs. The change fails, and creates no token,
     * if the cluster would approve the token's certificate requests by itself.
     */
    record PutToken(String id, String secret, String node, Instant expires) implements ClusterChange {
        @Override
        public String toString() {
            return "PutToken[" + id + "]";
        }
    }

    /**
     * Prepares the cluster for a control-plane host of that version. A joining host takes the version of its images
     * from the kubeadm-config ConfigMap.
     */
    record SetVersion(String version) implements ClusterChange {}

    record DeleteToken(String id) implements ClusterChange {}

    /** Approves a certificate request, provided that it still has that UID. */
    record Approve(String csr, String uid) implements ClusterChange {}

    /**
     * Applies the objects server-side and in order, except that namespaces and CRDs go before the objects that use
     * them. Every object is tried, and a failure names the first one that failed.
     */
    record Apply(List<Cluster.Manifest> objects) implements ClusterChange {}

    /** Applies the objects that the cluster no longer has, and leaves the others as they are. */
    record Restore(List<Cluster.Manifest> objects) implements ClusterChange {}

    /**
     * Sets the member's labels and taints on its Node, and removes those that ingot set earlier and that are no longer
     * declared.
     */
    record MarkNode(String node, String uid, Member member) implements ClusterChange {}

    /** Deletes a Node, provided that it still has that UID. */
    record DeleteNode(String node, String uid) implements ClusterChange {}

    /**
     * Takes a member out of etcd.
     *
     * @param reliesOn the ids of the other members whose health allowed this; they are asked again at the last moment
     */
    record RemoveEtcdMember(String id, List<String> reliesOn) implements ClusterChange {
        /** Returns why the member must stay, given etcd's members as they are now, or null if it may go. */
        public @Nullable String obstacle(List<ClusterView.EtcdMember> members) {
            boolean asBefore = reliesOn.stream()
                    .allMatch(other ->
                            members.stream().anyMatch(member -> member.id().equals(other) && member.healthy()));
            return asBefore
                    ? null
                    : "The etcd member " + id + " was not removed, since another member has just failed.";
        }
    }

    /**
     * Cordons the Node, and asks once for the eviction of each listed pod. A failure names a pod's owner, and the
     * disruption budget that blocks the eviction.
     */
    record Drain(String node, String uid, List<NodeContents.Pod> pods) implements ClusterChange {}

    /** Lifts a cordon that ingot set. */
    record Uncordon(String node, String uid) implements ClusterChange {}
}
