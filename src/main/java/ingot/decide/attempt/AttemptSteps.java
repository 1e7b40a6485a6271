package ingot.decide.attempt;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Action.Request;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.HostDecision;
import ingot.decide.HostSituation;
import ingot.decide.Observed;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.ClusterKinds;
import ingot.decide.cluster.JoinStage;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.disruption.DisruptionSync;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.failure.RetryRules;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.power.BootOverrides;
import ingot.decide.power.PowerSwitching;
import ingot.decide.power.Reboots;
import ingot.decide.power.StopRules;
import ingot.decide.record.OwnActions;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.Attempt.Step;
import ingot.status.host.Failure;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.MachineId;
import ingot.status.host.Membership;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * Moves an attempt from step to step. An attempt only moves forward: to the next step on evidence, or to its end when a
 * deadline passes.
 */
public final class AttemptSteps {
    private AttemptSteps() {}

    public static Action advance(HostContext context, Host host, Attempt attempt) {
        // A write that may be under way is never cut short, which would leave neither the old system nor the new one.
        if (attempt.permit() == null && !stillWanted(context, host, attempt)) {
            callOff(context);
            return context.restart();
        }
        if (attempt.step().compareTo(Step.POWER_ON) <= 0 && BmcIdentity.hasChanged(context, host)) {
            callOff(context);
            context.draft.marks.removeAll(List.of(Mark.OWED_POWER, Mark.POWERED_BY_INGOT));
            return context.restart();
        }
        if (attempt.step() != Step.JOIN) AttemptJob.of(attempt).show(context, attempt);
        Call call = context.callFrom(attempt);
        // Nothing has been done to the machine yet, so it need not take up an install slot while Git is unreachable.
        if (context.situation.daemon().git() != null
                && !context.situation.observed().pushed()
                && context.situation.observed().boot().whole()
                && !attempt.awaitsEject()
                && attempt.step().compareTo(Step.POWER_ON) <= 0) {
            // The next try follows a join that a power cut interrupted, and may find that it has succeeded.
            Membership membership = context.draft.membership;
            Action again = callOffUntouched(context);
            context.draft.membership = membership;
            return again;
        }
        boolean booting = attempt.step() == Step.POWER_ON || attempt.step() == Step.NETWORK_BOOT;
        if (booting && attempt.runsInstaller() && call instanceof Call.Report) {
            return moveTo(context, attempt, Step.INSTALL, Milestone.INSTALLER_CALLED);
        }
        return switch (attempt.step()) {
            case POWER_OFF -> {
                // Tell the installer to switch the machine off, so that the BMC need not cut the power.
                if (attempt.awaitsEject()) dismissInstaller(context);
                // While ingot can't follow that, someone may start the new system.
                if (attempt.awaitsEject()
                        && (context.bmc.faults() > 0
                                || context.situation.daemon().git() != null))
                    context.draft.marks.add(Mark.START_UNWATCHED);
                yield powerOff(context, host, attempt);
            }
            case POWER_ON -> powerOn(context, host, attempt);
            case NETWORK_BOOT ->
                awaitEvidence(
                        context, host, attempt, context.policy.timeouts().networkBoot(), Milestone.INSTALLER_CALLED);
            case INSTALL -> {
                if (context.draft.build().burningIn()) yield BurnInStage.advance(context, host, attempt, call);
                Action first = attempt.permit() == null ? BootOverrides.endBeforeOrder(context, host) : null;
                yield first != null ? first : AttemptJob.of(attempt).atInstaller(context, host, attempt, call);
            }
            case FIRST_BOOT -> {
                dismissInstaller(context);
                Finding unmirrored = RootMirror.flaw(context);
                if (unmirrored != null)
                    yield RetryRules.failAttempt(context, host, attempt, unmirrored, Milestone.BOOTED);
                // The installer has not received its answer yet, so the new system has had no time to boot.
                if (call instanceof Call.Written) context.deadline = HostDecision.Deadline.RESTARTS;
                yield awaitEvidence(
                        context, host, attempt, context.policy.timeouts().firstBoot(), Milestone.BOOTED);
            }
            case JOIN -> JoinStage.advance(context, host, attempt);
            case ENDED -> throw new IllegalStateException("the attempt has ended");
        };
    }

    public static boolean stillWanted(HostContext context, Host host, Attempt attempt) {
        HostRecord record = context.draft.build();
        MachineId declared = MachineIdentity.idOf(host, record.hardware());
        if (!declared.bmc().equals(attempt.machine().bmc())
                || !Objects.equals(declared.bootMac(), attempt.machine().bootMac())) return false;
        return AttemptJob.of(attempt).stillWanted(host, record, attempt);
    }

    /**
     * Ends an attempt that has no permit, or whose installer is still waiting for its order, and dismisses the
     * installer.
     */
    public static void callOff(HostContext context) {
        Attempt attempt = context.draft.attempt;
        if (attempt != null && attempt.active() && attempt.permit() == null) {
            context.draft.attempt = attempt.at(Step.ENDED);
            OwnActions.attemptEnds(context, attempt);
            BurnInStage.end(context.draft);
            // A join that ingot no longer follows would leave its member in etcd, and block every other join.
            if (context.draft.membership != null && context.draft.membership.step() == Membership.Step.JOINING)
                context.draft.membership = context.draft.membership.at(Membership.Step.PREPARING, null);
            if (attempt.wasRunning()) {
                if (attempt.step() == Step.POWER_OFF || attempt.step() == Step.POWER_ON)
                    context.draft.marks.add(Mark.OWED_POWER);
            }
            if (context.draft.install != null && context.draft.partial == null)
                context.draft.reach(context.draft.install.awaitsBoot() ? Milestone.WRITTEN : Milestone.BOOTED);
        }
        if (attempt != null
                && attempt.active()
                && attempt.permit() != null
                && context.callFrom(attempt) instanceof Call.Report report) {
            WritePermit.withdraw(context, attempt, report);
        }
        dismissInstaller(context);
    }

    /** Calls off an attempt that has sent no command, and so need not switch the machine back on. */
    private static Action callOffUntouched(HostContext context) {
        boolean owed = context.draft.marks.contains(Mark.OWED_POWER);
        callOff(context);
        if (!owed) context.draft.marks.remove(Mark.OWED_POWER);
        return context.restart();
    }

    /** Answers an installer that has nothing more to do. */
    public static void dismissInstaller(HostContext context) {
        Attempt attempt = context.draft.attempt;
        HostSituation.Incoming incoming = context.situation.call();
        // An installer that has found an earlier try's write calls under another id than that of the first boot.
        boolean foundTheInstall = attempt != null
                && !attempt.runsInstaller()
                && incoming != null
                && incoming.call() instanceof Call.Report;
        Call call = foundTheInstall ? requireNonNull(incoming).call() : context.callFrom(attempt);
        if (attempt == null
                || call == null
                || call instanceof Call.Booted
                || call instanceof Call.Node
                || call instanceof Call.Working
                || call instanceof Call.Burning
                || call instanceof Call.Rescuing) return;
        if (!attempt.active() || !attempt.runsInstaller()) context.reply = lastOrder(context.draft, attempt);
    }

    /**
     * Returns an installer's final order, which leaves the machine as it was found: running if it has a complete
     * system, and otherwise off.
     */
    public static CallReply.Simple lastOrder(HostDraft draft, Attempt attempt) {
        // The caller may be someone else's machine, which should go back to whatever it was running.
        if (draft.failure != null && draft.failure.reason() == Reason.IDENTITY_MISMATCH) return CallReply.Simple.REBOOT;
        if (draft.marks.contains(Mark.POWERED_BY_INGOT)) return CallReply.Simple.POWER_OFF;
        // ingot can't tell whether its order to start the rescue system arrived, and waits to see the machine off.
        if (draft.marks.contains(Mark.IN_MEMORY) && draft.rescue == null) return CallReply.Simple.POWER_OFF;
        // The ISO is ejected with the power off, before the new system first boots.
        if (attempt.awaitsEject()) return CallReply.Simple.POWER_OFF;
        boolean damaged =
                draft.partial != null && !(attempt.wasRunning() && draft.marks.contains(Mark.WRITE_UNWATCHED));
        boolean whole =
                !damaged && !draft.marks.contains(Mark.RETIRED) && (attempt.wasRunning() || draft.install != null);
        return whole ? CallReply.Simple.REBOOT : CallReply.Simple.POWER_OFF;
    }

    private static Action powerOff(HostContext context, Host host, Attempt attempt) {
        if (!context.situation.observed().pushed()) return awaitGit(context);
        if (PowerSwitching.reached(context, Power.OFF)) {
            context.draft.power = Power.OFF;
            PowerSwitching.wentOff(context);
            Reboots.wentOff(context, host);
            context.draft.attempt = attempt.at(Step.POWER_ON);
            return context.restart();
        }
        if (PowerSwitching.failed(context, host))
            return switching(context, host, attempt, Power.OFF, Action.Simple.REST);
        if (PowerSwitching.reached(context, Power.ON)) context.draft.power = Power.ON;
        return HostContext.by(
                PowerSwitching.deadline(context),
                PowerSwitching.off(context, host, obstacle -> mayNotStop(context, host, attempt, obstacle)));
    }

    /**
     * Handles a stop that {@link StopRules} refused. Unless a fetch can remove the obstacle, this ends the attempt, and
     * the rules between attempts then show what the host waits for.
     */
    private static Action mayNotStop(HostContext context, Host host, Attempt attempt, StopRules.Obstacle obstacle) {
        if (obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE) return awaitGit(context);
        if (obstacle == StopRules.Obstacle.MAY_NOT_FORCE) {
            Finding why = PowerSwitching.didNotShutDown(context);
            Failure first = context.draft.failure;
            // A system that never came up ignores the shutdown too. Keep its first fault, which is the one to fix.
            boolean secondary = !attempt.runsInstaller()
                    && first != null
                    && first.missed().atLeast(Milestone.BOOTED)
                    && first.reason().kind == Reason.Kind.FAULT;
            if (first != null && secondary)
                why = new Finding(
                        first.reason(),
                        first.held().isEmpty() ? first.message() + " " + why.message() : first.message());
            return RetryRules.failAttempt(
                    context,
                    host,
                    attempt,
                    why,
                    first != null && secondary ? first.missed() : Milestone.POWERED,
                    List.of(ConfirmationTargets.forceOff(host, context.draft.build())));
        }
        if (obstacle == StopRules.Obstacle.NOT_ITS_TURN) DisruptionSync.giveTurnBack(context);
        if (context.bmc.sent() == null && context.situation.observed().boot().whole()) return callOffUntouched(context);
        callOff(context);
        return context.restart();
    }

    private static Action powerOn(HostContext context, Host host, Attempt attempt) {
        // A machine that was running was stopped only after the push, so it is started again even if Git is unreachable
        // now.
        if (!context.situation.observed().pushed() && !attempt.wasRunning()) return awaitGit(context);
        boolean install = attempt.runsInstaller();
        Action removal = AttemptJob.of(attempt) instanceof DiskJob ? DrainAndStop.awaitRemoval(context) : null;
        if (removal != null) return removal;
        Finding rival = install ? null : ClusterKinds.KUBEADM.obstacleToBoot(context);
        if (rival != null && !PowerSwitching.reached(context, Power.ON))
            return RetryRules.failAttempt(context, host, attempt, rival, Milestone.JOINED);
        // A BMC opens an ISO while the machine is still off, so that is no sign of a boot.
        boolean seenBooting = install
                && !attempt.needsMedia()
                && !context.situation.observed().boot().events().isEmpty();
        if (PowerSwitching.reached(context, Power.ON) || seenBooting) {
            // If this daemon has watched the whole step and has not switched the machine on, someone else has.
            BmcView.Sent sent = context.bmc.sent();
            if (install
                    && (sent == null || !sent.toldToStart())
                    && context.situation.observed().boot().whole()
                    && !seenBooting) {
                OwnActions.forget(context);
                if (!attempt.wasRunning()) context.draft.cleared = null;
                return callOffUntouched(context);
            }
            // Unless the BMC acknowledged the power-on, a person may have started the machine.
            if (install && !seenBooting && (sent == null || sent.command() != Request.POWER_ON || sent.fault() != null))
                context.draft.marks.add(Mark.START_UNWATCHED);
            Step next = install
                    ? Step.NETWORK_BOOT
                    : requireNonNull(context.draft.install).awaitsBoot() ? Step.FIRST_BOOT : Step.JOIN;
            return moveTo(context, attempt, next, Milestone.POWERED);
        }
        // After a gap in the watch, this reading shows anew that nobody else has started the machine.
        if (PowerSwitching.reached(context, Power.OFF)
                && !attempt.wasRunning()
                && WipeReason.of(host, context.draft.build()) == WipeReason.FIRST_INSTALL)
            context.draft.marks.add(Mark.POWERED_BY_INGOT);
        if (attempt.needsMedia()) return MediaBoot.powerOn(context, host, attempt);
        if (MediaBoot.ejectsFirst(context))
            return switching(context, host, attempt, Power.ON, BmcPolling.ask(context, Request.EJECT_MEDIA));
        return switching(
                context,
                host,
                attempt,
                Power.ON,
                PowerSwitching.on(
                        context,
                        install ? InstallerNetboot.request(context, host) : BootOverrides.forDisk(context, host)));
    }

    static Action awaitGit(HostContext context) {
        Finding obstacle = context.situation.daemon().git();
        if (obstacle != null) context.show(Phase.PROVISIONING, Stage.BMC, obstacle);
        return context.suspend(Action.Simple.SYNC);
    }

    static Action switching(HostContext context, Host host, Attempt attempt, Power target, Action next) {
        if (PowerSwitching.failed(context, host))
            return RetryRules.failAttempt(
                    context, host, attempt, PowerSwitching.diagnose(context, host, target), Milestone.POWERED);
        return HostContext.by(PowerSwitching.deadline(context), next);
    }

    private static Action moveTo(HostContext context, Attempt attempt, Step step, Milestone proved) {
        context.draft.attempt = attempt.at(step);
        context.draft.marks.remove(Mark.OWED_BOOT);
        context.draft.power = Power.ON;
        context.draft.reach(proved);
        AttemptJob.of(attempt).show(context, context.draft.attempt);
        return context.restart();
    }

    static Action awaitEvidence(HostContext context, Host host, Attempt attempt, Duration allowed, Milestone next) {
        if (!context.past(context.after(allowed))) return new Action.Wait(context.after(allowed));
        Observed.BootEvidence boot = context.situation.observed().boot();
        Finding why = attempt.media() != null && next == Milestone.INSTALLER_CALLED
                ? MediaBoot.overdue(host, attempt.media(), boot, allowed)
                : BootDiagnosis.overdue(host, next, boot, context.situation.daemon(), allowed);
        String otherLoader = LoaderChoice.changeAfter(context, host, why);
        if (otherLoader == null)
            return RetryRules.failAttempt(
                    context, host, attempt, BootDiagnosis.withClues(why, host, context.draft.build()), next);
        boolean first = context.draft.failure == null;
        Action action = RetryRules.failAttempt(
                context, host, attempt, new Finding(why.reason(), why.message() + " " + otherLoader), next);
        // ingot had to guess the loader, so the first miss is not held against the host.
        if (first) context.draft.failure = requireNonNull(context.draft.failure).withAllTriesLeft();
        return action;
    }
}
