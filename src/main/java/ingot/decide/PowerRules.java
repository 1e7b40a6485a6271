package ingot.decide;

import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.status.Condition;
import ingot.status.Departure;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** A host that needs no install: it is kept at its declared power, and is Ready there. */
final class PowerRules {
    private static final Duration TWICE_WITHIN = Duration.ofHours(1);

    private PowerRules() {}

    static Action keep(Turn t, Host host, Action poll) {
        Power target = switch (host.power()) {
            case ON -> Power.ON;
            case OFF -> Power.OFF;
            case UNMANAGED -> null;
        };
        if (t.r.powerReached != target) t.r.powerReached = null;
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
        if (target == null || t.r.power == target) {
            t.r.powerReached = target;
            t.r.failure = null;
            t.r.marks.removeAll(List.of(Mark.SWITCHING, Mark.LEFT_OFF));
            settled(t, host);
            return poll;
        }
        if (t.r.marks.contains(Mark.SWITCHING)) return switchTo(t, host, target, poll);
        if (t.r.power == Power.UNKNOWN && (t.r.powerReached == target || t.r.phase == Phase.READY)) {
            settled(t, host);
            return poll;
        }
        if (t.r.powerReached == target && leavesDrift(t, target)) return poll;
        Action leaving = target == Power.OFF ? Departing.await(t, host, Departure.Purpose.POWER_OFF, poll) : null;
        if (leaving != null) return leaving;
        t.r.marks.add(Mark.SWITCHING);
        showSwitching(t, target);
        return t.restart();
    }

    private static boolean leavesDrift(Turn t, Power target) {
        String found = target == Power.ON ? "It is off, but declared on" : "It is on, but declared off";
        if (t.policy.powerDrift() == Policy.PowerDrift.REPORT) {
            t.show(Phase.BLOCKED, null, Reason.POWER_DRIFT, found + ", and the Fleet says powerDrift: report.");
            return true;
        }
        if (target == Power.OFF) return false;
        if (t.r.switchedOffAt != null && !t.past(t.r.switchedOffAt.plus(TWICE_WITHIN))) t.r.marks.add(Mark.LEFT_OFF);
        if (!t.r.marks.contains(Mark.LEFT_OFF)) {
            t.r.switchedOffAt = t.now.truncatedTo(ChronoUnit.SECONDS);
            return false;
        }
        t.show(
                Phase.BLOCKED,
                null,
                Reason.POWER_DRIFT,
                found + ". It was switched off twice within an hour, so someone may be working on it.");
        return true;
    }

    private static Action switchTo(Turn t, Host host, Power target, Action poll) {
        Instant deadline = t.after(t.policy.timeouts().bmc());
        if (t.past(deadline))
            return Failures.outsideAttempt(t, host, Switching.diagnose(t, host, target), Milestone.POWERED);
        if (t.r.failure != null) Failures.show(t);
        else showSwitching(t, target);
        // The inventory tells whether this is still the machine on record.
        if (t.bmc.inventory() == null) return Turn.by(deadline, poll);
        if (target == Power.ON && t.r.install == null) t.r.marks.add(Mark.POWERED_BY_INGOT);
        return Turn.by(deadline, target == Power.ON ? Switching.on(t, null) : Switching.off(t, true));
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
        boolean over = t.past(t.after(t.policy.timeouts().bmc()));
        boolean running =
                Switching.reached(t, Power.ON) && (t.bmc.sent() != null || t.past(t.after(Switching.grace(t))));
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
        return Turn.by(t.after(t.policy.timeouts().bmc()), t.bmc.inventory() == null ? poll : Switching.on(t, null));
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
                            : t.r.membership == null
                                    ? "It was installed, and has booted."
                                    : "It was installed, and has joined the cluster " + t.r.membership.cluster() + ".");
        }
    }
}
