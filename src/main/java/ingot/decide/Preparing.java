package ingot.decide;

import static ingot.decide.JoinTurn.SILENCE;

import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership.Step;
import ingot.status.NodeReport;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Target;
import java.util.List;

/** Until a host may run kubeadm: what its last try left is undone, it is found fit, and its turn comes. */
final class Preparing {
    private final JoinTurn j;
    private final Turn t;

    Preparing(JoinTurn j) {
        this.j = j;
        this.t = j.t;
    }

    Action prepare() {
        if (j.report == null) {
            if (!t.past(t.after(SILENCE)) && !t.past(j.deadline))
                return Turn.by(t.after(SILENCE), new Action.Wait(j.deadline));
            if (j.m.holdsStaleInit()) return new Initialising(j).giveUp(JoinTurn.silent());
            return unfit(JoinTurn.silent());
        }
        boolean exists = j.cluster.record().origin() != null;
        if (j.report.run() != null) return reset(j.report.run(), exists);
        Finding flaw = Fitness.ofMachine(j.report, j.declared.kubeadm(), t.in.wallClock());
        if (flaw != null) return unfit(flaw);
        Finding way = j.cluster.view().endpoint() == null
                ? null
                : Fitness.ofEndpoint(j.report, j.cluster.view().endpoint(), exists);
        boolean needed = exists ? j.cluster.open() : j.m.controlPlane();
        if (way != null && needed && way.reason() != Reason.WAITING_FOR_CLUSTER) return unfit(way);
        boolean fit = way == null && j.report.api() != NodeReport.Api.UNKNOWN;
        t.r.membership = j.m.at(fit ? Step.FIT : Step.PREPARING, null);
        // The name may be missing from DNS for everyone, so it is shown and uses up no try yet.
        if (way != null && way.reason() == Reason.API_NAME_NOT_RESOLVED) return j.pause(way);
        if (!fit || !j.cluster.pushed()) return j.awaitCluster();
        List<Target> unwatched = j.cluster.losses().getOrDefault(t.in.name(), List.of());
        if (!unwatched.isEmpty()) return awaitConfirmation(unwatched);
        if (t.r.failure != null && t.r.failure.reason() == Reason.CONFIRMATION_NEEDED) t.r.failure = null;
        if (!exists) return j.cluster.foundedBy(j.install()) ? begin(Step.FOUNDING) : j.awaitCluster();
        if (!j.cluster.open()) return j.awaitCluster();
        if (!j.m.claimed() && j.node() != null) return nameTaken();
        Finding skew = j.m.controlPlane()
                ? j.cluster.skew().controlPlane()
                : j.cluster.skew().workers();
        if (skew != null) return j.pause(skew);
        boolean turn = j.m.controlPlane()
                ? t.in.name().equals(j.cluster.turn())
                : j.cluster.clean().contains(t.in.name());
        return turn ? begin(Step.JOINING) : j.awaitCluster();
    }

    /** What a failed try left goes out of the cluster first: a member of etcd that is stopped still counts against the quorum. */
    private Action reset(String run, boolean exists) {
        t.r.membership = j.m.at(Step.PREPARING, j.m.run());
        if (!j.m.claimed()) return nameTaken();
        boolean ofInit = run.equals(j.m.run());
        if (ofInit && t.past(j.deadline)) return new Initialising(j).giveUp(j.kubeadmOverdue("reset"));
        if (exists && !ofInit && !j.cluster.clean().contains(t.in.name())) return j.awaitCluster();
        if (t.past(j.deadline)) return j.fail(j.kubeadmOverdue("reset"));
        j.show(new Finding(Reason.JOINING, "Undoing its last try."));
        return j.order(new Reply.Reset(run), new Action.Wait(j.deadline));
    }

    private Action awaitConfirmation(List<Target> unwatched) {
        var why = new Finding(Reason.CONFIRMATION_NEEDED, "It is next to run kubeadm. " + Targets.describe(unwatched));
        boolean confirmed = unwatched.stream().allMatch(target -> Targets.confirmed(t.r.build(), target));
        if (!confirmed && (t.r.failure == null || !t.r.failure.held().equals(unwatched)))
            Failures.hold(t, j.host, why, unwatched);
        Action wait = j.pause(why);
        t.r.remedy = "Readmit that host, or switch it off. If ingot can't see its power, then run ingot confirm "
                + j.host.name();
        return wait;
    }

    private Action nameTaken() {
        t.r.membership = j.m.at(Step.PREPARING, null);
        t.show(
                Phase.BLOCKED,
                Stage.JOIN,
                Reason.NODE_NAME_TAKEN,
                "The cluster %s has a Node named %s that ingot did not bring in. Both are left as they are."
                        .formatted(j.m.cluster(), j.m.node()));
        return t.suspend(Action.Simple.REST);
    }

    private Action unfit(Finding flaw) {
        t.r.membership = j.m.at(Step.PREPARING, null);
        // cloud-init does not try again, so there is nothing to wait for.
        if (t.past(j.deadline) || flaw.reason() == Reason.SET_UP_FAILED) return j.fail(flaw);
        // The clock's reading wavers, and would make a commit each time.
        if (flaw.reason() == Reason.SET_UP_UNFINISHED) j.show(new Finding(Reason.JOINING, flaw.message()));
        else if (flaw.reason() != Reason.CLOCK_OFF || t.r.reason != Reason.CLOCK_OFF) j.show(flaw);
        return Turn.by(t.now.plus(SILENCE), new Action.Wait(j.deadline));
    }

    private Action begin(Step step) {
        t.r.membership = j.m.at(step, t.in.newId());
        if (step == Step.JOINING && j.m.controlPlane()) t.r.marks.add(HostRecord.Mark.JOIN_MAY_RUN);
        j.showRunning(step);
        return t.restart();
    }
}
