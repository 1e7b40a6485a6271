package ingot.decide.cluster;

import ingot.decide.cluster.ClusterBlocker.Kind;
import ingot.decide.disruption.DisruptionBudgets;
import ingot.decide.disruption.EtcdQuorum;
import ingot.fleet.Problem;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership.Step;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Applies a cluster's components, and finds what a cluster that answers still lacks: components, members or readiness
 * gates.
 */
public final class ClusterReadiness {
    private static final String COMPONENTS = "components ";

    private ClusterReadiness() {}

    static void applyComponents(ClusterContext context) {
        // Changed components may be applied in part. So forget which ones were applied, and even a revert applies them
        // again.
        String last = context.situation.applied() != null ? context.situation.applied() : context.draft.applied;
        context.draft.applied = context.situation.components().equals(last) ? last : null;
        if (!applied(context))
            context.request(
                    COMPONENTS + context.situation.components(), new ClusterChange.Apply(context.cluster.components()));
        else if (!context.cluster.components().isEmpty()
                && !context.situation.desired().invalidClusters().containsKey(context.situation.name()))
            context.request(ClusterDecision.RESTORE, new ClusterChange.Restore(context.cluster.components()));
    }

    static boolean applied(ClusterContext context) {
        return context.cluster.components().isEmpty()
                || context.situation.components().equals(context.draft.applied);
    }

    /**
     * Returns the readiness gate or the components that a wipe must wait for, or null if there are none. Storage that
     * is still healing, for example, can't spare another copy.
     */
    public static @Nullable Finding beforeAWipe(ClusterContext context) {
        String refusal =
                applied(context) ? null : context.situation.refusals().get(COMPONENTS + context.situation.components());
        if (!applied(context))
            return new Finding(
                    Reason.WAITING_FOR_GATE,
                    "Waiting for the cluster's components." + (refusal == null ? "" : " " + refusal));
        ClusterBlocker gate = ReadinessGates.first(context.cluster.readyWhen(), context.view);
        if (gate == null) return null;
        return gate.kind() == Kind.FIRST_ANSWER ? DisruptionBudgets.ASKING : new Finding(gate.reason(), gate.message());
    }

    /** Returns what keeps the cluster from being Ready, or null if it is Ready. */
    static @Nullable ClusterBlocker of(ClusterContext context) {
        Problem broken = context.situation.desired().invalidClusters().get(context.situation.name());
        if (broken != null) return new ClusterBlocker(Kind.PERSON, Reason.INVALID_DOCUMENT, broken.toString());
        if (context.cluster.controlPlane().onHosts()
                && context.hosts.stream()
                        .anyMatch(clusterHost -> clusterHost.declaredControlPlane() && clusterHost.excluded())
                && !EtcdQuorum.majorityRemains(context.hosts, 0)) {
            return new ClusterBlocker(
                    Kind.PERSON,
                    Reason.QUORUM_AT_RISK,
                    "Half or more of the cluster's control-plane hosts are excluded. Their members stay in etcd.");
        }
        Finding skipped = VersionSkew.refusal(context.cluster, context.hosts);
        if (skipped != null && skipped.reason() == Reason.VERSION_SKIPPED)
            return new ClusterBlocker(Kind.PERSON, skipped.reason(), skipped.message());
        String refusal =
                applied(context) ? null : context.situation.refusals().get(COMPONENTS + context.situation.components());
        if (refusal != null) return new ClusterBlocker(Kind.WORK, Reason.COMPONENT_FAILED, refusal);
        String missing = context.situation.refusals().get(ClusterDecision.RESTORE);
        if (missing != null && applied(context))
            return new ClusterBlocker(Kind.HEALTH, Reason.COMPONENT_FAILED, missing);
        if (!applied(context)) {
            return new ClusterBlocker(
                    Kind.WORK,
                    Reason.APPLYING_COMPONENTS,
                    "Applying " + Text.count(context.cluster.components().size(), "object") + ".");
        }
        ClusterBlocker members = members(context);
        return members != null ? members : ReadinessGates.first(context.cluster.readyWhen(), context.view);
    }

    private static @Nullable ClusterBlocker members(ClusterContext context) {
        Predicate<ClusterHost> outside = clusterHost -> clusterHost.expected()
                && (!clusterHost.at(Step.JOINED)
                        || clusterHost.record().underWay()
                        || (clusterHost.record().departure() != null
                                && clusterHost.record().phase() != Phase.READY));
        if (context.hosts.stream().anyMatch(outside.and(ClusterHost::controlPlane)))
            return onHosts(context, Reason.WAITING_FOR_CONTROL_PLANE, outside);
        if (context.hosts.stream().anyMatch(outside)) return onHosts(context, Reason.WAITING_FOR_NODES, outside);
        for (ClusterHost clusterHost : context.hosts) {
            Finding obstacle = context.obstacles.get(clusterHost.name());
            if (obstacle == null) continue;
            String file = clusterHost.record().declared() == null
                    ? null
                    : clusterHost.record().declared().file();
            return new ClusterBlocker(
                    Kind.HEALTH, obstacle.reason(), clusterHost.name() + ": " + obstacle.message(), file);
        }
        List<ClusterHost> notReady = context.hosts.stream()
                .filter(clusterHost -> clusterHost.expected() && !ready(context, clusterHost))
                .toList();
        if (notReady.isEmpty()) return null;
        ClusterView.Node first = context.view.nodes().get(notReady.get(0).node());
        return new ClusterBlocker(
                Kind.HEALTH,
                Reason.WAITING_FOR_NODES,
                "Not Ready: %s. %s: %s"
                        .formatted(
                                names(notReady),
                                notReady.get(0).name(),
                                first == null ? "The Node is gone." : first.message()));
    }

    private static boolean ready(ClusterContext context, ClusterHost clusterHost) {
        ClusterView.Node node = context.view.nodes().get(clusterHost.node());
        return node != null && node.ready();
    }

    /**
     * Returns the wait for those hosts. The cluster's deadline runs only while none of them is making progress by
     * itself.
     */
    public static ClusterBlocker onHosts(ClusterContext context, Reason reason, Predicate<ClusterHost> awaited) {
        List<ClusterHost> clusterHosts = context.hosts.stream().filter(awaited).toList();

        if (clusterHosts.isEmpty())
            return new ClusterBlocker(
                    Kind.WORK, reason, "The cluster has no control-plane host that can be brought up.");
        String waiting = "Waiting for " + names(clusterHosts) + ".";
        if (clusterHosts.stream().anyMatch(clusterHost -> progressing(context, clusterHost)))
            return new ClusterBlocker(Kind.HOSTS, reason, waiting);
        ClusterHost first = clusterHosts.stream()
                .min(Comparator.comparing(clusterHost -> clusterHost.record().has(HostRecord.Mark.AWAITS_CLUSTER)))
                .orElseThrow();
        return new ClusterBlocker(
                Kind.WORK,
                reason,
                "%s %s: %s".formatted(waiting, first.name(), first.record().message()));
    }

    private static boolean progressing(ClusterContext context, ClusterHost clusterHost) {
        HostRecord record = clusterHost.record();
        if (record.has(HostRecord.Mark.AWAITS_CLUSTER))
            return clusterHost.name().equals(context.nextToJoin);
        // While no Node is Ready, a host that has registered one waits for the cluster's network plugin.
        if (clusterHost.at(Step.REGISTERED)
                && context.view.nodes().containsKey(clusterHost.node())
                && !context.view.anyReady()) return false;
        // A host that has tries left will end as Ready or as excluded.
        Failure failure = record.failure();
        if (failure == null) return record.underWay();
        return record.waitsFor() == null
                && failure.reason().kind == Reason.Kind.FAULT
                && !failure.shared()
                && failure.tries() <= context.situation.desired().policy().retries();
    }

    private static String names(List<ClusterHost> clusterHosts) {
        return Text.names(clusterHosts.stream().map(ClusterHost::name).toList());
    }
}
