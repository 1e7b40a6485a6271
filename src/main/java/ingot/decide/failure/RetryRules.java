package ingot.decide.failure;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.attempt.AttemptJob;
import ingot.decide.attempt.BurnInStage;
import ingot.decide.attempt.DiskJob;
import ingot.decide.attempt.RescueRules;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InputDigests;
import ingot.decide.record.OwnActions;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.Answer;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.Excluded;
import ingot.status.host.Failure;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Milestone;
import ingot.status.host.Target;
import ingot.status.report.InstallerAbility;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts a host's failures, and carries out the {@link FailureAction} that {@link ExclusionRules} chose for it. */
public final class RetryRules {
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(5);

    private RetryRules() {}

    public static Failure.Tried tried(HostContext context, Host host) {
        Answer answer = context.situation.desired().answers().get(host.name());
        return new Failure.Tried(
                InputDigests.ofDocuments(host, context.situation.desired()),
                context.bmc.secret(),
                lastRetry(context),
                answer != null && answer.action() == Answer.Choice.CANCEL ? answer.time() : null);
    }

    /**
     * Ends the attempt as failed. This uses up a try, unless the fault may be the daemon's or is shared with other
     * hosts.
     */
    public static Action failAttempt(HostContext context, Host host, Attempt attempt, Finding why, Milestone missed) {
        return failAttempt(context, host, attempt, why, missed, List.of());
    }

    /** Ends the attempt as failed, where confirming the {@code held} targets would let the next try get further. */
    public static Action failAttempt(
            HostContext context, Host host, Attempt attempt, Finding why, Milestone missed, List<Target> held) {
        boolean maybeOurs = why.reason().kind != Reason.Kind.FAULT
                || (missed == Milestone.INSTALLER_CALLED
                        && !context.situation.observed().boot().whole());
        context.draft.attempt = attempt.at(Attempt.Step.ENDED);
        OwnActions.attemptEnds(context, attempt);
        BurnInStage.end(context.draft);
        // The write may have finished without ingot hearing of it, and the new system may be running by now.
        if (attempt.permit() != null && why.reason() == Reason.INSTALL_TIMED_OUT) {
            context.draft.marks.add(Mark.START_UNWATCHED);
            // An old installer does not label a disk as unfinished, so ingot could not tell that write from a person's
            // data.
            if (!context.situation.daemon().bootSetup().abilities().contains(InstallerAbility.MARK))
                context.draft.marks.add(Mark.WRITE_UNWATCHED);
        }
        if (AttemptJob.of(attempt) instanceof DiskJob && context.draft.progress.atLeast(missed)) {
            context.draft.progress = missed == Milestone.WRITTEN ? Milestone.INSTALLER_CALLED : Milestone.BMC_REACHED;
        }
        if (why.reason().kind == Reason.Kind.NEEDS_PERSON) {
            // The machine goes back to its own system, and disturbing that again needs a new clearance.
            context.draft.cleared = null;
            if (why.reason() == Reason.IDENTITY_MISMATCH) context.draft.marks.remove(Mark.POWERED_BY_INGOT);
        }
        return recordFailure(context, host, why, missed, false, !maybeOurs, held);
    }

    /** Records a failure that an attempt is known to end with, in place of making that attempt. It uses up no try. */
    public static Action failBeforeAttempt(HostContext context, Host host, Finding why) {
        return recordFailure(context, host, why, Milestone.POWERED, false, false, List.of());
    }

    public static Action failOutsideAttempt(HostContext context, Host host, Finding why, Milestone missed) {
        return failOutsideAttempt(context, host, why, missed, List.of());
    }

    public static Action failOutsideAttempt(
            HostContext context, Host host, Finding why, Milestone missed, List<Target> held) {
        Failure last = context.draft.failure;
        boolean nothingNew = last != null
                && last.reason() == why.reason()
                && last.missed() == missed
                && last.held().equals(held)
                && (last.shared() ? why.reason() != Reason.BMC_AUTH_REFUSED : last.tries() > context.policy.retries());
        // A failure that only repeats is not recorded, so that a BMC which stays dead causes no further commits.
        return nothingNew ? context.restart() : recordFailure(context, host, why, missed, true, true, held);
    }

    /** Asks for a confirmation in the middle of a join. The attempt goes on meanwhile, and uses up no try. */
    public static void hold(HostContext context, Host host, Finding why, List<Target> targets) {
        Failure last = context.draft.failure;
        context.draft.failure = new Failure(
                why.reason(),
                Text.plain(why.message()),
                Milestone.JOINED,
                last == null ? 0 : last.tries(),
                last == null ? 0 : last.inARow(),
                context.timeOfDay(),
                false,
                false,
                tried(context, host),
                targets);
    }

    private static Action recordFailure(
            HostContext context,
            Host host,
            Finding why,
            Milestone missed,
            boolean outsideAttempt,
            boolean counts,
            List<Target> held) {
        Failure last = context.draft.failure;
        boolean shared = last != null && last.shared() && last.reason() == why.reason() && held.isEmpty();
        int tries = (last == null ? 0 : last.tries()) + (counts && !shared ? 1 : 0);
        context.draft.failure = new Failure(
                why.reason(),
                Text.plain(why.message()),
                missed,
                tries,
                last == null ? 1 : last.inARow() + 1,
                context.timeOfDay(),
                outsideAttempt,
                shared,
                tried(context, host),
                held);
        context.show(why.reason().kind == Reason.Kind.NEEDS_PERSON ? Phase.BLOCKED : Phase.FAILED, missed.stage, why);
        return context.restart();
    }

    /**
     * Returns the action for a host that must wait after a failure, or null if it has no failure or may try again now.
     */
    public static @Nullable Action await(HostContext context, Host host, Action poll) {
        Failure failure = context.draft.failure;
        if (failure == null) return null;
        HostRecord record = context.draft.build();
        boolean nothingToTry = WipeReason.of(host, record) == null
                && !RescueRules.isDue(host, record)
                && !WipeReason.awaitsBoot(host, record)
                && !WipeReason.awaitsJoin(host, record);
        // Consent to cut the power would change nothing for a machine that may no longer be stopped at all.
        boolean stopIsOff = asksToForce(failure) && ClearanceCheck.inUse(host, record);
        if (!failure.outsideAttempt() && (nothingToTry || stopIsOff)) {
            context.draft.failure = null;
            return null;
        }
        // No back-off helps with outdated boot files. Go on to AttemptStart, which shows what they lack.
        if (failure.reason() == Reason.BOOT_FILES_OUTDATED
                && !context.situation.daemon().bootSetup().abilities().contains(InstallerAbility.DISABLE)) return null;
        FailureAction failureAction = context.situation.constraints().failureAction();
        if (failureAction != null && failureAction.shared()) context.draft.failure = failure.asShared();
        boolean givenUp = failureAction != null
                && (failureAction.kind() != FailureAction.Kind.RETRY || failureAction.notBefore() != null);
        Action switchingOff =
                givenUp && !failure.outsideAttempt() ? OwnActions.switchBackOff(context, host, poll) : null;
        if (switchingOff != null) {
            show(context);
            return switchingOff;
        }
        if (failureAction != null && failureAction.kind() == FailureAction.Kind.EXCLUDE) {
            context.draft.excluded = new Excluded(
                    context.situation.newId(),
                    true,
                    failure.missed().stage,
                    failure.reason(),
                    failure.message() + " (" + (failure.tries() == 1 ? "1 try" : failure.tries() + " tries") + ")",
                    context.timeOfDay(),
                    failure.inputs().documents(),
                    Corrections.suspects(failure.reason(), context.situation.desired(), host.name()));
            return context.restart();
        }
        // Asking a BMC harms nothing, so that goes on whatever the action for the failure is.
        if (failure.outsideAttempt()) return null;
        // The back-off is over for a try that already waits for a clearance, or for a machine that is in use. That also
        // goes for ingot plan and for a daemon that has just started, where failureAction is still null.
        boolean inUse = ClearanceCheck.inUse(host, record)
                && record.phase() == Phase.BLOCKED
                && failure.reason().kind != Reason.Kind.NEEDS_PERSON;
        // Hosts that share a fault take turns at trying, and must not wait for one that can't try.
        if (inUse && failureAction != null && failureAction.shared()) {
            context.draft.failure = null;
            return null;
        }
        if ((inUse || context.situation.record().has(HostRecord.Mark.ASKS_FOR_CLEARANCE))
                && (failureAction == null || failureAction.kind() == FailureAction.Kind.RETRY)) return null;
        if (failureAction == null || failureAction.kind() != FailureAction.Kind.RETRY) {
            show(context);
            return poll;
        }
        Instant due = failureAction.notBefore() != null
                ? context.monotonic(failureAction.notBefore())
                : context.after(backOff(context.policy, failure.inARow()));
        if (context.past(due)) return null;
        show(context);
        return HostContext.by(due, poll);
    }

    /**
     * Whether a system has ignored the request to shut down in every try, so that only a person can get the host
     * further.
     */
    public static boolean awaitsConsentToForce(Failure failure, Policy policy) {
        return failure.reason() == Reason.POWER_NEVER_WENT_OFF
                && !failure.held().isEmpty()
                && failure.tries() > policy.retries();
    }

    /**
     * Withdraws the request to cut the power, because the system that would not shut down is off. The next system that
     * runs must be asked to shut down first.
     */
    public static void wentOff(HostContext context) {
        Failure failure = context.draft.failure;
        if (failure == null || !asksToForce(failure)) return;
        context.draft.failure = awaitsConsentToForce(failure, context.policy) ? null : failure.holding(List.of());
    }

    /**
     * Withdraws the request to cut the power after a gap in ingot's watch. Another system may run by now, which must be
     * asked to shut down first. The failure stays, because it may be what halts a roll.
     */
    public static void withdrawForce(HostDraft draft) {
        Failure failure = draft.failure;
        if (failure == null || !asksToForce(failure)) return;
        draft.failure = (failure.reason() == Reason.POWER_NEVER_WENT_OFF ? failure.withAllTriesLeft() : failure)
                .holding(List.of());
    }

    private static boolean asksToForce(Failure failure) {
        return failure.held().stream().anyMatch(target -> target.kind() == Target.Kind.FORCE_OFF);
    }

    public static void show(HostContext context) {
        Failure failure = requireNonNull(context.draft.failure);
        Phase phase = failure.reason().kind == Reason.Kind.NEEDS_PERSON ? Phase.BLOCKED : Phase.FAILED;
        context.show(phase, failure.missed().stage, failure.reason(), failure.message());
        if (asksToForce(failure) && failure.reason() != Reason.POWER_NEVER_WENT_OFF)
            context.draft.remedy +=
                    " (To let ingot cut the power and start it again: ingot confirm " + context.situation.name() + ")";
        FailureAction failureAction = context.situation.constraints().failureAction();
        if (failureAction != null && !failureAction.note().isEmpty())
            context.draft.remedy =
                    failureAction.note().replace("{host}", context.situation.name()) + " " + context.draft.remedy;
        if (failureAction != null && failureAction.kind() == FailureAction.Kind.ASK)
            context.draft.waitsFor = HostRecord.Wait.ANSWER;
        if (failureAction != null && failureAction.kind() == FailureAction.Kind.STOP)
            context.draft.waitsFor = HostRecord.Wait.PERSON;
    }

    /**
     * Returns the pause before the next try. It doubles from 30 seconds, or from less if the Fleet's timeouts are
     * short.
     */
    static Duration backOff(Policy policy, int tries) {
        Duration first = Durations.clamp(
                policy.timeouts().networkBoot().dividedBy(20), Duration.ofMillis(100), Duration.ofSeconds(30));
        return Durations.atMost(first.multipliedBy(1L << Math.min(Math.max(tries - 1, 0), 16)), LONGEST_BACK_OFF);
    }

    /** Returns the time of the host's retry answer in the repository, or null if it has none. */
    public static @Nullable String lastRetry(HostContext context) {
        Answer answer = context.situation.desired().answers().get(context.situation.name());
        return answer != null && answer.action() == Answer.Choice.RETRY ? answer.time() : null;
    }

    /** Whether a person has asked for a retry since the one that was {@code seen}. */
    public static boolean retriedSince(HostContext context, @Nullable String seen) {
        String retry = lastRetry(context);
        return retry != null && !retry.equals(seen);
    }
}
