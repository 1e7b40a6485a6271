package ingot.decide;

import ingot.decide.attempt.AttemptStart;
import ingot.decide.attempt.AttemptSteps;
import ingot.decide.attempt.MediaBoot;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcSetting;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.confirm.ConfirmationGate;
import ingot.decide.confirm.HostClearance;
import ingot.decide.disruption.DisruptionSync;
import ingot.decide.disruption.HostDisruption;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.power.PowerRules;
import ingot.decide.record.CallEvidence;
import ingot.decide.record.OwnActions;
import ingot.decide.record.RecordSync;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Target;

/** The next step for one host. The daemon, {@code ingot plan} and the simulation all call this. */
public final class HostDecider {
    private HostDecider() {}

    public static HostDecision next(HostSituation situation) {
        HostContext context = new HostContext(situation);
        context.draft.marks.remove(Mark.ASKS_FOR_TURN);
        context.draft.marks.remove(Mark.ASKS_FOR_CLEARANCE);
        CallEvidence.take(context);
        MembershipRules.dismissReporter(context);
        // What a machine has done is recorded first and by itself, whatever its document says by now.
        if (context.deadline == HostDecision.Deadline.RESTARTS) return context.decided(Action.Simple.AGAIN);
        Host host = situation.desired().hosts().get(situation.name());
        return context.decided(
                host == null
                        ? UntouchedHosts.undeclared(context)
                        : BmcIdentity.beforeCommand(context, host, declared(context, host)));
    }

    private static Action declared(HostContext context, Host host) {
        RecordSync.noteDocument(context, host);
        if (!context.situation.constraints().conflicts().isEmpty()) return UntouchedHosts.conflicting(context);
        RecordSync.followMachine(context, host);
        MembershipRules.followCluster(context);
        Action leftAlone = UntouchedHosts.excludedOrPaused(context, host);
        if (leftAlone != null) return leftAlone;
        OwnActions.dropOutdated(context, host);
        DisruptionSync.follow(context, host);
        if (HostClearance.follow(context, host) || RecordSync.dropOutdatedFailure(context, host))
            return context.restart();
        Attempt attempt = context.draft.attempt;
        if (attempt != null && attempt.active()) return AttemptSteps.advance(context, host, attempt);
        AttemptSteps.dismissInstaller(context);
        return betweenAttempts(context, host);
    }

    private static Action betweenAttempts(HostContext context, Host host) {
        Action reading = BmcPolling.routine(context, host);
        Action poll = MediaBoot.ejectLeftover(context, reading);
        for (BmcSetting setting : BmcSetting.ALL) {
            if (!setting.declared(host)) setting.forget(context);
        }
        if (RecordSync.followBmc(context, host)) return context.restart();
        if (PowerRules.callOffStop(context, host)) return context.restart();
        PowerRules.endDrift(context, host);
        HostRecord record = context.draft.build();
        WipeReason wipeReason = WipeReason.of(host, record);
        boolean mustJoin = wipeReason == null && WipeReason.awaitsJoin(host, record);
        boolean mustBoot = WipeReason.awaitsBoot(host, record) || (mustJoin && MembershipRules.needsBoot(context));
        if (wipeReason == null && MachineIdentity.hardwareChanged(host, record))
            return UntouchedHosts.changedHardware(context, host, reading);
        boolean retired = wipeReason == null
                && record.install() == null
                && (host.state() == Host.State.RETIRED || record.has(Mark.RETIRED));
        Target otherMachine = BmcIdentity.contradiction(host, record);
        if (otherMachine != null)
            return retired
                    ? UntouchedHosts.retired(context, reading)
                    : HostClearance.awaitAcceptance(context, host, otherMachine, reading);
        if (record.has(Mark.OWED_POWER) && record.bmcAnswers()) return PowerRules.giveBack(context, host, poll);
        if (retired) return UntouchedHosts.retired(context, poll);

        Action failed = RetryRules.await(context, host, poll);
        if (failed != null) return failed;
        if (ConfirmationGate.inUse(host, record)) OwnActions.forget(context);
        else if (wipeReason != null) OwnActions.expire(context);
        if (ConfirmationGate.blocks(
                host, context.draft.build(), context.situation.daemon().epoch()))
            return HostClearance.await(context, host, poll);
        if (HostDisruption.clusterNeedsItOn(context, host)) return PowerRules.keepDeclared(context, host, poll);
        if (HostDisruption.wanted(host, record) == Disruption.Purpose.LEAVE)
            return HostDisruption.leave(context, host, poll);
        if (mustJoin && !mustBoot) return AttemptStart.joinAgain(context, host);
        boolean needsBmc = wipeReason != null
                || mustBoot
                || !record.has(Mark.WAS_READY)
                || !record.progress().atLeast(Milestone.BMC_REACHED);
        if (needsBmc && !record.bmcAnswers()) return BmcPolling.awaitAnswer(context, host, poll);
        for (BmcSetting setting : BmcSetting.ALL) {
            Action first = setting.next(context, host, poll);
            if (first != null) return first;
        }
        if (wipeReason != null || mustBoot) return AttemptStart.start(context, host, wipeReason, poll);
        return PowerRules.keepDeclared(context, host, poll);
    }
}
