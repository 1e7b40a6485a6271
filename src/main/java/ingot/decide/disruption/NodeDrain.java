package ingot.decide.disruption;

import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterDecision;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.ClusterReadiness;
import ingot.decide.cluster.ClusterTask;
import ingot.decide.cluster.NodeCleanup;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.fleet.Cluster;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.NodeContents;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Target;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Does the cluster's part in taking hosts out of service: it cordons, drains and uncordons Nodes, and checks etcd's
 * quorum.
 */
public final class NodeDrain {
    private static final String CORDON = "cordon ";
    private static final String DRAIN = "drain ";
    private static final String UNCORDON = "uncordon ";

    private NodeDrain() {}

    public static void run(ClusterContext context) {
        followRoll(context);
        for (ClusterHost clusterHost : context.hosts) {
            if (clusterHost.membership() == null || !clusterHost.mayActFor()) continue;
            ClusterView.Node node = context.view.nodes().get(clusterHost.node());
            Disruption disruption = clusterHost.record().departure();
            if (disruption == null) {
                // The Node of a host that has left, or is to join anew, is about to be deleted, and must get no pods
                // meanwhile.
                // A cordon that is newer than the last fetch may be the work of a daemon that has replaced this one.
                if (node != null
                        && context.situation.ownCordons().contains(node.uid())
                        && (clusterHost.inside() || clusterHost.at(Membership.Step.JOINING))
                        && !underWay(context, node, CORDON, DRAIN))
                    context.request(UNCORDON + node.uid(), new ClusterChange.Uncordon(clusterHost.node(), node.uid()));
            } else if (disruption.install().equals(clusterHost.record().installId())) {
                if (disruption.step() == Step.DRAINING && !underWay(context, node, UNCORDON))
                    drain(context, clusterHost, disruption, node);
                if (disruption.step() == Step.CLEAR
                        && !disruption.purpose().wipes()
                        && clusterHost.record().power() != Power.OFF) checkQuorum(context, clusterHost, disruption);
                if (disruption.step() == Step.LEAVING_ETCD)
                    NodeCleanup.remove(context, clusterHost, null, context.knownToAnyDaemon(clusterHost));
            }
        }
    }

    /**
     * Whether such a request about the Node is on its way. The opposite request must wait, or the two could arrive in
     * either order.
     */
    private static boolean underWay(ClusterContext context, ClusterView.@Nullable Node node, String... kinds) {
        return node != null
                && Stream.of(kinds).anyMatch(kind -> context.situation.running().contains(kind + node.uid()));
    }

    private static void checkQuorum(ClusterContext context, ClusterHost clusterHost, Disruption disruption) {
        // Until kubeadm has ended, it may yet add a member that etcd's last answer does not show.
        if (!clusterHost.controlPlane() || clusterHost.record().has(HostRecord.Mark.JOIN_MAY_RUN)) return;
        Finding risk = EtcdQuorum.risk(
                clusterHost.name(),
                context.hosts,
                context.view.etcd(),
                !disruption.purpose().wipes());
        if (risk == null) context.spared.add(clusterHost.name());
        else context.obstacles.put(clusterHost.name(), risk);
    }

    private static void drain(
            ClusterContext context, ClusterHost clusterHost, Disruption disruption, ClusterView.@Nullable Node node) {
        checkQuorum(context, clusterHost, disruption);
        Host host = context.situation.desired().hosts().get(clusterHost.name());
        var request = new EvictionRules.Request(
                clusterHost.node(),
                node == null ? "" : node.uid(),
                host == null || host.drain(),
                OutOfService.down(clusterHost.record(), context.view),
                disruption.purpose().wipes());
        boolean volumes = request.wipes() && context.cluster.drain().localVolumes() == Cluster.OnData.HOLD;
        if (!request.checksPodData() && !volumes) {
            context.losses.put(clusterHost.name(), List.of());
            context.drained.add(clusterHost.name());
            return;
        }
        var listing = new DrainProgress.Query(clusterHost.node(), volumes, node != null && !node.schedulable());
        context.queries.put(clusterHost.name(), listing);
        blocked(context, clusterHost, context.situation.refusals().get(ClusterDecision.keyOf(listing)));
        DrainProgress progress = context.situation.drains().get(clusterHost.name());
        if (progress == null) return;

        EvictionRules.Verdict verdict = EvictionRules.judge(
                request,
                context.cluster.drain(),
                progress,
                loss -> context.draft.mayLose.contains(loss)
                        || ConfirmationTargets.confirmed(clusterHost.record(), loss));
        context.losses.put(clusterHost.name(), verdict instanceof EvictionRules.Held held ? held.losses() : List.of());
        if (verdict instanceof EvictionRules.NothingToEvict) context.drained.add(clusterHost.name());
        if (!(verdict instanceof EvictionRules.Allowed allowed)) return;
        boolean cordoned = progress.latest().cordoned() && listing.cordoned();
        if (!listing.cordoned() && ClusterBudget.forbidsCordon(context, clusterHost, disruption.purpose())) return;
        // The drain itself may turn a readiness gate false, so gates count only until the cordon.
        if (!listing.cordoned()
                && ClusterBudget.gate(
                                clusterHost.record(),
                                host,
                                disruption.purpose(),
                                context.draft.changedLast,
                                ClusterReadiness.beforeAWipe(context))
                        != null) return;
        List<NodeContents.Pod> pods = allowed.change().pods();
        if (cordoned && pods.isEmpty()) {
            awaitDetach(context, clusterHost, progress);
            return;
        }
        String refusal = context.request((cordoned ? DRAIN : CORDON) + request.uid(), new ClusterTask.Drain(allowed));
        if (refusal == null && !pods.isEmpty())
            refusal =
                    "A pod of the %s has not stopped yet.".formatted(pods.get(0).owner());
        blocked(context, clusterHost, refusal);
    }

    /**
     * Counts the Node as drained once its volumes have detached. If the host went off in the middle of an unmount, the
     * moved pod would wait for a forced detach. The wait is limited, because a DaemonSet's volume never detaches.
     */
    private static void awaitDetach(ClusterContext context, ClusterHost clusterHost, DrainProgress progress) {
        Instant limit = progress.changedAt()
                .plus(context.situation.desired().policy().timeouts().shutdown().dividedBy(5));
        if (progress.latest().attached() == 0 || !context.situation.now().isBefore(limit))
            context.drained.add(clusterHost.name());
    }

    private static void blocked(ClusterContext context, ClusterHost clusterHost, @Nullable String why) {
        if (why != null) context.obstacles.put(clusterHost.name(), new Finding(Reason.DRAIN_BLOCKED, why));
    }

    /**
     * Keeps the confirmations of pods' data for as long as any member waits to go out of service, and notes which
     * member was changed last.
     */
    private static void followRoll(ClusterContext context) {
        Set<Target> mayLose = new LinkedHashSet<>(context.draft.mayLose);
        boolean goesOn = false;
        for (ClusterHost clusterHost : context.hosts) {
            HostRecord record = clusterHost.record();
            Disruption disruption = record.departure();
            if (record.cleared() != null && disruption != null)
                record.cleared().confirmed().stream()
                        .filter(target -> target.kind() == Target.Kind.POD_DATA)
                        .forEach(mayLose::add);
            boolean waits =
                    disruption != null ? record.power() != Power.OFF : record.has(HostRecord.Mark.ASKS_FOR_TURN);
            goesOn |= waits && clusterHost.mayActFor() && !EtcdQuorum.sole(clusterHost, context.hosts);
            if (disruption != null
                    && record.install() != null
                    && !disruption.install().equals(record.install().id()))
                context.draft.changedLast = record.install().id();
        }
        context.draft.mayLose = goesOn ? List.copyOf(mayLose) : List.of();
    }
}
