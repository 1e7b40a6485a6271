package ingot.decide.power;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.attempt.MediaBoot;
import ingot.decide.attempt.RescueRules;
import ingot.decide.attempt.RootMirror;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.disruption.DisruptionSync;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.disruption.HostReturn;
import ingot.decide.disruption.TurnChecks;
import ingot.decide.drift.InstallDrift;
import ingot.decide.failure.RetryRules;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.host.Target;
import ingot.status.report.Inventory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a host that needs no install at its declared power, and shows it as Ready once it has that power. A machine
 * that someone switches away from its declared power has <em>drifted</em>.
 */
public final class PowerRules {
    private static final Duration TWICE_WITHIN = Duration.ofHours(1);

    private PowerRules() {}

    private static @Nullable Power target(Host host) {
        return switch (host.power()) {
            case ON -> Power.ON;
            case OFF -> Power.OFF;
            case UNMANAGED -> null;
        };
    }

    /** Forgets a drift once the machine is back at its declared power, or the declared power has changed. */
    public static void endDrift(HostContext context, Host host) {
        Power target = target(host);
        if (context.draft.powerReached != target) context.draft.powerReached = null;
        if (context.draft.power == target || context.draft.powerReached != target)
            context.draft.marks.removeAll(List.of(Mark.DRIFTED, Mark.LEFT_OFF));
        if (context.policy.powerDrift() == Policy.PowerDrift.REPORT) context.draft.marks.remove(Mark.DRIFTED);
    }

    /**
     * Notices that {@code power: off} was taken back in the middle of the stop, and returns whether that happened just
     * now. The machine may still be shutting down, so it must not count as back in service yet.
     */
    public static boolean callOffStop(HostContext context, Host host) {
        Disruption turn = context.draft.departure;
        // A host outside a cluster is switched off without a turn, unless there are maintenance windows.
        boolean told = turn == null
                ? context.bmc.readings().toldToStop() != null && host.power() == Host.PowerWish.ON
                : turn.purpose() == Disruption.Purpose.POWER_OFF && turn.step() == Disruption.Step.CLEAR;
        boolean stopping = told
                && context.draft.power == Power.ON
                && (context.bmc.sent() == null || !context.bmc.sent().toldToStart());
        if (!stopping || host.power() == Host.PowerWish.OFF || !context.draft.marks.remove(Mark.SWITCHING))
            return false;
        context.draft.marks.add(Mark.OWED_POWER);
        return true;
    }

    public static Action keepDeclared(HostContext context, Host host, Action poll) {
        Power target = target(host);
        // The switching may have begun as a power-on, which needed no turn out of service.
        if (target == Power.OFF
                && context.draft.marks.contains(Mark.SWITCHING)
                && TurnChecks.due(context, Disruption.Purpose.POWER_OFF)) context.draft.marks.remove(Mark.SWITCHING);
        if (context.draft.install != null && context.draft.partial != null && target != Power.OFF) {
            context.show(
                    Phase.BLOCKED,
                    Stage.INSTALL,
                    Reason.INSTALL_ABANDONED,
                    "ingot began to write the root disk, and that install is no longer asked for. The old install may be damaged.");
            return poll;
        }
        if (target == Power.OFF
                && context.draft.power == target
                && context.draft.powerReached == null
                && !PowerSwitching.reached(context, target)) {
            // Read the power again. If the machine was started since the last reading, stopping it would pass as
            // undoing a drift.
            context.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHECKING_BMC,
                    "Waiting for the BMC to say whether the machine is on or off.");
            return context.bmc.inventory() == null ? poll : BmcPolling.ask(context, Action.Request.READ_POWER);
        }
        if (target == null || context.draft.power == target) {
            context.draft.powerReached = target;
            context.draft.failure = null;
            context.draft.marks.removeAll(List.of(Mark.SWITCHING, Mark.LEFT_OFF));
            return settled(context, host, poll);
        }
        if (context.draft.powerReached == target && context.draft.power != Power.UNKNOWN) {
            Action drift = weighDrift(context, target, poll);
            if (drift != null) return drift;
        }
        if (context.draft.marks.contains(Mark.SWITCHING)) return switchTo(context, host, target, poll);
        if (context.draft.power == Power.UNKNOWN
                && (context.draft.powerReached == target || context.draft.phase == Phase.READY)) {
            return settled(context, host, poll);
        }

        Action awaitingTurn =
                target == Power.OFF ? DrainAndStop.await(context, host, Disruption.Purpose.POWER_OFF, poll) : null;
        if (awaitingTurn != null) return awaitingTurn;
        context.draft.marks.add(Mark.SWITCHING);
        showSwitching(context, target);
        return context.restart();
    }

    /** Decides what to do about a machine that someone has switched. Returns null once ingot may switch it back. */
    private static @Nullable Action weighDrift(HostContext context, Power target, Action poll) {
        String found = target == Power.ON ? "The host is off, but declared on" : "The host is on, but declared off";
        if (context.policy.powerDrift() == Policy.PowerDrift.REPORT)
            return leaveAsSwitched(context, found + ", and the Fleet says powerDrift: report.", poll);
        if (context.draft.marks.contains(Mark.LEFT_OFF))
            return leaveAsSwitched(
                    context,
                    context.isShowing(Reason.POWER_DRIFT)
                            ? context.draft.message
                            : found + ". Someone may be working on it.",
                    poll);
        if (target == Power.ON) {
            BmcView.Seen<Inventory> inventory = context.bmc.inventory();
            BmcView.Seen<Power> wentOff = context.bmc.readings().power();
            if (inventory == null || (wentOff != null && inventory.at().isBefore(wentOff.at()))) {
                if (!context.draft.marks.contains(Mark.SWITCHING))
                    context.show(Phase.PENDING, Stage.BMC, Reason.CHECKING_BMC, found + ". Asking the BMC why.");
                return BmcPolling.ask(context, Action.Request.READ_INVENTORY);
            }
            Inventory.Hazard hazard = inventory.value().hazard();
            if (hazard != null) {
                context.draft.marks.add(Mark.LEFT_OFF);
                String why = hazard == Inventory.Hazard.CHASSIS_OPEN ? "that the chassis was opened" : "a power fault";
                return leaveAsSwitched(
                        context, found + ". The BMC reports " + why + ", so ingot leaves the host off.", poll);
            }
        }
        if (context.draft.marks.contains(Mark.DRIFTED)) return null;
        if (context.draft.switchedOffAt != null
                && !context.past(context.monotonic(context.draft.switchedOffAt).plus(TWICE_WITHIN))) {
            context.draft.marks.add(Mark.LEFT_OFF);
            return leaveAsSwitched(
                    context,
                    found
                            + ". The machine was switched %s twice within an hour, so someone may be working on it."
                                    .formatted(target == Power.ON ? "off" : "on"),
                    poll);
        }
        // ConfirmationRules uses this time to count the host with the others that were switched lately.
        context.draft.switchedOffAt = context.timeOfDay();
        context.draft.marks.add(Mark.DRIFTED);
        return Action.Simple.AGAIN;
    }

    private static Action leaveAsSwitched(HostContext context, String message, Action poll) {
        context.draft.marks.removeAll(List.of(Mark.DRIFTED, Mark.SWITCHING));
        context.draft.failure = null;
        context.show(Phase.BLOCKED, null, Reason.POWER_DRIFT, message);
        return poll;
    }

    static Action switchTo(HostContext context, Host host, Power target, Action poll) {
        if (context.draft.failure != null && RetryRules.awaitsConsentToForce(context.draft.failure, context.policy)) {
            RetryRules.show(context);
            return context.suspend(poll);
        }
        Instant deadline = PowerSwitching.deadline(context);
        // A decision that comes late, as it does after the timeouts were shortened, must still offer to cut the power.
        if (context.past(deadline) && target == Power.OFF && PowerSwitching.shutdownWasRejected(context))
            return mayNotStop(context, host, StopRules.Obstacle.MAY_NOT_FORCE, poll);
        if (context.past(deadline))
            return RetryRules.failOutsideAttempt(
                    context, host, PowerSwitching.diagnose(context, host, target), Milestone.POWERED);
        if (context.draft.failure != null) RetryRules.show(context);
        else showSwitching(context, target);
        // Wait for the inventory, which tells whether this is still the machine on record.
        if (context.bmc.inventory() == null) return HostContext.by(deadline, poll);
        return HostContext.by(
                deadline,
                context.onceCurrent(
                        target == Power.ON
                                ? PowerSwitching.on(context, null)
                                : PowerSwitching.off(
                                        context, host, obstacle -> mayNotStop(context, host, obstacle, poll))));
    }

    private static Action mayNotStop(HostContext context, Host host, StopRules.Obstacle obstacle, Action poll) {
        if (obstacle == StopRules.Obstacle.MAY_NOT_FORCE) {
            List<Target> held = List.of(ConfirmationTargets.forceOff(host, context.draft.build()));
            return RetryRules.failOutsideAttempt(
                    context, host, PowerSwitching.didNotShutDown(context), Milestone.POWERED, held);
        }
        if (obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE) {
            Finding git = context.situation.daemon().git();
            if (git != null) context.show(Phase.PENDING, Stage.BMC, git);
            return context.suspend(Action.Simple.SYNC);
        }
        if (obstacle != StopRules.Obstacle.NOT_ITS_TURN) return poll;
        DisruptionSync.giveTurnBack(context);
        context.draft.marks.remove(Mark.SWITCHING);
        return context.restart();
    }

    private static void showSwitching(HostContext context, Power target) {
        Disruption turn = context.draft.departure;
        if (target == Power.OFF && turn != null && turn.purpose().restarts() && !turn.returning())
            context.show(Phase.PENDING, null, Reason.REBOOTING, "Shutting the host down, to start it again.");
        else
            context.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHANGING_POWER,
                    target == Power.ON ? "Switching the host on." : "Switching the host off.");
    }

    /** Starts a machine that was stopped for a restart, or for a step that was called off, even if its power is unmanaged. */
    public static Action undoStop(HostContext context, Host host, Action poll) {
        // The machine may still be shutting down, so "on" is believed only once a shutdown would be over.
        Instant shutdownEnds = context.after(context.policy.timeouts().shutdown());
        Instant deadline = shutdownEnds.plus(context.policy.timeouts().bmc());
        boolean over = context.past(deadline);
        boolean restarted = context.draft.departure != null && context.draft.departure.returning();
        boolean running = PowerSwitching.reached(context, Power.ON)
                && (restarted || context.bmc.sent() != null || context.past(shutdownEnds));
        boolean stopsAgain =
                (WipeReason.of(host, context.draft.build()) != null || RescueRules.isDue(host, context.draft.build()))
                        && (context.draft.failure == null
                                || context.draft.failure.reason() != Reason.VIRTUAL_MEDIA_UNAVAILABLE);
        // A host that must join again is started by the attempt for that, which would stop a machine that is on.
        boolean bootsAnyway =
                context.draft.marks.contains(Mark.OWED_BOOT) && WipeReason.awaitsJoin(host, context.draft.build());
        if (over || running || host.power() == Host.PowerWish.OFF || stopsAgain || bootsAnyway) {
            context.draft.marks.remove(Mark.OWED_POWER);
            return context.restart();
        }
        if (restarted) context.show(Phase.PENDING, null, Reason.REBOOTING, "The host is off. Switching it on again.");
        else
            context.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHANGING_POWER,
                    "The attempt was called off. Making sure that the host runs again.");
        // The rescue system's ISO would keep a machine that tries its CD first from its disk.
        if (MediaBoot.ejectsFirst(context))
            return HostContext.by(deadline, context.onceCurrent(BmcPolling.ask(context, Action.Request.EJECT_MEDIA)));
        return HostContext.by(
                deadline,
                context.bmc.inventory() == null ? poll : context.onceCurrent(PowerSwitching.on(context, null)));
    }

    private static Action settled(HostContext context, Host host, Action poll) {
        Action awaited = HostReturn.await(context, host, poll);
        if (awaited != null) return awaited;
        showSettled(context, host);
        return poll;
    }

    private static void showSettled(HostContext context, Host host) {
        Install install = context.draft.install;
        Profile profile = context.situation.desired().profileOf(host);
        HostRecord record = context.draft.build();
        context.condition(
                Condition.UP_TO_DATE,
                InstallDrift.rolls(host, record)
                        ? DrainAndStop.waitToRoll(context)
                        : InstallDrift.report(
                                host,
                                profile,
                                record,
                                context.situation.daemon().image()));
        Finding unmirrored = install == null ? null : RootMirror.flaw(context);
        if (install == null
                ? profile != null
                : install.awaitsBoot()
                        || context.draft.partial != null
                        || (host.power() == Host.PowerWish.OFF
                                && context.draft.membership != null
                                && !context.draft.membership.inside())
                        || (profile != null && host.reinstall() > context.draft.reinstall)) {
            context.show(Phase.PENDING, null, Reason.DECLARED_OFF, "The host is declared off, so its install waits.");
            context.draft.marks.add(Mark.WAITS_AS_DECLARED);
        } else if (unmirrored != null) {
            context.show(Phase.BLOCKED, null, unmirrored);
        } else if (install != null && !MembershipRules.settled(context, host)) {
            return;
        } else if (host.power() == Host.PowerWish.OFF) {
            context.showReady(
                    context.draft.power == Power.OFF
                            ? "The host is off, as declared."
                            : "The host is declared off, but the BMC does not say whether it is.");
        } else if (install == null) {
            context.showReady("The host has no profile, so only its power and inventory are managed.");
        } else if (install.stampedAs() == null) {
            context.showReady("The host was installed by other means.");
        } else {
            context.showReady(
                    install.inputs() == null
                            ? "The host's own install was found on its disk, and kept."
                            : context.draft.membership == null || !context.draft.membership.inside()
                                    ? "The host was installed, and has booted."
                                    : "The host was installed, and has joined the cluster '"
                                            + context.draft.membership.cluster() + "'.");
        }
    }
}
