package ingot.decide.record;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.attempt.BurnInStage;
import ingot.decide.attempt.RescueRules;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.failure.RetryRules;
import ingot.decide.firmware.FirmwareSync;
import ingot.decide.identity.BmcIdentity;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.power.PowerSwitching;
import ingot.decide.power.Reboots;
import ingot.decide.power.StopRules;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Manages what ingot remembers of its own actions: that it switched a machine on, and that it began a write. A person
 * may put the machine to use whenever ingot is not watching. So these memories end when ingot stops watching, and so
 * does consent to destroy foreign data.
 */
public final class OwnActions {
    private static final Duration SHORTEST_MEMORY = Duration.ofHours(1);

    /**
     * A BMC may be silent for this long before ingot counts as not watching. A few lost packets take less time, and
     * putting a machine to use takes more.
     */
    private static final Duration LONGEST_HARMLESS_SILENCE = Duration.ofMinutes(2);

    private OwnActions() {}

    public static void attemptBegan(HostContext context) {
        context.draft.attemptedAt = context.timeOfDay();
    }

    /** Whether the record has memories that a gap in ingot's watch would end. */
    public static boolean areRemembered(HostRecord record) {
        return startedTheInstaller(record) || (record.partial() != null && !record.has(Mark.WRITE_UNWATCHED));
    }

    /**
     * Whether the machine is on its way to the installer, or runs one that has finished and waits for its ISO to be
     * ejected.
     */
    public static boolean startedTheInstaller(HostRecord record) {
        Attempt attempt = record.activeAttempt();
        return record.has(Mark.POWERED_BY_INGOT) || (attempt != null && attempt.awaitsEject());
    }

    /** Forgets that ingot switched the machine on, if the attempt ends before it has sent the command to do so. */
    public static void attemptEnds(HostContext context, Attempt attempt) {
        BmcView.Sent sent = context.bmc.sent();
        boolean stillOff =
                sent == null ? context.situation.observed().boot().whole() : sent.command() != Action.Request.POWER_ON;
        if (attempt.step() == Attempt.Step.POWER_ON && stillOff) context.draft.marks.remove(Mark.POWERED_BY_INGOT);
        if (!context.draft.marks.contains(Mark.POWERED_BY_INGOT)) dropUncountedClearance(context.draft, attempt);
    }

    private static void forgetStart(HostDraft draft) {
        if (draft.marks.remove(Mark.POWERED_BY_INGOT) && draft.attempt != null && !draft.attempt.active())
            dropUncountedClearance(draft, draft.attempt);
    }

    /**
     * The clearance of a machine that was off never counted towards {@code confirmAbove}, so it covers only the stop of
     * what ingot has started.
     */
    private static void dropUncountedClearance(HostDraft draft, Attempt attempt) {
        if (draft.install == null
                && !attempt.wasRunning()
                && attempt.permit() == null
                && draft.cleared != null
                && draft.cleared.confirmed().isEmpty()) draft.cleared = null;
    }

    public static void writeBegan(HostContext context, Attempt.Permit permit) {
        context.draft.partial = permit.work().disks().get(0);
        context.draft.marks.remove(Mark.WRITE_UNWATCHED);
    }

    /** Ends the memories of a host that is excluded, paused, invalid, in conflict or no longer declared. */
    public static void stopWatching(HostContext context) {
        forget(context);
        RetryRules.withdrawForce(context.draft);
        BurnInStage.end(context.draft);
        FirmwareSync.withdrawAll(context.draft);
        Reboots.loseSight(context.draft);
        RescueRules.loseSight(context.draft);
        if (context.draft.install != null && context.draft.install.awaitsBoot())
            context.draft.marks.add(Mark.BOOT_UNWATCHED);
        // Drop the clearance. By the time that ingot looks again, the machine may run something else, or another
        // revision may ask for the stop.
        if (!attemptIsActive(context) || requireNonNull(context.draft.attempt).step() == Attempt.Step.POWER_OFF)
            context.draft.cleared = null;
        if (context.draft.powerReached == Power.OFF && !context.draft.marks.contains(Mark.LEFT_OFF))
            context.draft.powerReached = null;
    }

    /**
     * Whether the installer of an attempt that is over has switched its machine off. If such a machine is on after a
     * gap in ingot's watch, someone else started it.
     */
    private static boolean installerSwitchesOff(HostRecord record) {
        return record.activeAttempt() == null && record.progress().atLeast(Milestone.INSTALLER_CALLED);
    }

    public static void bmcIsAway(HostContext context) {
        boolean longAway = context.past(context.bmc.faultSince().plus(LONGEST_HARMLESS_SILENCE));
        if (longAway || installerSwitchesOff(context.draft.build())) forgetStart(context.draft);
        if (longAway) forgetWrite(context);
    }

    /** Ends the memory of an unfinished write, because someone may have put a system on that disk since. */
    public static void forgetWrite(HostContext context) {
        if (context.draft.partial != null) context.draft.marks.add(Mark.WRITE_UNWATCHED);
    }

    /** Returns the record as it must be after the daemon was down or stood still, at most from that time on. */
    public static HostRecord afterAGap(HostRecord record, Instant since, Instant wallClock) {
        Instant from =
                record.attemptedAt() != null && record.attemptedAt().isAfter(since) ? record.attemptedAt() : since;
        return Duration.between(from, wallClock).abs().compareTo(LONGEST_HARMLESS_SILENCE) > 0
                ? unwatched(record)
                : record;
    }

    /** Returns the record of a machine that someone else may have put to use while no daemon watched it. */
    public static HostRecord unwatched(HostRecord record) {
        HostDraft draft = record.edit();
        forgetStart(draft);
        if (startedTheInstaller(draft.build())) draft.marks.add(Mark.START_UNWATCHED);
        // An installer that is still writing says so within a minute, and its write then counts as watched again.
        if (record.partial() != null) draft.marks.add(Mark.WRITE_UNWATCHED);
        return draft.build();
    }

    /** Ends the memories, because someone else may have used the machine. */
    public static void forget(HostContext context) {
        if (attemptIsActive(context) && requireNonNull(context.draft.attempt).awaitsEject())
            context.draft.marks.add(Mark.START_UNWATCHED);
        forgetStart(context.draft);
        forgetWrite(context);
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
            // The time is missing from a record of release 0.1.0, and from an attempt that was paused.
            if (context.draft.attemptedAt == null) attemptBegan(context);
        } else if (context.draft.marks.contains(Mark.POWERED_BY_INGOT)) {
            Purpose wanted = DrainAndStop.wanted(host, context.draft.build());
            boolean leftAlone =
                    wanted == Purpose.POWER_OFF && MachineIdentity.hardwareChanged(host, context.draft.build());
            if (wanted == null || leftAlone) context.draft.marks.remove(Mark.POWERED_BY_INGOT);
        }
        if (context.draft.partial != null && !attemptIsActive(context) && !expectsATry(host, context.draft.build()))
            forgetWrite(context);
        if (attemptIsActive(context) || context.draft.marks.contains(Mark.POWERED_BY_INGOT)) expire(context);
        else if (!remembersAnything(context)) context.draft.attemptedAt = null;
    }

    /**
     * Whether the document asks for another try, and the last one did not end at something that a person must look at.
     */
    private static boolean expectsATry(Host host, HostRecord record) {
        boolean needsAPerson = record.failure() != null && record.failure().reason().kind == Reason.Kind.NEEDS_PERSON;
        return WipeReason.of(host, record) != null && !needsAPerson;
    }

    /**
     * Whether anything still depends on {@code attemptedAt}. If nothing does, keeping the time would only cause a
     * commit when it expires.
     */
    private static boolean remembersAnything(HostContext context) {
        return (context.draft.partial != null && !context.draft.marks.contains(Mark.WRITE_UNWATCHED))
                || (context.draft.failure != null
                        && context.draft.cleared != null
                        && !context.draft.cleared.confirmed().isEmpty());
    }

    /**
     * Ends memories that are older than the longest attempt. No attempt lasts that long while a daemon watches it, so
     * there has been an outage since.
     */
    public static void expire(HostContext context) {
        if (context.draft.attemptedAt == null) {
            forgetStart(context.draft);
            forgetWrite(context);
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
     * Switches off a machine that ingot started and now gives up on, while ingot still knows that it runs nothing. If
     * left on, the machine would count as in use at the next try. Returns null once there is nothing more to do.
     */
    public static @Nullable Action switchBackOff(HostContext context, Host host, Action poll) {
        if (!context.draft.marks.contains(Mark.POWERED_BY_INGOT)
                || context.draft.power != Power.ON
                || PowerSwitching.overdue(context)) return null;
        // Only a person can allow cutting the power of a machine that may be another host's.
        boolean held =
                context.draft.failure != null && !context.draft.failure.held().isEmpty();
        if ((held || PowerSwitching.ignoredShutdown(context))
                && BmcIdentity.mayBeAnotherHosts(context, host, context.draft.build())) return null;
        // An installer that has received its answer switches the machine off by itself, so give it time.
        boolean installerRan = context.draft.progress.atLeast(Milestone.INSTALLER_CALLED);
        var graceEnds = context.after(BmcPolling.requestTimeout(context.policy));
        if (installerRan && !context.past(graceEnds)) return HostContext.by(graceEnds, poll);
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
