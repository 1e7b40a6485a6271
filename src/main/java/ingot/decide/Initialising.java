package ingot.decide;

import static ingot.decide.JoinTurn.SILENCE;
import static java.util.Objects.requireNonNull;

import ingot.status.Finding;
import ingot.status.Membership.Step;
import ingot.status.NodeReport;
import ingot.status.Power;
import ingot.status.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The founder's {@code kubeadm init}, and its undoing. */
final class Initialising {
    private static final Duration LONGEST_RESET = Duration.ofMinutes(3);

    private final JoinTurn j;
    private final Turn t;

    Initialising(JoinTurn j) {
        this.j = j;
        this.t = j.t;
    }

    Action found() {
        if (!j.cluster.foundedBy(j.install()))
            return giveUp(new Finding(Reason.KUBEADM_FAILED, "Another host has taken over from its kubeadm init."));
        if (j.outcome() == NodeReport.Outcome.SUCCEEDED) return new Registering(j).begin();
        if (j.outcome() == NodeReport.Outcome.FAILED) return giveUp(j.kubeadmFailed("init"));
        if (t.past(j.deadline)) return giveUp(j.report == null ? JoinTurn.silent() : j.kubeadmOverdue("init"));
        j.showRunning(Step.FOUNDING);
        return j.idle() && j.cluster.pushed() && j.cluster.view().endpoint() != null
                ? j.order(Reply.Simple.RUN_KUBEADM, new Action.Wait(j.deadline))
                : new Action.Wait(j.deadline);
    }

    Action giveUp(Finding why) {
        t.r.membership = j.m.at(Step.UNDOING, j.m.run());
        j.show(why);
        return t.restart();
    }

    /** The init is known to be over once the host has reset it, or is off. The failure is counted only then. */
    Action undo() {
        boolean remembered = t.r.reason == Reason.KUBEADM_FAILED
                || t.r.reason == Reason.HOST_WENT_SILENT
                || t.r.reason == Reason.KUBELET_NOT_RUNNING;
        Finding why = remembered && t.r.reason != null
                ? new Finding(t.r.reason, t.r.message)
                : new Finding(Reason.KUBEADM_FAILED, "Its kubeadm init was given up.");
        Instant patience = t.after(Durations.atMost(t.policy.timeouts().join().dividedBy(3), LONGEST_RESET));
        boolean off = t.past(patience) && Switching.reached(t, Power.OFF);
        // The order may still have been on its way when the init was given up.
        Instant heard = t.after(Durations.atMost(t.policy.timeouts().join().dividedBy(4), SILENCE));
        if (!off && j.idle() && !t.past(heard)) return new Action.Wait(heard);
        if (off || j.idle()) {
            if (off) t.r.power = Power.OFF;
            t.r.membership = j.m.at(Step.PREPARING, j.idle() ? null : j.m.run());
            return j.fail(why);
        }
        if (!t.past(patience)) {
            Action wait = new Action.Wait(patience);
            return j.report == null ? wait : j.order(new Reply.Reset(requireNonNull(j.report.run())), wait);
        }
        Action later = new Action.Wait(t.now.plus(SILENCE));
        return Switching.off(t, j.host, obstacle -> {
            if (obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE) return Action.Simple.SYNC;
            if (obstacle == StopRules.Obstacle.MAY_NOT_FORCE
                    && (t.r.failure == null || t.r.failure.held().isEmpty())) {
                Failures.hold(t, j.host, why, List.of(Targets.forceOff(j.host, t.r.build())));
                j.show(new Finding(
                        why.reason(),
                        why.message() + " " + Switching.didNotShutDown(t).message()));
                t.r.remedy = "Switch it off, or let ingot cut the power: ingot confirm " + j.host.name();
            }
            return later;
        });
    }
}
