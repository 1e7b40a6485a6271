package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.decide.disruption.EtcdQuorum;
import ingot.decide.disruption.EtcdRules;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Membership.Step;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each Node's labels and taints as declared, and removes from a cluster what remains of hosts that have failed,
 * been excluded or left.
 */
public final class NodeCleanup {
    private NodeCleanup() {}

    static void run(ClusterContext context) {
        for (ClusterHost clusterHost : context.hosts) {
            Membership membership = clusterHost.membership();
            if (membership == null || clusterHost.record().has(HostRecord.Mark.CLEARED_AWAY)) continue;
            ClusterView.Node node = context.view.nodes().get(clusterHost.node());
            if (clusterHost.at(Step.LEFT)
                    && node != null
                    && membership.uid() != null
                    && !node.uid().equals(membership.uid())) {
                HostRecord record = clusterHost.record();
                boolean beingReplaced = record.activeAttempt() != null && record.departure() != null;
                // Another machine may have taken the name since this host left, and its Node is not ours to delete.
                if (!beingReplaced) context.clean.add(clusterHost.name());
                // Until its disk is written, the old system may have registered again, and is then drained again.
                if (!beingReplaced || record.partial() == null) continue;
            }
            if (clusterHost.at(Step.PREPARING) || clusterHost.at(Step.FIT) || clusterHost.at(Step.LEFT)) {
                boolean clean = membership.claimed()
                        ? remove(
                                context,
                                clusterHost,
                                node,
                                mayCleanUp(clusterHost)
                                        && (!clusterHost.at(Step.LEFT) || context.knownToAnyDaemon(clusterHost)))
                        : node == null && !inEtcd(context, clusterHost);
                if (clean) noteClean(context, clusterHost);
            } else if (clusterHost.excluded()) {
                removeExcluded(context, clusterHost, node);
            } else if (node != null && clusterHost.managed()) {
                applyLabelsAndTaints(context, clusterHost, node);
            }
        }
    }

    /**
     * Whether ingot may remove what the host left. An adopted host may have been joined by hand, so it is left alone. A
     * half-joined member of etcd is removed even if its host is no longer declared.
     */
    private static boolean mayCleanUp(ClusterHost clusterHost) {
        if (clusterHost.host() != null && clusterHost.host().state() == Host.State.ADOPTED) return false;
        return clusterHost.mayActFor()
                || clusterHost.excluded()
                || (clusterHost.controlPlane() && clusterHost.record().has(HostRecord.Mark.UNDECLARED));
    }

    /**
     * Removes an excluded host from the cluster. The Node of a host that has been Ready stays, since it may still run
     * its pods.
     */
    private static void removeExcluded(
            ClusterContext context, ClusterHost clusterHost, ClusterView.@Nullable Node node) {
        if (clusterHost.controlPlane() && clusterHost.inside() && !EtcdQuorum.majorityRemains(context.hosts, 0)) return;
        if (remove(context, clusterHost, clusterHost.at(Step.JOINED) ? null : node, true)
                && !clusterHost.at(Step.JOINED)) noteClean(context, clusterHost);
    }

    /**
     * Notes that the cluster has nothing left of the host. That does not count until kubeadm has ended, since it may yet
     * add a member that etcd's last answer does not show.
     */
    private static void noteClean(ClusterContext context, ClusterHost clusterHost) {
        if (!ClusterKinds.KUBEADM.mayStillRun(clusterHost.record())) context.clean.add(clusterHost.name());
    }

    private static boolean inEtcd(ClusterContext context, ClusterHost clusterHost) {
        ClusterView.Etcd etcd = context.view.etcd();
        return clusterHost.controlPlane()
                && (etcd == null
                        || etcd.trouble() != null
                        || etcd.members().stream().anyMatch(clusterHost::is));
    }

    /**
     * Removes the host's member of etcd and then its Node, and returns whether both are gone. The member goes first,
     * while its host may still be needed for a quorum.
     */
    public static boolean remove(
            ClusterContext context, ClusterHost clusterHost, ClusterView.@Nullable Node node, boolean mayAct) {
        if (inEtcd(context, clusterHost)) {
            if (mayAct) removeMember(context, clusterHost);
            return false;
        }
        if (node != null && mayAct)
            refused(
                    context,
                    clusterHost,
                    context.request(
                            "delete " + node.uid(), new ClusterChange.DeleteNode(clusterHost.node(), node.uid())));
        return node == null;
    }

    private static void removeMember(ClusterContext context, ClusterHost clusterHost) {
        ClusterView.Etcd etcd = context.view.etcd();
        String key = "remove the member of " + clusterHost.name();
        // etcd is asked anew after each try. A refusal must outlast that, or it would never be shown.
        if (etcd == null) {
            refused(context, clusterHost, context.postpone(key));
            return;
        }
        if (etcd.trouble() != null) refused(context, clusterHost, etcd.trouble());
        boolean busy = context.tasks.values().stream().anyMatch(ClusterTask.RemoveEtcdMember.class::isInstance);
        etcd.members().stream().filter(clusterHost::is).findFirst().ifPresent(member -> {
            EtcdRules.Verdict verdict = EtcdRules.judge(member, etcd, context.hosts, busy);
            if (verdict instanceof EtcdRules.Allowed allowed)
                refused(context, clusterHost, context.request(key, new ClusterTask.RemoveEtcdMember(allowed)));
            if (verdict == EtcdRules.Obstacle.NO_MAJORITY)
                refused(
                        context,
                        clusterHost,
                        "Without this host's member, etcd would have no healthy majority of hosts that have joined.");
        });
    }

    private static void applyLabelsAndTaints(ClusterContext context, ClusterHost clusterHost, ClusterView.Node node) {
        Member member = requireNonNull(requireNonNull(clusterHost.host()).member());
        if (member.controlPlane() != clusterHost.controlPlane() || !clusterHost.inside() || marked(member, node))
            return;
        refused(
                context,
                clusterHost,
                context.request(
                        "mark " + node.uid() + member.marks(),
                        new ClusterChange.MarkNode(clusterHost.node(), node.uid(), member)));
    }

    public static boolean marked(Member member, ClusterView.Node node) {
        return node.marks() == null
                ? member.labels().isEmpty() && member.taints().isEmpty()
                : node.marks().equals(member.marks());
    }

    private static void refused(ClusterContext context, ClusterHost clusterHost, @Nullable String why) {
        if (why != null) context.obstacles.put(clusterHost.name(), new Finding(Reason.CLUSTER_REFUSED, why));
    }
}
