package ingot.decide.power;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcView;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.disruption.TurnChecks;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Restarts a host once for each raise of its {@code reboot}, and once to end a rescue. A restart is a shutdown followed
 * by a power-on, so that the BMC shows ingot that it has happened.
 */
public final class Reboots {
    private Reboots() {}

    /** Whether the host is to be restarted. One that has yet to come up for the first time finishes that first. */
    public static boolean isDue(Host host, HostRecord record) {
        if (host.reboot() <= record.reboot() && !record.has(Mark.IN_MEMORY)) return false;
        return (host.state() == Host.State.ACTIVE || host.state() == Host.State.ADOPTED)
                && host.power() != Host.PowerWish.OFF
                && record.power() != Power.OFF
                && !WipeReason.awaitsBoot(host, record)
                && !WipeReason.awaitsJoin(host, record)
                && !MachineIdentity.hardwareChanged(host, record);
    }

    /** Notes that the machine is off. However it came to be, its next start is the one that was asked for. */
    public static void wentOff(HostContext context, Host host) {
        context.draft.spendReboot(host.reboot());
        context.draft.marks.removeAll(List.of(Mark.IN_MEMORY, Mark.REBOOT_IN_DOUBT));
    }

    /** Notes that nobody watches the machine, so that a restart which has begun may end unseen. */
    public static void loseSight(HostDraft draft) {
        Disruption turn = draft.departure;
        if (turn != null && turn.purpose() == Purpose.REBOOT && turn.step() == Disruption.Step.CLEAR)
            draft.marks.add(Mark.REBOOT_IN_DOUBT);
    }

    /** Follows the shutdown to its end, or calls it off. Returns whether the host needs a new decision. */
    public static boolean follow(HostContext context, Host host) {
        HostRecord record = context.draft.build();
        boolean begun = record.rebooting() > 0 || record.has(Mark.REBOOT_IN_DOUBT);
        if (record.power() != Power.OFF || !PowerSwitching.reached(context, Power.OFF)) {
            if (!begun || record.power() == Power.OFF || DrainAndStop.wanted(host, record) == Purpose.REBOOT)
                return false;
            // The shutdown can't be taken back, so its number is spent, and the machine must not stay off.
            context.draft.spendReboot(0);
            context.draft.marks.remove(Mark.REBOOT_IN_DOUBT);
            owePower(context.draft);
            return true;
        }
        if (MachineIdentity.hardwareChanged(host, record) || BmcIdentity.contradiction(host, record) != null)
            return false;
        boolean ours = begun || (record.has(Mark.IN_MEMORY) && host.state() != Host.State.RESCUE);
        wentOff(context, host);
        if (ours) owePower(context.draft);
        return moveTurnOn(context, host) || ours;
    }

    /** Updates the turn of a machine that is off, and returns whether that has changed it. */
    private static boolean moveTurnOn(HostContext context, Host host) {
        Disruption turn = context.draft.departure;
        if (turn == null || !turn.purpose().restarts() || turn.step() != Disruption.Step.CLEAR) return false;
        Purpose wanted = DrainAndStop.wanted(host, context.draft.build());
        if (context.draft.marks.contains(Mark.OWED_POWER)) context.draft.departure = turn.at(Disruption.Step.RESTARTED);
        // A machine that stays off must not keep its place among those that restart.
        else if (wanted == null || wanted == Purpose.POWER_OFF)
            context.draft.departure = new Disruption(Purpose.POWER_OFF, Disruption.Step.CLEAR, turn.install());
        return !turn.equals(context.draft.departure);
    }

    /** Ends a shutdown for a restart, so that ingot switches the machine on again even if its power is unmanaged. */
    public static void owePower(HostDraft draft) {
        draft.marks.remove(Mark.SWITCHING);
        draft.marks.add(Mark.OWED_POWER);
        if (draft.failure != null && draft.failure.outsideAttempt() && draft.failure.missed() == Milestone.POWERED)
            draft.failure = null;
    }

    /** Returns the next step of a restart that is due. */
    public static Action advance(HostContext context, Host host, Action poll) {
        Action first = awaitTurn(context, host, Purpose.REBOOT, poll);
        if (first != null) return first;
        if (host.reboot() > context.draft.reboot)
            context.draft.rebooting = Math.max(context.draft.rebooting, host.reboot());
        return shutDown(context, host, poll);
    }

    /** Returns the next step in taking the host out of service, or null once it may be stopped for that purpose. */
    public static @Nullable Action awaitTurn(HostContext context, Host host, Purpose purpose, Action poll) {
        if (TurnChecks.due(context, purpose)) context.draft.marks.remove(Mark.SWITCHING);
        if (context.draft.power != Power.UNKNOWN) {
            Action first = DrainAndStop.await(context, host, purpose, poll);
            if (first != null || isKnownToBeOurs(context)) return first;
            return poll instanceof Action.Request ? poll : PowerSwitching.watch(context);
        }
        context.show(
                Phase.PENDING,
                Stage.BMC,
                Reason.CHECKING_BMC,
                "Waiting for the BMC to say whether the machine is on or off.");
        return poll;
    }

    /**
     * Whether the machine would be off only because ingot has shut it down. An older reading could have ingot switch on a
     * machine that a person has just switched off.
     */
    private static boolean isKnownToBeOurs(HostContext context) {
        if (context.draft.marks.contains(Mark.SWITCHING) || context.draft.power == Power.OFF) return true;
        BmcView.Seen<Power> power = context.bmc.power();
        return power != null
                && PowerSwitching.reached(context, Power.ON)
                && !power.at().isBefore(context.situation.observed().since());
    }

    /** Returns the next step in shutting down a machine that ingot is going to switch on again. */
    public static Action shutDown(HostContext context, Host host, Action poll) {
        // Otherwise the machine would count as switched off by a person.
        context.draft.powerReached = null;
        if (context.draft.marks.add(Mark.SWITCHING)) return context.restart();
        return PowerRules.switchTo(context, host, Power.OFF, poll);
    }
}
