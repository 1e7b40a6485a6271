package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.Membership.Step;
import ingot.status.NodeReport;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Stage;
import org.jspecify.annotations.Nullable;

/** The join stage of one host. It hands each step to its rules, and has those of {@code kubeadm join}. */
final class Joining {
    private final JoinTurn j;
    private final Turn t;

    private Joining(JoinTurn j) {
        this.j = j;
        this.t = j.t;
    }

    static Action advance(Turn t, Host host, Attempt attempt) {
        ClusterState cluster =
                t.in.standing().clusters().get(requireNonNull(t.r.membership).cluster());
        if (t.r.phase != Phase.PROVISIONING || t.r.stage != Stage.JOIN)
            t.show(Phase.PROVISIONING, Stage.JOIN, Reason.JOINING, "It has booted, and is being checked.");
        if (cluster == null) return t.suspend(Action.Simple.REST);
        if (cluster.view().endpoint() != null && t.callFrom(attempt) instanceof Call.Node)
            t.reply = new Reply.Probe(cluster.view().endpoint());
        return new Joining(new JoinTurn(t, host, attempt, cluster)).next();
    }

    private Action next() {
        boolean founded = j.cluster.record().origin() != null && j.cluster.foundedBy(j.install());
        if (founded && (j.m.step() == Step.FOUNDING || j.m.step() == Step.UNDOING)) return new Registering(j).begin();
        return switch (j.m.step()) {
            case PREPARING, FIT -> new Preparing(j).prepare();
            case FOUNDING -> new Initialising(j).found();
            case UNDOING -> new Initialising(j).undo();
            case JOINING -> join();
            case REGISTERED -> new Registering(j).awaitReady();
            case JOINED, LEFT -> throw new IllegalStateException("it has joined");
        };
    }

    private Action join() {
        Finding obstacle = j.cluster.obstacles().get(t.in.name());
        if (j.outcome() == NodeReport.Outcome.SUCCEEDED) return new Registering(j).begin();
        if (j.outcome() == NodeReport.Outcome.FAILED) return j.giveUpJoin(diagnose(obstacle, j.kubeadmFailed("join")));
        if (j.report != null && j.report.run() != null && !j.report.run().equals(j.m.run()))
            return j.giveUpJoin(new Finding(Reason.KUBEADM_FAILED, "An earlier run of kubeadm was still on it."));
        if (!j.cluster.open()) return j.awaitApi();
        if (obstacle != null && obstacle.reason() == Reason.CLUSTER_REFUSED) return j.pause(obstacle);
        if (t.past(j.deadline)) {
            // It may be running pods by now, and only its last report be missing. One that still reports knows better.
            ClusterView.Node node = j.node();
            if (j.report == null && node != null && node.ready() && !j.m.controlPlane())
                return new Registering(j).begin();
            return j.giveUpJoin(diagnose(
                    obstacle,
                    j.report == null
                            ? JoinTurn.silent()
                            : node == null ? j.neverRegistered() : j.kubeadmOverdue("join")));
        }
        if (obstacle != null) j.show(obstacle);
        else j.showRunning(Step.JOINING);
        boolean hasToken = j.cluster.view().tokens().containsKey(Seat.tokenId(requireNonNull(j.m.run())));
        Action wait = new Action.Wait(j.deadline);
        return j.idle() && hasToken ? j.order(Reply.Simple.RUN_KUBEADM, wait) : wait;
    }

    /** The earliest link of the chain that is known to be broken. */
    private Finding diagnose(@Nullable Finding obstacle, Finding otherwise) {
        Finding flaw = j.report == null ? null : Fitness.ofMachine(j.report, j.declared.kubeadm(), t.in.wallClock());
        if (flaw == null && j.report != null && j.cluster.open() && j.report.api() != NodeReport.Api.UNKNOWN)
            flaw = Fitness.ofEndpoint(j.report, j.cluster.view().endpoint(), true);
        if (flaw != null) return flaw;
        if (obstacle != null) return obstacle;
        // The cluster's outage is not this host's fault.
        return j.cluster.open()
                ? otherwise
                : new Finding(Reason.API_UNREACHABLE, "The cluster was away during its join. " + otherwise.message());
    }
}
