package ingot.decide.cluster;

import ingot.decide.cluster.ClusterDecision.PkiWork;
import ingot.decide.disruption.NodeDrain;
import ingot.decide.drift.InputDigests;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterView;
import ingot.status.file.ClusterFile;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Decides the next steps for one cluster. */
public final class ClusterDecider {
    private ClusterDecider() {}

    public static ClusterDecision next(ClusterSituation situation) {
        Cluster cluster = situation.desired().clusters().get(situation.name());
        if (cluster == null) return undeclared(situation);
        ClusterContext context = new ClusterContext(situation, cluster);
        if (cluster.controlPlane().endpoint() != null)
            context.draft.endpoint = cluster.controlPlane().endpoint();
        else if (context.view.endpoint() != null) context.draft.endpoint = context.view.endpoint();
        ClusterKind kind = ClusterKinds.of(cluster);
        ClusterBlocker notUp = kind.bootstrap(context);
        // Nothing is put into a cluster until its record is pushed, or the next daemon might not know that it exists.
        if (context.open() && context.pushed()) {
            ClusterKinds.of(cluster.controlPlane().join()).admit(context);
            NodeCleanup.run(context);
            NodeDrain.run(context);
            kind.admitControlPlane(context);
            ClusterReadiness.applyComponents(context);
        }
        ClusterStatusRules.Clock clock =
                ClusterStatusRules.show(context, notUp != null ? notUp : ClusterReadiness.of(context));
        var state = new ClusterState(
                context.draft.build(),
                context.view,
                context.pushed(),
                context.open(),
                context.nextToJoin,
                context.clean,
                context.drained,
                context.spared,
                context.obstacles,
                context.losses,
                ClusterReadiness.beforeAWipe(context),
                new ClusterState.Skew(
                        VersionSkew.obstacle(cluster, context.hosts, true),
                        VersionSkew.obstacle(cluster, context.hosts, false)));
        return new ClusterDecision(
                state, pkiWork(context), context.tasks, context.postponed, context.queries, clock.runs(), clock.due());
    }

    private static PkiWork pkiWork(ClusterContext context) {
        ClusterFile.Pki pki = context.situation.pki();
        if (pki == null) return context.ownsPki() && context.draft.origin == null ? PkiWork.MAKE : PkiWork.NONE;
        // While the Fleet document is broken, the recipients are not known.
        boolean known = context.situation.desired().invalidHosts().isEmpty()
                || !context.situation.desired().hosts().isEmpty();
        return known
                        && !pki.recipients()
                                .equals(context.situation.desired().policy().recipients())
                ? PkiWork.ENCRYPT_AGAIN
                : PkiWork.NONE;
    }

    private static ClusterDecision undeclared(ClusterSituation situation) {
        Problem problem = situation.desired().invalidClusters().get(situation.name());
        if (problem == null && situation.pki() == null && situation.record().origin() == null) {
            return new ClusterDecision(null, PkiWork.NONE, Map.of(), Set.of(), Map.of(), false, null);
        }
        ClusterDraft draft = new ClusterDraft(situation.record());
        draft.stage = null;
        draft.conditions = List.of();
        draft.pendingCsrs = List.of();
        draft.mayLose = List.of();
        draft.phase = problem == null ? Phase.PAUSED : Phase.INVALID;
        draft.reason = problem == null ? Reason.NOT_DECLARED : Reason.INVALID_DOCUMENT;
        draft.message = problem == null
                ? "The cluster is no longer in the repository, and is left as it is."
                : Text.plain(problem.toString());
        draft.remedy = problem == null
                ? "Declare the cluster again to manage it. ingot keeps its record and its PKI."
                : draft.reason.remedy;
        var state = new ClusterState(
                draft.build(),
                ClusterView.NONE,
                situation.pushed(),
                false,
                null,
                Set.of(),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                null,
                ClusterState.Skew.NONE);
        return new ClusterDecision(state, PkiWork.NONE, Map.of(), Set.of(), Map.of(), false, null);
    }

    /** Returns the address of each control-plane host on which kubeadm has been run, by the name of its Node. */
    public static Map<String, String> controlPlane(
            String cluster, DesiredState desired, SortedMap<String, HostRecord> hosts) {
        Map<String, String> addresses = new TreeMap<>();
        for (ClusterHost clusterHost : ClusterHost.of(cluster, desired, hosts)) {
            String address = clusterHost.address();
            if (clusterHost.controlPlane()
                    && address != null
                    && (clusterHost.inside() || clusterHost.at(Membership.Step.JOINING)))
                addresses.put(clusterHost.node(), address);
        }
        return addresses;
    }

    public static String digest(List<Cluster.Manifest> components) {
        return InputDigests.digest(
                components.stream().map(Cluster.Manifest::json).toArray());
    }
}
