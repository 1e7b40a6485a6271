package ingot.decide.cluster.kubeadm;

import static ingot.decide.cluster.JoinStage.SILENCE;
import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.cluster.ExternalCluster;
import ingot.decide.cluster.JoinStage;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.failure.RetryRules;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership.Step;
import ingot.status.host.Target;
import ingot.status.report.NodeReport;
import java.util.List;

/**
 * Prepares a host to run kubeadm: it undoes the host's last try, checks that the host is fit, and waits for its turn to
 * join.
 */
final class JoinPreparation {
    private final JoinContext join;
    private final HostContext context;

    JoinPreparation(JoinContext join) {
        this.join = join;
        this.context = join.context;
    }

    Action prepare() {
        Finding wrongMethod = ExternalCluster.notForKubeadm(join.declared, join.cluster.view());
        if (wrongMethod != null) return join.block(wrongMethod);
        if (join.report == null) {
            if (!context.past(context.after(SILENCE)) && !context.past(join.deadline))
                return HostContext.by(context.after(SILENCE), new Action.Wait(join.deadline));
            if (join.membership.hasStaleInit()) return new KubeadmInitRun(join).giveUp(JoinStage.silent());
            return unfit(JoinStage.silent());
        }
        boolean exists = join.cluster.record().origin() != null;
        if (join.report.run() != null) return reset(join.report.run(), exists);
        Finding flaw = KubeadmPreflight.ofMachine(
                join.report, join.declared.controlPlane().version(), context.situation.wallClock());
        if (flaw != null) return unfit(flaw);
        Finding endpointFlaw = join.cluster.view().endpoint() == null
                ? null
                : KubeadmPreflight.ofEndpoint(join.report, join.cluster.view().endpoint(), exists);
        boolean needed = exists ? join.cluster.open() : join.membership.controlPlane();
        if (endpointFlaw != null && needed && endpointFlaw.reason() != Reason.WAITING_FOR_CLUSTER)
            return unfit(endpointFlaw);
        boolean fit = endpointFlaw == null && join.report.api() != NodeReport.Api.UNKNOWN;
        context.draft.membership = join.membership.at(fit ? Step.FIT : Step.PREPARING, null);
        // The name may be missing from DNS for every host, so the fault is shown but uses up no try yet.
        if (endpointFlaw != null && endpointFlaw.reason() == Reason.API_NAME_NOT_RESOLVED)
            return join.pause(endpointFlaw);
        if (!fit || !join.cluster.pushed()) return join.awaitCluster();
        List<Target> unwatched = join.cluster.losses().getOrDefault(context.situation.name(), List.of());
        if (!unwatched.isEmpty()) return awaitConfirmation(unwatched);
        if (context.draft.failure != null && context.draft.failure.reason() == Reason.CONFIRMATION_NEEDED)
            context.draft.failure = null;
        if (!exists) return join.cluster.foundedBy(join.install()) ? begin(Step.FOUNDING) : join.awaitCluster();
        if (!join.cluster.open()) return join.awaitCluster();
        if (!join.membership.claimed() && join.node() != null) return nameTaken();
        Finding skew = join.membership.controlPlane()
                ? join.cluster.skew().controlPlane()
                : join.cluster.skew().workers();
        if (skew != null) {
            Action wait = join.pause(skew);
            if (skew.reason() == Reason.CONTROL_PLANE_OLDER)
                context.draft.marks.add(HostRecord.Mark.AWAITS_CONTROL_PLANE);
            return wait;
        }
        boolean turn = join.membership.controlPlane()
                ? context.situation.name().equals(join.cluster.nextToJoin())
                : join.cluster.clean().contains(context.situation.name());
        return turn ? begin(Step.JOINING) : join.awaitCluster();
    }

    /**
     * Resets an earlier run of kubeadm. What that run left in the cluster is removed first, because a stopped member of
     * etcd still counts against the quorum.
     */
    private Action reset(String run, boolean exists) {
        context.draft.membership = join.membership.at(Step.PREPARING, join.membership.run());
        if (!join.membership.claimed()) return nameTaken();
        boolean ofInit = run.equals(join.membership.run());
        if (ofInit && context.past(join.deadline)) return new KubeadmInitRun(join).giveUp(join.kubeadmOverdue("reset"));
        if (exists && !ofInit && !mayOrderReset()) return join.awaitCluster();
        if (context.past(join.deadline)) return join.fail(join.kubeadmOverdue("reset"));
        join.show(new Finding(Reason.JOINING, "Undoing the host's last try."));
        return join.order(new CallReply.Reset(run), new Action.Wait(join.deadline));
    }

    /**
     * Whether the cluster has nothing left that a reset would stop. While kubeadm still runs, the order only ends it.
     * etcd is then asked anew, and the reset follows once a member that kubeadm added at the last moment is gone.
     */
    private boolean mayOrderReset() {
        boolean running = requireNonNull(join.report).outcome() == NodeReport.Outcome.RUNNING;
        return join.cluster.clean().contains(context.situation.name())
                || (running
                        && join.membership.controlPlane()
                        && join.cluster.view().etcdLacks(join.membership.node()));
    }

    private Action awaitConfirmation(List<Target> unwatched) {
        var why = new Finding(
                Reason.CONFIRMATION_NEEDED,
                "This host is next to run kubeadm. " + ConfirmationTargets.describe(unwatched));
        boolean confirmed =
                unwatched.stream().allMatch(target -> ConfirmationTargets.confirmed(context.draft.build(), target));
        if (!confirmed
                && (context.draft.failure == null
                        || !context.draft.failure.held().equals(unwatched)))
            RetryRules.hold(context, join.host, why, unwatched);
        Action wait = join.pause(why);
        context.draft.remedy =
                "Readmit that host, or switch it off. If ingot can't see its power, then run ingot confirm "
                        + join.host.name();
        return wait;
    }

    private Action nameTaken() {
        context.draft.membership = join.membership.at(Step.PREPARING, null);
        return join.block(JoinStage.nameTaken(join.membership.cluster(), join.membership.node()));
    }

    private Action unfit(Finding flaw) {
        context.draft.membership = join.membership.at(Step.PREPARING, null);
        // cloud-init does not try again, so after its failure there is nothing to wait for.
        if (context.past(join.deadline) || flaw.reason() == Reason.SET_UP_FAILED) return join.fail(flaw);
        // The clock's offset varies from report to report, so it is shown once. Otherwise each report would cause a
        // commit.
        if (flaw.reason() == Reason.SET_UP_UNFINISHED) join.show(new Finding(Reason.JOINING, flaw.message()));
        else if (flaw.reason() != Reason.CLOCK_OFF || !context.isShowing(Reason.CLOCK_OFF)) join.show(flaw);
        return HostContext.by(context.now.plus(SILENCE), new Action.Wait(join.deadline));
    }

    private Action begin(Step step) {
        // This install was cleared to go while it was in no cluster. Once it joins, that would read as having left
        // etcd.
        if (context.draft.departure != null
                && context.draft.departure.install().equals(join.install().id())) context.draft.departure = null;
        // The system takes orders, and a later try must not restart what is by then a member.
        context.draft.marks.remove(HostRecord.Mark.OWED_BOOT);
        context.draft.membership = join.membership.at(step, context.situation.newId());
        if (step == Step.JOINING && join.membership.controlPlane())
            context.draft.marks.add(HostRecord.Mark.JOIN_MAY_RUN);
        join.showRunning(step);
        return context.restart();
    }
}
