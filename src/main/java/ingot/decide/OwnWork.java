package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Attempt;
import ingot.status.Departure.Purpose;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Power;
import ingot.status.Target;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What ingot remembers of its own doing: that it switched a machine on, and that it began a write. A person may put the
 * machine to use whenever ingot is not watching, so these memories end then, and so does consent to destroy foreign data.
 */
final class OwnWork {
    private static final Duration SHORTEST_MEMORY = Duration.ofHours(1);

    /** A few lost packets keep a BMC silent for less than this, and nobody puts a machine to use in less. */
    private static final Duration LONGEST_BLINK = Duration.ofMinutes(2);

    private OwnWork() {}

    static void attemptBegan(Turn t) {
        t.r.attemptedAt = t.timeOfDay();
    }

    /** The machine is on its way to the installer, or runs one that has finished and waits for its ISO to be ejected. */
    static boolean startedTheInstaller(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        return record.has(Mark.POWERED_BY_INGOT) || (attempt != null && attempt.awaitsEject());
    }

    /** An attempt that ends before it has sent the command to switch on has started nothing. */
    static void attemptEnds(Turn t, Attempt attempt) {
        BmcView.Sent sent = t.bmc.sent();
        boolean stillOff = sent == null ? t.in.observed().boot().whole() : sent.command() != Action.Request.POWER_ON;
        if (attempt.step() == Attempt.Step.POWER_ON && stillOff) t.r.marks.remove(Mark.POWERED_BY_INGOT);
    }

    static void writeBegan(Turn t, Attempt.Permit permit) {
        t.r.partial = permit.work().disks().get(0);
        t.r.marks.remove(Mark.WRITE_UNWATCHED);
    }

    /** The host is excluded, paused, invalid, in conflict or no longer declared. */
    static void stopWatching(Turn t) {
        forget(t);
        if (t.r.install != null && t.r.install.awaitsBoot()) t.r.marks.add(Mark.BOOT_UNWATCHED);
        // By the time that ingot looks again, the machine may run something else, or another revision may ask for the
        // stop.
        if (!attemptIsActive(t) || requireNonNull(t.r.attempt).step() == Attempt.Step.POWER_OFF) t.r.cleared = null;
        if (t.r.powerReached == Power.OFF && !t.r.marks.contains(Mark.LEFT_OFF)) t.r.powerReached = null;
    }

    /** An installer whose attempt is over switches its machine off, so one that is on after a gap was started by someone else. */
    static boolean installerSwitchesOff(HostRecord record) {
        return record.activeAttempt() == null && record.progress().atLeast(Milestone.INSTALLER_CALLED);
    }

    static void bmcIsAway(Turn t) {
        if (installerSwitchesOff(t.r.build()) || t.past(t.bmc.faultSince().plus(LONGEST_BLINK)))
            t.r.marks.remove(Mark.POWERED_BY_INGOT);
    }

    /** Someone else may have used the machine. */
    static void forget(Turn t) {
        if (attemptIsActive(t) && requireNonNull(t.r.attempt).awaitsEject()) t.r.marks.add(Mark.START_UNWATCHED);
        t.r.marks.remove(Mark.POWERED_BY_INGOT);
        if (t.r.partial != null) t.r.marks.add(Mark.WRITE_UNWATCHED);
        if (t.r.cleared != null) t.r.cleared = t.r.cleared.without(target -> target.kind() != Target.Kind.OWN_DISK);
        t.r.attemptedAt = null;
    }

    static void upkeep(Turn t, Host host) {
        if (t.r.marks.contains(Mark.START_UNWATCHED) && !startedTheInstaller(t.r.build()))
            t.r.marks.remove(Mark.START_UNWATCHED);
        if (t.r.partial == null) t.r.marks.remove(Mark.WRITE_UNWATCHED);
        if (t.r.install == null || !t.r.install.awaitsBoot()) t.r.marks.remove(Mark.BOOT_UNWATCHED);
        if (attemptIsActive(t)) {
            // A record of 0.1.0 has no time, and nor has an attempt that was paused.
            if (t.r.attemptedAt == null) attemptBegan(t);
        } else if (t.r.marks.contains(Mark.POWERED_BY_INGOT)) {
            Purpose wish = Departing.wish(host, t.r.build());
            if (wish == null) t.r.marks.remove(Mark.POWERED_BY_INGOT);
        }
        if (attemptIsActive(t) || t.r.marks.contains(Mark.POWERED_BY_INGOT)) expire(t);
        else if (!remembersAnything(t)) t.r.attemptedAt = null;
    }

    /** A time that dates no memory would only cause a commit when it expires. */
    private static boolean remembersAnything(Turn t) {
        return (t.r.partial != null && !t.r.marks.contains(Mark.WRITE_UNWATCHED))
                || (t.r.failure != null
                        && t.r.cleared != null
                        && !t.r.cleared.confirmed().isEmpty());
    }

    /** No attempt lasts this long while a daemon watches it, so an older memory has been through an outage. */
    static void expire(Turn t) {
        if (t.r.attemptedAt == null) {
            t.r.marks.remove(Mark.POWERED_BY_INGOT);
            if (t.r.partial != null) t.r.marks.add(Mark.WRITE_UNWATCHED);
            return;
        }
        Policy.Timeouts limits = t.policy.timeouts();
        Duration attempt = limits.shutdown()
                .plus(limits.bmc().multipliedBy(2))
                .plus(limits.networkBoot())
                .plus(limits.install());
        Duration age = Duration.between(t.r.attemptedAt, t.in.wallClock()).abs();
        if (age.compareTo(attempt) > 0 && age.compareTo(SHORTEST_MEMORY) > 0) forget(t);
    }

    /**
     * Switches off a machine that ingot started and now gives up on, while ingot still knows that it runs nothing. Left on, it
     * would count as in use at the next try. Returns null once there is no more to do.
     */
    static @Nullable Action switchBackOff(Turn t, Host host, Action poll) {
        if (!t.r.marks.contains(Mark.POWERED_BY_INGOT) || t.r.power != Power.ON || Switching.overdue(t)) return null;
        // An installer that has had its answer switches the machine off by itself.
        boolean installerRan = t.r.progress.atLeast(Milestone.INSTALLER_CALLED);
        var patience = t.after(BmcWatch.requestTimeout(t.policy));
        if (installerRan && !t.past(patience)) return Turn.by(patience, poll);
        if (Switching.reached(t, Power.OFF)) return poll;
        return Switching.off(
                t, host, obstacle -> obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE ? Action.Simple.SYNC : poll);
    }

    private static boolean attemptIsActive(Turn t) {
        return t.r.attempt != null && t.r.attempt.active();
    }
}
