package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Answer;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Ability;
import ingot.status.Attempt;
import ingot.status.Excluded;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Target;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts a host's failures, and carries out the ruling on them. */
final class Failures {
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(5);

    private Failures() {}

    static Failure.Tried tried(Turn t, Host host) {
        Answer answer = t.in.desired().answers().get(host.name());
        return new Failure.Tried(
                Inputs.ofDocuments(host, t.in.desired()),
                t.bmc.secret(),
                answer != null && answer.action() == Answer.Choice.RETRY ? answer.time() : null,
                answer != null && answer.action() == Answer.Choice.CANCEL ? answer.time() : null);
    }

    /** Ends the attempt. It uses up a try unless the fault may be ours, or is shared. */
    static Action ofAttempt(Turn t, Host host, Attempt attempt, Finding why, Milestone missed) {
        return ofAttempt(t, host, attempt, why, missed, List.of());
    }

    /** The same, where confirming the {@code held} targets would let the next try get further. */
    static Action ofAttempt(Turn t, Host host, Attempt attempt, Finding why, Milestone missed, List<Target> held) {
        boolean maybeOurs = why.reason().kind != Reason.Kind.FAULT
                || (missed == Milestone.INSTALLER_CALLED
                        && !t.in.observed().boot().whole());
        t.r.attempt = attempt.at(Attempt.Step.ENDED);
        OwnWork.attemptEnds(t, attempt);
        // The write may have ended unheard, and its system may run by now.
        if (attempt.permit() != null && why.reason() == Reason.INSTALL_TIMED_OUT) {
            t.r.marks.add(Mark.START_UNWATCHED);
            // Without a mark on the disk, nothing would tell that write from what a person has put there since.
            if (!t.in.services().bootSetup().abilities().contains(Ability.MARK)) t.r.marks.add(Mark.WRITE_UNWATCHED);
        }
        if (attempt.purpose() != Attempt.Purpose.BOOT && t.r.progress.atLeast(missed)) {
            t.r.progress = missed == Milestone.WRITTEN ? Milestone.INSTALLER_CALLED : Milestone.BMC_REACHED;
        }
        if (why.reason().kind == Reason.Kind.NEEDS_PERSON) {
            // Whatever it runs next is its own again, and to disturb that needs new consent.
            t.r.cleared = null;
            if (why.reason() == Reason.IDENTITY_MISMATCH) t.r.marks.remove(Mark.POWERED_BY_INGOT);
        }
        return note(t, host, why, missed, false, !maybeOurs, held);
    }

    static Action outsideAttempt(Turn t, Host host, Finding why, Milestone missed) {
        return outsideAttempt(t, host, why, missed, List.of());
    }

    static Action outsideAttempt(Turn t, Host host, Finding why, Milestone missed, List<Target> held) {
        Failure last = t.r.failure;
        boolean nothingNew = last != null
                && last.reason() == why.reason()
                && last.missed() == missed
                && last.held().equals(held)
                && (last.shared() ? why.reason() != Reason.BMC_AUTH_REFUSED : last.tries() > t.policy.retries());
        // A BMC that stays dead makes no further commits.
        return nothingNew ? t.restart() : note(t, host, why, missed, true, true, held);
    }

    /** Asks for a confirmation in the middle of a join, which goes on meanwhile and uses up no try. */
    static void hold(Turn t, Host host, Finding why, List<Target> targets) {
        Failure last = t.r.failure;
        t.r.failure = new Failure(
                why.reason(),
                Text.plain(why.message()),
                Milestone.JOINED,
                last == null ? 0 : last.tries(),
                last == null ? 0 : last.inARow(),
                t.timeOfDay(),
                false,
                false,
                tried(t, host),
                targets);
    }

    private static Action note(
            Turn t,
            Host host,
            Finding why,
            Milestone missed,
            boolean outsideAttempt,
            boolean counts,
            List<Target> held) {
        Failure last = t.r.failure;
        boolean shared = last != null && last.shared() && last.reason() == why.reason() && held.isEmpty();
        int tries = (last == null ? 0 : last.tries()) + (counts && !shared ? 1 : 0);
        t.r.failure = new Failure(
                why.reason(),
                Text.plain(why.message()),
                missed,
                tries,
                last == null ? 1 : last.inARow() + 1,
                t.timeOfDay(),
                outsideAttempt,
                shared,
                tried(t, host),
                held);
        t.show(why.reason().kind == Reason.Kind.NEEDS_PERSON ? Phase.BLOCKED : Phase.FAILED, missed.stage, why);
        return t.restart();
    }

    /** Absent if the host has no failure, or may try again now. */
    static @Nullable Action await(Turn t, Host host, Action poll) {
        Failure failure = t.r.failure;
        if (failure == null) return null;
        HostRecord record = t.r.build();
        boolean nothingToTry = Grounds.of(host, record) == null
                && !Grounds.awaitsBoot(host, record)
                && !Grounds.awaitsJoin(host, record);
        // Consent to cut the power would change nothing for a machine that may no longer be stopped at all.
        boolean stopIsOff = asksToForce(failure) && Gate.inUse(host, record);
        if (!failure.outsideAttempt() && (nothingToTry || stopIsOff)) {
            t.r.failure = null;
            return null;
        }
        // Starting shows what these boot files lack, and no back-off changes that.
        if (failure.reason() == Reason.BOOT_FILES_OUTDATED
                && !t.in.services().bootSetup().abilities().contains(Ability.DISABLE)) return null;
        Ruling ruling = t.in.standing().ruling();
        if (ruling != null && ruling.shared()) t.r.failure = failure.asShared();
        boolean givenUp = ruling != null && (ruling.kind() != Ruling.Kind.RETRY || ruling.notBefore() != null);
        Action leaving = givenUp && !failure.outsideAttempt() ? OwnWork.switchBackOff(t, host, poll) : null;
        if (leaving != null) {
            show(t);
            return leaving;
        }
        if (ruling != null && ruling.kind() == Ruling.Kind.EXCLUDE) {
            t.r.excluded = new Excluded(
                    t.in.newId(),
                    true,
                    failure.missed().stage,
                    failure.reason(),
                    failure.message() + " (" + (failure.tries() == 1 ? "1 try" : failure.tries() + " tries") + ")",
                    t.timeOfDay(),
                    failure.inputs().documents());
            return t.restart();
        }
        // Asking a BMC harms nothing, so it goes on whatever the ruling.
        if (failure.outsideAttempt()) return null;
        // A try that has reached the gate stays there, also for a plan or a new daemon that has no ruling yet.
        if (t.in.record().has(HostRecord.Mark.ASKS_FOR_CLEARANCE)
                && (ruling == null || ruling.kind() == Ruling.Kind.RETRY)) return null;
        if (ruling == null || ruling.kind() != Ruling.Kind.RETRY) {
            show(t);
            return poll;
        }
        Instant due = ruling.notBefore() != null
                ? t.monotonic(ruling.notBefore())
                : t.after(backOff(t.policy, failure.inARow()));
        if (t.past(due)) return null;
        show(t);
        return Turn.by(due, poll);
    }

    /** Whether a system has ignored the request to shut down in every try, so that only a person can take it further. */
    static boolean awaitsConsentToForce(Failure failure, Policy policy) {
        return failure.reason() == Reason.POWER_NEVER_WENT_OFF
                && !failure.held().isEmpty()
                && failure.tries() > policy.retries();
    }

    /** The system that would not shut down is off, so the next one that runs has not been asked yet. */
    static void wentOff(Turn t) {
        Failure failure = t.r.failure;
        if (failure == null || !asksToForce(failure)) return;
        t.r.failure = awaitsConsentToForce(failure, t.policy) ? null : failure.holding(List.of());
    }

    private static boolean asksToForce(Failure failure) {
        return failure.held().stream().anyMatch(target -> target.kind() == Target.Kind.FORCE_OFF);
    }

    static void show(Turn t) {
        Failure failure = requireNonNull(t.r.failure);
        Phase phase = failure.reason().kind == Reason.Kind.NEEDS_PERSON ? Phase.BLOCKED : Phase.FAILED;
        t.show(phase, failure.missed().stage, failure.reason(), failure.message());
        if (asksToForce(failure) && failure.reason() != Reason.POWER_NEVER_WENT_OFF)
            t.r.remedy += " (To let ingot cut the power and start it again: ingot confirm " + t.in.name() + ")";
        Ruling ruling = t.in.standing().ruling();
        if (ruling != null && !ruling.note().isEmpty())
            t.r.remedy = ruling.note().replace("{host}", t.in.name()) + " " + t.r.remedy;
        if (ruling != null && ruling.kind() == Ruling.Kind.ASK) t.r.waitsFor = HostRecord.Wait.ANSWER;
        if (ruling != null && ruling.kind() == Ruling.Kind.STOP) t.r.waitsFor = HostRecord.Wait.PERSON;
    }

    /** Doubles from 30 s, or from less where the Fleet's timeouts are short. */
    static Duration backOff(Policy policy, int tries) {
        Duration first = Durations.clamp(
                policy.timeouts().networkBoot().dividedBy(20), Duration.ofMillis(100), Duration.ofSeconds(30));
        return Durations.atMost(first.multipliedBy(1L << Math.min(Math.max(tries - 1, 0), 16)), LONGEST_BACK_OFF);
    }
}
