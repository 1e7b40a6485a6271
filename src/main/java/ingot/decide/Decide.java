package ingot.decide;

import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.Departure;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Target;

/** The next step for one host. The daemon, {@code ingot plan} and the simulation all call this. */
public final class Decide {
    private Decide() {}

    public static Decision next(Situation situation) {
        Turn t = new Turn(situation);
        t.r.marks.remove(Mark.ASKS_FOR_TURN);
        t.r.marks.remove(Mark.ASKS_FOR_CLEARANCE);
        Evidence.take(t);
        Belonging.dismissReporter(t);
        // What a machine has done is recorded first and by itself, whatever its document says by now.
        if (t.deadline == Decision.Deadline.RESTARTS) return t.decided(Action.Simple.AGAIN);
        Host host = situation.desired().hosts().get(situation.name());
        return t.decided(host == null ? HandsOff.undeclared(t) : BmcIdentity.beforeCommand(t, host, declared(t, host)));
    }

    private static Action declared(Turn t, Host host) {
        Upkeep.noteDocument(t, host);
        if (!t.in.standing().conflicts().isEmpty()) return HandsOff.conflicting(t);
        Upkeep.followMachine(t, host);
        Belonging.followCluster(t);
        Action leftAlone = HandsOff.excludedOrPaused(t, host);
        if (leftAlone != null) return leftAlone;
        OwnWork.upkeep(t, host);
        Departing.upkeep(t, host);
        if (Clearances.follow(t, host) || Upkeep.dropOutdatedFailure(t, host)) return t.restart();
        Attempt attempt = t.r.attempt;
        if (attempt != null && attempt.active()) return Attempts.advance(t, host, attempt);
        Attempts.dismissInstaller(t);
        return betweenAttempts(t, host);
    }

    private static Action betweenAttempts(Turn t, Host host) {
        Action reading = BmcWatch.routine(t, host);
        Action poll = MediaBoot.ejectLeftover(t, reading);
        if (!BiosRules.apply(host)) BiosRules.forget(t);
        if (Upkeep.followBmc(t, host)) return t.restart();
        if (PowerRules.callOffStop(t, host)) return t.restart();
        PowerRules.upkeep(t, host);
        HostRecord record = t.r.build();
        Grounds grounds = Grounds.of(host, record);
        boolean mustJoin = grounds == null && Grounds.awaitsJoin(host, record);
        boolean mustBoot = Grounds.awaitsBoot(host, record) || (mustJoin && Belonging.needsBoot(t));
        if (grounds == null && Identity.hardwareChanged(host, record))
            return HandsOff.changedHardware(t, host, reading);
        boolean retired = grounds == null
                && record.install() == null
                && (host.state() == Host.State.RETIRED || record.has(Mark.RETIRED));
        Target otherMachine = BmcIdentity.contradiction(host, record);
        if (otherMachine != null)
            return retired ? HandsOff.retired(t, reading) : Clearances.awaitAcceptance(t, host, otherMachine, reading);
        if (record.has(Mark.OWED_POWER) && record.bmcAnswers()) return PowerRules.giveBack(t, host, poll);
        if (retired) return HandsOff.retired(t, poll);

        Action failed = Failures.await(t, host, poll);
        if (failed != null) return failed;
        if (Gate.inUse(host, record)) OwnWork.forget(t);
        else if (grounds != null) OwnWork.expire(t);
        if (Gate.holds(host, t.r.build(), t.in.services().epoch())) return Clearances.await(t, host, poll);
        if (Departing.clusterNeedsItOn(t, host)) return PowerRules.keep(t, host, poll);
        if (Departing.wish(host, record) == Departure.Purpose.LEAVE) return Departing.leave(t, host, poll);
        if (mustJoin && !mustBoot) return Starting.joinAgain(t, host);
        boolean needsBmc = grounds != null
                || mustBoot
                || !record.has(Mark.WAS_READY)
                || !record.progress().atLeast(Milestone.BMC_REACHED);
        if (needsBmc && !record.bmcAnswers()) return BmcWatch.awaitAnswer(t, host, poll);
        Action bios = BiosRules.tend(t, host, poll);
        if (bios != null) return bios;
        if (grounds != null || mustBoot) return Starting.start(t, host, grounds, poll);
        return PowerRules.keep(t, host, poll);
    }
}
