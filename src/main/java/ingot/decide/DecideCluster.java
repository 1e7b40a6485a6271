package ingot.decide;

import ingot.decide.ClusterDecision.PkiWork;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.status.ClusterDraft;
import ingot.status.ClusterFile;
import ingot.status.ClusterView;
import ingot.status.HostRecord;
import ingot.status.Membership;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The next steps for one cluster. */
public final class DecideCluster {
    private DecideCluster() {}

    public static ClusterDecision next(ClusterSituation in) {
        Cluster cluster = in.desired().clusters().get(in.name());
        if (cluster == null) return undeclared(in);
        ClusterTurn t = new ClusterTurn(in, cluster);
        if (cluster.kubeadm() != null) t.r.endpoint = cluster.kubeadm().endpoint();
        else if (t.view.endpoint() != null) t.r.endpoint = t.view.endpoint();
        Waiting founding = Founding.advance(t);
        KubeadmEdits.follow(t);
        // Nothing goes into a cluster that a successor might not know to exist.
        if (t.open() && t.pushed()) {
            Admitting.tokens(t);
            Csrs.judge(t);
            Tidying.nodes(t);
            Draining.nodes(t);
            Admitting.nextControlPlane(t);
            Readiness.applyComponents(t);
        }
        ClusterShowing.Clock clock = ClusterShowing.show(t, founding != null ? founding : Readiness.of(t));
        var state = new ClusterState(
                t.r.build(),
                t.view,
                t.pushed(),
                t.open(),
                t.turn,
                t.clean,
                t.drained,
                t.spared,
                t.obstacles,
                t.losses,
                Readiness.beforeAWipe(t),
                new ClusterState.Skew(
                        Versions.obstacle(cluster, t.seats, true), Versions.obstacle(cluster, t.seats, false)));
        return new ClusterDecision(state, pkiWork(t), t.chores, t.looks, clock.runs(), clock.due());
    }

    private static PkiWork pkiWork(ClusterTurn t) {
        ClusterFile.Pki pki = t.in.pki();
        if (pki == null) return t.own() && t.r.origin == null ? PkiWork.MAKE : PkiWork.NONE;
        // With a broken Fleet the recipients are not known.
        boolean known = t.in.desired().invalidHosts().isEmpty()
                || !t.in.desired().hosts().isEmpty();
        return known && !pki.recipients().equals(t.in.desired().policy().recipients())
                ? PkiWork.SEAL_AGAIN
                : PkiWork.NONE;
    }

    private static ClusterDecision undeclared(ClusterSituation in) {
        Problem problem = in.desired().invalidClusters().get(in.name());
        if (problem == null && in.pki() == null && in.record().origin() == null) {
            return new ClusterDecision(null, PkiWork.NONE, Map.of(), Map.of(), false, null);
        }
        ClusterDraft r = new ClusterDraft(in.record());
        r.stage = null;
        r.conditions = List.of();
        r.pendingCsrs = List.of();
        r.mayLose = List.of();
        r.phase = problem == null ? Phase.PAUSED : Phase.INVALID;
        r.reason = problem == null ? Reason.NOT_DECLARED : Reason.INVALID_DOCUMENT;
        r.message = problem == null
                ? "It is no longer in the repository, and is left as it is."
                : Text.plain(problem.toString());
        r.remedy =
                problem == null ? "Declare it again to manage it. Its record and its PKI are kept." : r.reason.remedy;
        var state = new ClusterState(
                r.build(),
                ClusterView.NONE,
                in.pushed(),
                false,
                null,
                Set.of(),
                Set.of(),
                Set.of(),
                Map.of(),
                Map.of(),
                null,
                ClusterState.Skew.NONE);
        return new ClusterDecision(state, PkiWork.NONE, Map.of(), Map.of(), false, null);
    }

    /** The address of each control-plane host on which kubeadm has been run, by its Node's name. */
    public static Map<String, String> controlPlane(
            String cluster, DesiredState desired, SortedMap<String, HostRecord> hosts) {
        Map<String, String> addresses = new TreeMap<>();
        for (Seat seat : Seat.of(cluster, desired, hosts)) {
            String address = seat.address();
            if (seat.controlPlane() && address != null && (seat.inside() || seat.at(Membership.Step.JOINING)))
                addresses.put(seat.node(), address);
        }
        return addresses;
    }

    /** The bootstrap token for a run, as kubeadm takes it. */
    public static String token(String run, UnaryOperator<String> tokenSecret) {
        return Seat.tokenId(run) + "." + tokenSecret.apply(run);
    }

    public static String digest(List<Cluster.Manifest> components) {
        return Inputs.digest(components.stream().map(Cluster.Manifest::json).toArray());
    }
}
