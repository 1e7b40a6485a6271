package ingot.decide.record;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.disruption.HostDisruption;
import ingot.decide.power.PowerSwitching;
import ingot.decide.power.StopRules;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Power;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What ingot remembers of its own doing: that it switched a machine on, and that it began a write. A person may put the
 * machine to use whenever ingot is not watching, so these memories end then, and so does consent to destroy foreign data.
 */
public final class OwnActions {
    private static final Duration SHORTEST_MEMORY = Duration.ofHours(1);

    /** A few lost packets keep a BMC silent for less than this, and nobody puts a machine to use in less. */
    private static final Duration LONGEST_BLINK = Duration.ofMinutes(2);

    private OwnActions() {}

    public static void attemptBegan(HostContext context) {
        context.draft.attemptedAt = context.timeOfDay();
    }

    /** The machine is on its way to the installer, or runs one that has finished and waits for its ISO to be ejected. */
    public static boolean startedTheInstaller(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        return record.has(Mark.POWERED_BY_INGOT) || (attempt != null && attempt.awaitsEject());
    }

    /** An attempt that ends before it has sent the command to switch on has started nothing. */
    public static void attemptEnds(HostContext context, Attempt attempt) {
        BmcView.Sent sent = context.bmc.sent();
        boolean stillOff =
                sent == null ? context.situation.observed().boot().whole() : sent.command() != Action.Request.POWER_ON;
        if (attempt.step() == Attempt.Step.POWER_ON && stillOff) context.draft.marks.remove(Mark.POWERED_BY_INGOT);
    }

    public static void writeBegan(HostContext context, Attempt.Permit permit) {
        context.draft.partial = permit.work().disks().get(0);
        context.draft.marks.remove(Mark.WRITE_UNWATCHED);
    }

    /** The host is excluded, paused, invalid, in conflict or no longer declared. */
    public static void stopWatching(HostContext context) {
        forget(context);
        if (context.draft.install != null && context.draft.install.awaitsBoot())
            context.draft.marks.add(Mark.BOOT_UNWATCHED);
        // By the time that ingot looks again, the machine may run something else, or another revision may ask for the
        // stop.
        if (!attemptIsActive(context) || requireNonNull(context.draft.attempt).step() == Attempt.Step.POWER_OFF)
            context.draft.cleared = null;
        if (context.draft.powerReached == Power.OFF && !context.draft.marks.contains(Mark.LEFT_OFF))
            context.draft.powerReached = null;
    }

    /** An installer whose attempt is over switches its machine off, so one that is on after a gap was started by someone else. */
    public static boolean installerSwitchesOff(HostRecord record) {
        return record.activeAttempt() == null && record.progress().atLeast(Milestone.INSTALLER_CALLED);
    }

    public static void bmcIsAway(HostContext context) {
        if (installerSwitchesOff(context.draft.build())
                || context.past(context.bmc.faultSince().plus(LONGEST_BLINK)))
            context.draft.marks.remove(Mark.POWERED_BY_INGOT);
    }

    /** Someone else may have used the machine. */
    public static void forget(HostContext context) {
        if (attemptIsActive(context) && requireNonNull(context.draft.attempt).awaitsEject())
            context.draft.marks.add(Mark.START_UNWATCHED);
        context.draft.marks.remove(Mark.POWERED_BY_INGOT);
        if (context.draft.partial != null) context.draft.marks.add(Mark.WRITE_UNWATCHED);
        if (context.draft.cleared != null)
            context.draft.cleared = context.draft.cleared.without(target -> target.kind() != Target.Kind.OWN_DISK);
        context.draft.attemptedAt = null;
    }

    public static void dropOutdated(HostContext context, Host host) {
        if (context.draft.marks.contains(Mark.START_UNWATCHED) && !startedTheInstaller(context.draft.build()))
            context.draft.marks.remove(Mark.START_UNWATCHED);
        if (context.draft.partial == null) context.draft.marks.remove(Mark.WRITE_UNWATCHED);
        if (context.draft.install == null || !context.draft.install.awaitsBoot())
            context.draft.marks.remove(Mark.BOOT_UNWATCHED);
        if (attemptIsActive(context)) {
            // A record of 0.1.0 has no time, and nor has an attempt that was paused.
            if (context.draft.attemptedAt == null) attemptBegan(context);
        } else if (context.draft.marks.contains(Mark.POWERED_BY_INGOT)) {
            Purpose wanted = HostDisruption.wanted(host, context.draft.build());
            if (wanted == null) context.draft.marks.remove(Mark.POWERED_BY_INGOT);
        }
        if (attemptIsActive(context) || context.draft.marks.contains(Mark.POWERED_BY_INGOT)) expire(context);
        else if (!remembersAnything(context)) context.draft.attemptedAt = null;
    }

    /** A time that dates no memory would only cause a commit when it expires. */
    private static boolean remembersAnything(HostContext context) {
        return (context.draft.partial != null && !context.draft.marks.contains(Mark.WRITE_UNWATCHED))
                || (context.draft.failure != null
                        && context.draft.cleared != null
                        && !context.draft.cleared.confirmed().isEmpty());
    }

    /** No attempt lasts this long while a daemon watches it, so an older memory has been through an outage. */
    public static void expire(HostContext context) {
        if (context.draft.attemptedAt == null) {
            context.draft.marks.remove(Mark.POWERED_BY_INGOT);
            if (context.draft.partial != null) context.draft.marks.add(Mark.WRITE_UNWATCHED);
            return;
        }
        Policy.Timeouts limits = context.policy.timeouts();
        Duration attempt = limits.shutdown()
                .plus(limits.bmc().multipliedBy(2))
                .plus(limits.networkBoot())
                .plus(limits.install());
        Duration age = Duration.between(context.draft.attemptedAt, context.situation.wallClock())
                .abs();
        if (age.compareTo(attempt) > 0 && age.compareTo(SHORTEST_MEMORY) > 0) forget(context);
    }

    /**
     * Switches off a machine that ingot started and now gives up on, while ingot still knows that it runs nothing. Left on, it
     * would count as in use at the next try. Returns null once there is no more to do.
     */
    public static @Nullable Action switchBackOff(HostContext context, Host host, Action poll) {
        if (!context.draft.marks.contains(Mark.POWERED_BY_INGOT)
                || context.draft.power != Power.ON
                || PowerSwitching.overdue(context)) return null;
        // An installer that has had its answer switches the machine off by itself.
        boolean installerRan = context.draft.progress.atLeast(Milestone.INSTALLER_CALLED);
        var patience = context.after(BmcPolling.requestTimeout(context.policy));
        if (installerRan && !context.past(patience)) return HostContext.by(patience, poll);
        if (PowerSwitching.reached(context, Power.OFF)) return poll;
        return PowerSwitching.off(
                context,
                host,
                obstacle -> obstacle == StopRules.Obstacle.DAEMON_MAY_BE_STALE ? Action.Simple.SYNC : poll);
    }

    private static boolean attemptIsActive(HostContext context) {
        return context.draft.attempt != null && context.draft.attempt.active();
    }
}
