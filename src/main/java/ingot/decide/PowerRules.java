package ingot.decide;

import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.status.Condition;
import ingot.status.Departure;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Inventory;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A host that needs no install: it is kept at its declared power, and is Ready there. */
final class PowerRules {
    private static final Duration TWICE_WITHIN = Duration.ofHours(1);

    private PowerRules() {}

    private static @Nullable Power target(Host host) {
        return switch (host.power()) {
            case ON -> Power.ON;
            case OFF -> Power.OFF;
            case UNMANAGED -> null;
        };
    }

    /** Ends a drift that is over, or whose declared power has changed. */
    static void upkeep(Turn t, Host host) {
        Power target = target(host);
        if (t.r.powerReached != target) t.r.powerReached = null;
        if (t.r.power == target || t.r.powerReached != target)
            t.r.marks.removeAll(List.of(Mark.DRIFTED, Mark.LEFT_OFF));
        if (t.policy.powerDrift() == Policy.PowerDrift.REPORT) t.r.marks.remove(Mark.DRIFTED);
    }

    /** Returns whether a power-off was taken back just now. Its machine may be shutting down, and must not count as back yet. */
    static boolean callOffStop(Turn t, Host host) {
        boolean stopping = t.r.departure != null
                && t.r.departure.purpose() == Departure.Purpose.POWER_OFF
                && t.r.power == Power.ON
                && t.r.departure.step() == Departure.Step.CLEAR
                && (t.bmc.sent() == null || !t.bmc.sent().toldToStart());
        if (!stopping || host.power() == Host.PowerWish.OFF || !t.r.marks.remove(Mark.SWITCHING)) return false;
        t.r.marks.add(Mark.OWED_POWER);
        return true;
    }

    static Action keep(Turn t, Host host, Action poll) {
        Power target = target(host);
        // It may have been begun in the other direction, which needed no turn.
        if (target == Power.OFF && t.r.marks.contains(Mark.SWITCHING) && Departing.due(t, Departure.Purpose.POWER_OFF))
            t.r.marks.remove(Mark.SWITCHING);
        if (t.r.install != null && t.r.partial != null && target != Power.OFF) {
            t.show(
                    Phase.BLOCKED,
                    Stage.INSTALL,
                    Reason.INSTALL_ABANDONED,
                    "A write of its root disk was begun, and is no longer asked for. The old install may be damaged.");
            return poll;
        }
        if (target == Power.OFF && t.r.power == target && t.r.powerReached == null && !Switching.reached(t, target)) {
            // The machine may have been started since that reading, and stopping it would then pass as undoing a drift.
            t.show(
                    Phase.PENDING,
                    Stage.BMC,
                    Reason.CHECKING_BMC,
                    "Waiting for the BMC to say whether it is on or off.");
            return t.bmc.inventory() == null ? poll : BmcWatch.ask(t, Action.Request.READ_POWER);
        }
        if (target == null || t.r.power == target) {
            t.r.powerReached = target;
            t.r.failure = null;
            t.r.marks.removeAll(List.of(Mark.SWITCHING, Mark.LEFT_OFF));
            settled(t, host);
            return poll;
        }
        if (t.r.powerReached == target && t.r.power != Power.UNKNOWN) {
            Action drift = weighDrift(t, target, poll);
            if (drift != null) return drift;
        }
        if (t.r.marks.contains(Mark.SWITCHING)) return switchTo(t, host, target, poll);
        if (t.r.power == Power.UNKNOWN && (t.r.powerReached == target || t.r.phase == Phase.READY)) {
            settled(t, host);
            return poll;
        }

        Action leaving = target == Power.OFF ? Departing.await(t, host, Departure.Purpose.POWER_OFF, poll) : null;
        if (leaving != null) return leaving;
        t.r.marks.add(Mark.SWITCHING);
        showSwitching(t, target);
        return t.restart();
    }

    /** Someone has switched the machine. Returns null once ingot may switch it back. */
    private static @Nullable Action weighDrift(Turn t, Power target, Action poll) {
        String found = target == Power.ON ? "It is off, but declared on" : "It is on, but declared off";
        if (t.policy.powerDrift() == Policy.PowerDrift.REPORT)
            return leave(t, found + ", and the Fleet says powerDrift: report.", poll);
        if (t.r.marks.contains(Mark.LEFT_OFF))
            return leave(
                    t,
                    t.r.reason == Reason.POWER_DRIFT ? t.r.message : found + ". Someone may be working on it.",
                    poll);
        if (target == Power.ON) {
            BmcView.Seen<Inventory> inventory = t.bmc.inventory();
            BmcView.Seen<Power> wentOff = t.bmc.survey().power();
            if (inventory == null || (wentOff != null && inventory.at().isBefore(wentOff.at()))) {
                if (!t.r.marks.contains(Mark.SWITCHING))
                    t.show(Phase.PENDING, Stage.BMC, Reason.CHECKING_BMC, found + ". Asking the BMC why.");
                return BmcWatch.ask(t, Action.Request.READ_INVENTORY);
            }
            Inventory.Hazard hazard = inventory.value().hazard();
            if (hazard != null) {
                t.r.marks.add(Mark.LEFT_OFF);
                String why = hazard == Inventory.Hazard.CHASSIS_OPEN ? "that its chassis was opened" : "a power fault";
                return leave(t, found + ". Its BMC reports " + why + ", so ingot leaves it off.", poll);
            }
        }
        if (t.r.marks.contains(Mark.DRIFTED)) return null;
        if (t.r.switchedOffAt != null && !t.past(t.monotonic(t.r.switchedOffAt).plus(TWICE_WITHIN))) {
            t.r.marks.add(Mark.LEFT_OFF);
            return leave(
                    t,
                    found
                            + ". It was switched %s twice within an hour, so someone may be working on it."
                                    .formatted(target == Power.ON ? "off" : "on"),
                    poll);
        }
        // The gate counts this host with the others that were switched lately.
        t.r.switchedOffAt = t.timeOfDay();
        t.r.marks.add(Mark.DRIFTED);
        return Action.Simple.AGAIN;
    }

    private static Action leave(Turn t, String message, Action poll) {
        t.r.marks.removeAll(List.of(Mark.DRIFTED, Mark.SWITCHING));
        t.r.failure = null;
        t.show(Phase.BLOCKED, null, Reason.POWER_DRIFT, message);
        return poll;
    }

    private static Action switchTo(Turn t, Host host, Power target, Action poll) {
        if (t.r.failure != null && Failures.awaitsConsentToForce(t.r.failure, t.policy)) {
            Failures.show(t);
            return t.suspend(poll);
        }
        Instant deadline = Switching.deadline(t);
        // A decision that comes late, as after the timeouts were shortened, must still offer to cut the power.
        if (t.past(deadline) && target == Power.OFF && Switching.shutdownWasRejected(t))
            return mayNotStop(t, host, StopRules.Obstacle.MAY_NOT_FORCE, poll);
        if (t.past(deadline))
            return Failures.outsideAttempt(t, host, Switching.diagnose(t, host, target), Milestone.POWERED);
        if (t.r.failure != null) Failures.show(t);
        else showSwitching(t, target);
        // The inventory tells whether this is still the machine on record.
        if (t.bmc.inventory() == null) return Turn.by(deadline, poll);
        return Turn.by(
                deadline,
                t.onceCurrent(
                        target == Power.ON
                                ? Switching.on(t, null)
                                : Switching.off(t, host, obstacle -> mayNotStop(t, host, obstacle, poll))));
    }

    private static Action mayNotStop(Turn t, Host host, StopRules.Obstacle obstacle, Action poll) {
        if (obstacle == StopRules.Obstacle.MAY_NOT_FORCE) {
            List<Target> held = List.of(Targets.forceOff(host, t.r.build()));
            return Failures.outsideAttempt(t, host, Switching.didNotShutDown(t), Milestone.POWERED, held);
        }
        if (obstacle != StopRules.Obstacle.NOT_ITS_TURN) return poll;
        Departing.giveTurnBack(t);
        t.r.marks.remove(Mark.SWITCHING);
        return t.restart();
    }

    private static void showSwitching(Turn t, Power target) {
        t.show(
                Phase.PENDING,
                Stage.BMC,
                Reason.CHANGING_POWER,
                target == Power.ON ? "Switching it on." : "Switching it off.");
    }

    /** An attempt that was called off starts the machine that it stopped, even one whose power is unmanaged. */
    static Action giveBack(Turn t, Host host, Action poll) {
        // It may still be shutting down, so "on" is believed only once that would be over.
        Instant shutdownEnds = t.after(t.policy.timeouts().shutdown());
        Instant deadline = shutdownEnds.plus(t.policy.timeouts().bmc());
        boolean over = t.past(deadline);
        boolean running = Switching.reached(t, Power.ON) && (t.bmc.sent() != null || t.past(shutdownEnds));
        boolean stopsAgain = Grounds.of(host, t.r.build()) != null
                && (t.r.failure == null || t.r.failure.reason() != Reason.VIRTUAL_MEDIA_UNAVAILABLE);
        if (over || running || host.power() == Host.PowerWish.OFF || stopsAgain) {
            t.r.marks.remove(Mark.OWED_POWER);
            return t.restart();
        }
        t.show(
                Phase.PENDING,
                Stage.BMC,
                Reason.CHANGING_POWER,
                "Its attempt was called off. Making sure that it runs again.");
        return Turn.by(deadline, t.bmc.inventory() == null ? poll : t.onceCurrent(Switching.on(t, null)));
    }

    private static void settled(Turn t, Host host) {
        Install install = t.r.install;
        Profile profile = t.in.desired().profileOf(host);
        HostRecord record = t.r.build();
        t.condition(
                Condition.UP_TO_DATE,
                Drift.rolls(host, record)
                        ? Departing.waitToRoll(t)
                        : Drift.report(host, profile, record, t.in.services().image()));
        if (install == null
                ? profile != null
                : install.awaitsBoot()
                        || t.r.partial != null
                        || (host.power() == Host.PowerWish.OFF && t.r.membership != null && !t.r.membership.inside())
                        || (profile != null && host.reinstall() > t.r.reinstall)) {
            t.show(Phase.PENDING, null, Reason.DECLARED_OFF, "It is declared off, so its install waits.");
        } else if (install == null) {
            t.showReady("It has no profile, so only its power and inventory are managed.");
        } else if (!Belonging.settled(t, host)) {
            return;
        } else if (install.stampedAs() == null) {
            t.showReady("It was installed by other means.");
        } else {
            t.showReady(
                    install.inputs() == null
                            ? "Its own install was found on its disk, and kept."
                            : t.r.membership == null || !t.r.membership.inside()
                                    ? "It was installed, and has booted."
                                    : "It was installed, and has joined the cluster " + t.r.membership.cluster() + ".");
        }
    }
}
