package ingot.decide.cluster.kubeadm;

import static ingot.decide.cluster.JoinStage.SILENCE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.cluster.JoinStage;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.failure.RetryRules;
import ingot.decide.power.PowerSwitching;
import ingot.decide.power.StopRules;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Membership.Step;
import ingot.status.report.NodeReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Runs the founder's {@code kubeadm init}, and undoes an init that has failed. */
final class KubeadmInitRun {
    private static final Duration LONGEST_RESET = Duration.ofMinutes(3);

    private final JoinContext join;
    private final HostContext context;

    KubeadmInitRun(JoinContext join) {
        this.join = join;
        this.context = join.context;
    }

    Action advance() {
        if (!join.cluster.foundedBy(join.install()))
            return giveUp(
                    new Finding(Reason.KUBEADM_FAILED, "Another host has taken over from this host's kubeadm init."));
        if (join.outcome() == NodeReport.Outcome.SUCCEEDED) return new NodeRegistration(join).begin();
        if (join.outcome() == NodeReport.Outcome.FAILED) return giveUp(join.kubeadmFailed("init"));
        if (context.past(join.deadline))
            return giveUp(join.report == null ? JoinStage.silent() : join.kubeadmOverdue("init"));
        join.showRunning(Step.FOUNDING);
        return join.idle() && join.cluster.pushed() && join.cluster.view().endpoint() != null
                ? join.order(join.runKubeadm(), new Action.Wait(join.deadline))
                : new Action.Wait(join.deadline);
    }

    Action giveUp(Finding why) {
        context.draft.membership = join.membership.undoing(new Finding(why.reason(), Text.plain(why.message())));
        join.show(why);
        return context.restart();
    }

    /**
     * Undoes an init that was given up. The init is known to be over only once the host has reset it or is off, and
     * only then is the failure counted.
     */
    Action undo() {
        Finding why = requireNonNullElse(
                join.membership.whyUndone(),
                new Finding(Reason.KUBEADM_FAILED, "The host's kubeadm init was given up."));
        Instant resetEnds =
                context.after(Durations.atMost(context.policy.timeouts().join().dividedBy(3), LONGEST_RESET));
        boolean off = context.past(resetEnds) && PowerSwitching.reached(context, Power.OFF);
        // The order to run the init may still have been on its way to the host when the init was given up.
        Instant orderArrived =
                context.after(Durations.atMost(context.policy.timeouts().join().dividedBy(4), SILENCE));
        if (!off && join.idle() && !context.past(orderArrived)) return new Action.Wait(orderArrived);
        if (off || join.idle()) {
            if (off) context.draft.power = Power.OFF;
            context.draft.membership = join.membership.at(Step.PREPARING, join.idle() ? null : join.membership.run());
            return join.fail(why);
        }
        if (!context.past(resetEnds)) {
            Action wait = new Action.Wait(resetEnds);
            return join.report == null
                    ? wait
                    : join.order(new CallReply.Reset(requireNonNull(join.report.run())), wait);
        }
        Action later = new Action.Wait(context.now.plus(SILENCE));
        return PowerSwitching.off(context, join.host, obstacle -> {
            if (obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE) return Action.Simple.SYNC;
            if (obstacle == StopRules.Obstacle.MAY_NOT_FORCE
                    && (context.draft.failure == null
                            || context.draft.failure.held().isEmpty())) {
                RetryRules.hold(
                        context,
                        join.host,
                        why,
                        List.of(ConfirmationTargets.forceOff(join.host, context.draft.build())));
                join.show(new Finding(
                        why.reason(),
                        why.message() + " "
                                + PowerSwitching.didNotShutDown(context).message()));
                context.draft.remedy =
                        "Switch the host off, or let ingot cut the power: ingot confirm " + join.host.name();
            }
            return later;
        });
    }
}
