package ingot.decide.cluster;

import static ingot.decide.cluster.ClusterBlocker.blocked;
import static ingot.decide.cluster.ClusterBlocker.forControlPlane;

import ingot.decide.cluster.ClusterBlocker.Kind;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import org.jspecify.annotations.Nullable;

/** Checks that the API which answers belongs to the cluster on record. */
public final class ClusterRecognition {
    private ClusterRecognition() {}

    /** Returns what is wrong with the credentials for the cluster, or null if no fault is known. */
    public static @Nullable ClusterBlocker unusableSecret(ClusterContext context) {
        ClusterView.Trouble trouble = context.view.trouble();
        if (context.situation.secretMissing() != null)
            return blocked(Reason.CLUSTER_SECRET_UNUSABLE, context.situation.secretMissing());
        if (trouble != null && trouble.kind() == ClusterView.Trouble.Kind.CREDENTIALS)
            return blocked(Reason.CLUSTER_SECRET_UNUSABLE, trouble.detail());
        return null;
    }

    /**
     * Records the cluster's identity when its API first shows it. Returns null if the API shows the cluster on record,
     * and otherwise what is in the way.
     */
    public static @Nullable ClusterBlocker recognise(ClusterContext context) {
        ClusterView.Trouble trouble = context.view.trouble();
        if (trouble != null) return new ClusterBlocker(Kind.HEALTH, Reason.API_UNREACHABLE, trouble.detail());
        if (!context.view.live()) return forControlPlane(Kind.FIRST_ANSWER, "Asking the cluster's API.");
        ClusterRecord.Origin origin = context.draft.origin;
        if (origin == null) {
            context.draft.origin = new ClusterRecord.Origin("The cluster was made by other means.", context.view.id());
        } else if (origin.id() == null) {
            // A host whose kubeadm init was given up has the same PKI, so it may be that host which answers.
            ClusterHost founder = context.founder();
            if (founder != null && !context.view.nodes().containsKey(founder.node()))
                return forControlPlane(
                        Kind.WORK, "The cluster's API does not list the Node " + founder.node() + " yet.");
            context.draft.origin = new ClusterRecord.Origin(origin.how(), context.view.id());
        } else if (!origin.id().equals(context.view.id())) {
            return blocked(
                    Reason.ANOTHER_CLUSTER,
                    "The cluster at %s is not the one on record: its kube-system has another UID. ingot leaves that cluster as it is."
                            .formatted(context.view.endpoint()));
        }
        return null;
    }
}
