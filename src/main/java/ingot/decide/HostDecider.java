package ingot.decide;

import ingot.decide.attempt.AttemptStart;
import ingot.decide.attempt.AttemptSteps;
import ingot.decide.attempt.MediaBoot;
import ingot.decide.attempt.RescueRules;
import ingot.decide.attempt.RootMirror;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcSetting;
import ingot.decide.bmc.PasswordRules;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.confirm.HostClearance;
import ingot.decide.disruption.DisruptionSync;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.failure.RetryRules;
import ingot.decide.firmware.FirmwareSync;
import ingot.decide.firmware.FlashSteps;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.power.BootOverrides;
import ingot.decide.power.PowerRules;
import ingot.decide.power.Reboots;
import ingot.decide.record.CallEvidence;
import ingot.decide.record.OwnActions;
import ingot.decide.record.RecordSync;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption;
import ingot.status.host.Flash;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.host.Target;

/**
 * Decides the next step for one host. The daemon, {@code ingot plan} and the simulation all call this class.
 *
 * <p>The class only gives the order in which the rules apply. The first rule that returns an action ends the decision,
 * so each rule may rely on those before it having found nothing to do.
 */
public final class HostDecider {
    private HostDecider() {}

    public static HostDecision next(HostSituation situation) {
        HostContext context = new HostContext(situation);
        // These two marks last for one decision. A rule that still has to wait sets its mark again.
        context.draft.marks.remove(Mark.ASKS_FOR_TURN);
        context.draft.marks.remove(Mark.ASKS_FOR_CLEARANCE);
        CallEvidence.take(context);
        MembershipRules.dismissReporter(context);
        // What a machine has done is recorded first, in a decision of its own, whatever its document says by now.
        if (context.deadline == HostDecision.Deadline.RESTARTS) return context.decided(Action.Simple.AGAIN);
        Host host = situation.desired().hosts().get(situation.name());
        return context.decided(
                host == null
                        ? UntouchedHosts.undeclared(context)
                        : BmcIdentity.beforeCommand(context, host, declared(context, host)));
    }

    private static Action declared(HostContext context, Host host) {
        // First note the document in the record, and stop at a host that is in conflict, excluded or paused.
        RecordSync.noteDocument(context, host);
        if (!context.situation.constraints().conflicts().isEmpty()) return UntouchedHosts.conflicting(context);
        RecordSync.followMachine(context, host);
        MembershipRules.followCluster(context);
        Action leftAlone = UntouchedHosts.excludedOrPaused(context, host);
        if (leftAlone != null) return leftAlone;
        RescueRules.noteDocument(context, host);

        // While firmware may be being written, nothing else touches the machine.
        Flash flash = context.draft.build().activeFlash();
        if (flash != null && flash.underWay()) {
            DisruptionSync.follow(context, host);
            return FlashSteps.watch(context, host, flash);
        }

        // Then drop what no longer applies: ingot's memory of its own actions, the host's turn out of service, its
        // clearance and its failure.
        OwnActions.dropOutdated(context, host);
        DisruptionSync.follow(context, host);
        if (HostClearance.follow(context, host) || RecordSync.dropOutdatedFailure(context, host))
            return context.restart();

        // An attempt that is under way runs to its end, or is called off, before anything else begins.
        Attempt attempt = context.draft.attempt;
        if (attempt != null && attempt.active()) return AttemptSteps.advance(context, host, attempt);
        AttemptSteps.dismissInstaller(context);
        return betweenAttempts(context, host);
    }

    private static Action betweenAttempts(HostContext context, Host host) {
        // Take in what the BMC has said. A rule with nothing else to do returns poll, which keeps watching the BMC.
        Action reading = BmcPolling.routine(context, host);
        Action poll = PasswordRules.whenIdle(
                context, BootOverrides.endLeftover(context, MediaBoot.ejectLeftover(context, reading)));
        for (BmcSetting setting : BmcSetting.ALL) {
            if (!setting.declared(host)) setting.forget(context);
        }
        if (RecordSync.followBmc(context, host)) return context.restart();
        if (PowerRules.callOffStop(context, host)
                || FirmwareSync.follow(context, host)
                || Reboots.follow(context, host)) return context.restart();
        PowerRules.endDrift(context, host);

        // Work out what the document asks for. No command goes to a machine that may be the wrong one, which is why
        // those cases return the bare reading and not poll.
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
        if (record.has(Mark.OWED_POWER) && record.bmcAnswers()) return PowerRules.undoStop(context, host, poll);
        if (retired) return UntouchedHosts.retired(context, poll);

        // Wait for the back-off after a failure, and then for a clearance if the step would disturb the machine.
        Action failed = RetryRules.await(context, host, poll);
        if (failed != null) return failed;
        Finding unmirrored = wipeReason == null && mustBoot ? RootMirror.flaw(context) : null;
        if (unmirrored != null) {
            context.show(Phase.BLOCKED, Stage.FIRST_BOOT, unmirrored);
            return poll;
        }
        if (ClearanceCheck.inUse(host, record)) OwnActions.forget(context);
        else if (wipeReason != null) OwnActions.expire(context);
        if (ClearanceCheck.blocks(
                host, context.draft.build(), context.situation.daemon().epoch()))
            return HostClearance.await(context, host, poll);

        // Take the cluster steps that need no attempt at an install or a boot.
        Action starting = DrainAndStop.startForCluster(context, host, poll);
        if (starting != null) return starting;
        Disruption.Purpose wanted = DrainAndStop.wanted(host, record);
        if (wanted == Disruption.Purpose.LEAVE) return DrainAndStop.leave(context, host, poll);
        if (mustJoin && !mustBoot) return AttemptStart.joinAgain(context, host);

        // Last, make sure of the BMC and its settings, and then start an attempt or keep the declared power.
        boolean starts = wipeReason != null || mustBoot || wanted == Disruption.Purpose.RESCUE;
        boolean needsBmc = starts
                || wanted == Disruption.Purpose.REBOOT
                || !record.has(Mark.WAS_READY)
                || !record.progress().atLeast(Milestone.BMC_REACHED);
        if (needsBmc && !record.bmcAnswers()) return BmcPolling.awaitAnswer(context, host, poll);
        for (BmcSetting setting : BmcSetting.ALL) {
            Action first = setting.next(context, host, poll);
            if (first != null) return first;
        }
        if (starts) return AttemptStart.start(context, host, wipeReason, poll);
        if (wanted == Disruption.Purpose.REBOOT) return Reboots.advance(context, host, poll);
        if (wanted == Disruption.Purpose.FLASH) return FlashSteps.prepare(context, host, poll);
        Action rescued = RescueRules.watch(context, poll);
        return rescued != null ? rescued : PowerRules.keepDeclared(context, host, poll);
    }
}
