package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.JoinStage;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership.Step;
import ingot.status.report.NodeReport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the join stage of one host. It contains the rules for {@code kubeadm join}, and hands the other steps to their
 * own classes.
 */
final class KubeadmJoin {
    private final JoinContext join;
    private final HostContext context;

    KubeadmJoin(JoinContext join) {
        this.join = join;
        this.context = join.context;
    }

    Action next() {
        boolean founded = join.cluster.record().origin() != null && join.cluster.foundedBy(join.install());
        if (founded && (join.membership.step() == Step.FOUNDING || join.membership.step() == Step.UNDOING))
            return new NodeRegistration(join).begin();
        return switch (join.membership.step()) {
            case PREPARING, FIT -> new JoinPreparation(join).prepare();
            case FOUNDING -> new KubeadmInitRun(join).advance();
            case UNDOING -> new KubeadmInitRun(join).undo();
            case JOINING -> join();
            case REGISTERED -> new NodeRegistration(join).awaitReady();
            case JOINED, LEFT -> throw new IllegalStateException("it has joined");
        };
    }

    private Action join() {
        Finding obstacle = join.cluster.obstacles().get(context.situation.name());
        if (join.outcome() == NodeReport.Outcome.SUCCEEDED) return new NodeRegistration(join).begin();
        if (join.outcome() == NodeReport.Outcome.FAILED)
            return join.giveUpJoin(diagnose(obstacle, join.kubeadmFailed("join")));
        if (join.report != null
                && join.report.run() != null
                && !join.report.run().equals(join.membership.run()))
            return join.giveUpJoin(
                    new Finding(Reason.KUBEADM_FAILED, "An earlier run of kubeadm was still on the host."));
        if (join.idle() && lostTurn()) {
            context.draft.membership = join.membership.at(Step.PREPARING, null);
            return context.restart();
        }
        if (!join.cluster.open()) return join.awaitApi();
        if (obstacle != null && obstacle.reason() == Reason.CLUSTER_REFUSED) return join.pause(obstacle);
        // The host gets neither its token nor its order while Git is unreachable, so that time is not held against it.
        Finding git = context.situation.daemon().git();
        if (git != null && join.outcome() == NodeReport.Outcome.NONE) return join.pause(git);
        if (context.past(join.deadline)) {
            // A silent worker with a Ready Node may be running pods by now, with only its last report missing. A host
            // that still reports is judged by its report.
            ClusterView.Node node = join.node();
            if (join.report == null && node != null && node.ready() && !join.membership.controlPlane())
                return new NodeRegistration(join).begin();
            return join.giveUpJoin(diagnose(
                    obstacle,
                    join.report == null
                            ? JoinStage.silent()
                            : node == null ? join.neverRegistered() : join.kubeadmOverdue("join")));
        }
        if (obstacle != null) join.show(obstacle);
        else join.showRunning(Step.JOINING);
        boolean hasToken =
                join.cluster.view().tokens().containsKey(ClusterHost.tokenId(requireNonNull(join.membership.run())));
        Action wait = new Action.Wait(join.deadline);
        return join.idle() && hasToken ? join.order(join.runKubeadm(), wait) : wait;
    }

    /**
     * Whether a control-plane host must wait for a new turn. Its turn ended when ingot saw that kubeadm was not running,
     * as after a power cut, and nothing keeps the next host from joining beside it any more.
     */
    private boolean lostTurn() {
        return join.membership.controlPlane() && !context.draft.marks.contains(HostRecord.Mark.JOIN_MAY_RUN);
    }

    /**
     * Returns the earliest cause that is known for a failed join: in the machine, on its way to the endpoint, or in the
     * cluster.
     */
    private Finding diagnose(@Nullable Finding obstacle, Finding otherwise) {
        Finding flaw = join.report == null
                ? null
                : KubeadmPreflight.ofMachine(
                        join.report, join.declared.controlPlane().version(), context.situation.wallClock());
        if (flaw == null && join.report != null && join.cluster.open() && join.report.api() != NodeReport.Api.UNKNOWN)
            flaw = KubeadmPreflight.ofEndpoint(join.report, join.cluster.view().endpoint(), true);
        if (flaw != null) return flaw;
        if (obstacle != null) return obstacle;
        // The cluster's outage is not this host's fault.
        return join.cluster.open()
                ? otherwise
                : new Finding(
                        Reason.API_UNREACHABLE,
                        "The cluster was unreachable during the host's join. " + otherwise.message());
    }
}
