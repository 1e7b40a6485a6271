package ingot.decide;

import ingot.decide.HostDecision.Deadline;
import ingot.decide.bmc.BmcView;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Attempt;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The working state of one decision for a host. The rules read the situation, and change the draft of the record, the
 * reply and the deadline.
 */
public final class HostContext {
    public final HostSituation situation;
    public final HostDraft draft;
    public final Policy policy;
    public final BmcView bmc;
    public final Instant now;
    public CallReply reply = CallReply.Simple.WAIT;
    public Deadline deadline = Deadline.RUNS;

    public HostContext(HostSituation situation) {
        this.situation = situation;
        this.draft = situation.record().edit();
        this.policy = situation.desired().policy();
        this.bmc = situation.observed().bmc();
        this.now = situation.now();
    }

    HostDecision decided(Action action) {
        return new HostDecision(draft.build(), action, reply, deadline);
    }

    /** Returns the call that waits for an answer, or null if there is none or it belongs to another attempt. */
    public @Nullable Call callFrom(@Nullable Attempt attempt) {
        return situation.call() != null
                        && attempt != null
                        && situation.call().attempt().equals(attempt.id())
                ? situation.call().call()
                : null;
    }

    /**
     * Whether a harmful step is safe to take now: the record is pushed, so the next daemon would know of the step, and
     * this daemon still owned the repository a moment ago.
     */
    public boolean mayAct() {
        return situation.observed().pushed() && situation.daemon().current();
    }

    /**
     * Returns the action, or a fetch in its place if the action is a BMC command and another daemon may have taken
     * over. While Git is unreachable the command goes ahead, so that ingot still keeps hosts at their declared power.
     */
    public Action onceCurrent(Action action) {
        return action.changesMachine()
                        && !situation.daemon().current()
                        && situation.daemon().git() == null
                ? Action.Simple.SYNC
                : action;
    }

    /** Returns the time that lies {@code allowed} after the start of the host's current deadline. */
    public Instant after(Duration allowed) {
        return situation.observed().since().plus(allowed);
    }

    /** Returns the time to store in a record. Another process will read it, so it comes from the wall clock. */
    public Instant timeOfDay() {
        return situation.wallClock().truncatedTo(ChronoUnit.SECONDS);
    }

    /** Converts a time from a record to the monotonic clock, which deadlines use. */
    public Instant monotonic(Instant timeOfDay) {
        return now.plus(Duration.between(situation.wallClock(), timeOfDay));
    }

    public boolean past(Instant time) {
        return !now.isBefore(time);
    }

    /** Returns the action if the time has come, and otherwise a wait until that time. */
    public Action at(Instant time, Action action) {
        return past(time) ? action : new Action.Wait(time);
    }

    /** Returns the action, except that a rest or a longer wait is cut short at the limit. */
    public static Action by(Instant limit, Action action) {
        boolean longer = action == Action.Simple.REST
                || (action instanceof Action.Wait wait && wait.until().isAfter(limit));
        return longer ? new Action.Wait(limit) : action;
    }

    /** Starts a new deadline for the host, and asks for another decision at once. */
    public Action restart() {
        deadline = Deadline.RESTARTS;
        return Action.Simple.AGAIN;
    }

    /** Stops the clock of the host's deadline, and returns the action to take meanwhile. */
    public Action suspend(Action meanwhile) {
        deadline = Deadline.SUSPENDED;
        return meanwhile;
    }

    public void show(Phase phase, @Nullable Stage stage, Reason reason, String message) {
        draft.phase = phase;
        draft.stage = stage;
        draft.reason = reason;
        draft.message = Text.plain(message);
        draft.remedy = remedy(reason);
        draft.waitsFor = null;
        draft.marks.removeAll(HostRecord.Mark.OF_THE_PHASE);
    }

    public void show(Phase phase, @Nullable Stage stage, Finding finding) {
        show(phase, stage, finding.reason(), finding.message());
    }

    public void showReady(String message) {
        draft.phase = Phase.READY;
        draft.stage = null;
        draft.reason = null;
        draft.message = message;
        draft.remedy = null;
        draft.waitsFor = null;
        draft.marks.removeAll(HostRecord.Mark.OF_THE_PHASE);
        draft.marks.add(HostRecord.Mark.WAS_READY);
    }

    public void condition(String type, @Nullable Finding finding) {
        draft.condition(
                type,
                finding == null
                        ? null
                        : new Condition(
                                type, finding.reason(), Text.plain(finding.message()), remedy(finding.reason())));
    }

    private String remedy(Reason reason) {
        Host host = situation.desired().hosts().get(situation.name());
        return reason.remedy
                .replace("{host}", situation.name())
                .replace("{next}", String.valueOf(draft.reinstall + 1L))
                .replace("{secret}", host == null ? "" : host.bmc().credentials())
                .replace("{file}", draft.declared == null ? "its file" : Text.plain(draft.declared.file()));
    }

    /**
     * Returns what the status shows now, or null for a Ready host. This is only for choosing what to show next, so that
     * a status does not flap. What a decision does must follow from the marks and the other fields.
     */
    public @Nullable Finding shown() {
        return draft.reason == null ? null : new Finding(draft.reason, draft.message);
    }

    /** Whether the status shows that reason now. Like {@link #shown}, this is only for choosing what to show. */
    public boolean isShowing(Reason reason) {
        return draft.reason == reason;
    }
}
