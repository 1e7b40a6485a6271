package ingot.decide.cluster;

import ingot.fleet.Cluster;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Membership;
import org.jspecify.annotations.Nullable;

/** The rules for a cluster whose control plane others run. ingot founds nothing there, and adds only workers. */
public final class ExternalCluster implements ClusterKind {
    @Override
    public @Nullable ClusterBlocker bootstrap(ClusterContext context) {
        ClusterBlocker blocker = ClusterRecognition.unusableSecret(context);
        if (blocker == null) blocker = ClusterRecognition.recognise(context);
        if (blocker != null) return blocker;
        // Nodes that were adopted need no join, so a cluster that has only those is not held up.
        boolean onlyAdopted = !context.hosts.isEmpty()
                && context.hosts.stream().allMatch(host -> !host.expected() || host.at(Membership.Step.JOINED));
        Finding flaw = onlyAdopted ? null : notForKubeadm(context.cluster, context.view);
        return flaw == null ? null : ClusterBlocker.blocked(flaw.reason(), flaw.message());
    }

    /** Returns why no host can join the cluster by kubeadm, or null if nothing is known against that. */
    public static @Nullable Finding notForKubeadm(Cluster cluster, ClusterView view) {
        if (cluster.controlPlane().onHosts() || !view.lacksKubeadmConfig()) return null;
        return new Finding(
                Reason.NOT_MADE_BY_KUBEADM,
                "The cluster '%s' has no ConfigMap kube-system/kubeadm-config, which kubeadm join needs."
                        .formatted(cluster.name()));
    }

    @Override
    public void admitControlPlane(ClusterContext context) {}

    @Override
    public @Nullable Finding editsWithoutEffect(Cluster cluster, ClusterRecord record) {
        return null;
    }
}
