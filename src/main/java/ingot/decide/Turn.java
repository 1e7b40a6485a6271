package ingot.decide;

import ingot.decide.Decision.Deadline;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.Condition;
import ingot.status.Draft;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** One decision in the making: the situation, and the record as the rules change it. */
final class Turn {
    final Situation in;
    final Draft r;
    final Policy policy;
    final BmcView bmc;
    final Instant now;
    Reply reply = Reply.Simple.WAIT;
    Deadline deadline = Deadline.RUNS;

    Turn(Situation in) {
        this.in = in;
        this.r = in.record().edit();
        this.policy = in.desired().policy();
        this.bmc = in.observed().bmc();
        this.now = in.now();
    }

    Decision decided(Action action) {
        return new Decision(r.build(), action, reply, deadline);
    }

    /** The call in hand, if it is from that attempt. */
    @Nullable
    Call callFrom(@Nullable Attempt attempt) {
        return in.call() != null && attempt != null && in.call().attempt().equals(attempt.id())
                ? in.call().call()
                : null;
    }

    /** Whether a successor would know what is on record, and this daemon was the owner a moment ago. */
    boolean mayAct() {
        return in.observed().pushed() && in.services().current();
    }

    /** Puts a fetch before a command, since another daemon may have taken over. Declared power is kept while Git is away, though. */
    Action onceCurrent(Action action) {
        return action.changesMachine()
                        && !in.services().current()
                        && in.services().git() == null
                ? Action.Simple.SYNC
                : action;
    }

    Instant after(Duration allowed) {
        return in.observed().since().plus(allowed);
    }

    /** The time to put into a record. Another process will read it, so it is the time of day. */
    Instant timeOfDay() {
        return in.wallClock().truncatedTo(ChronoUnit.SECONDS);
    }

    /** A time from a record, on the clock that deadlines go by. */
    Instant monotonic(Instant timeOfDay) {
        return now.plus(Duration.between(in.wallClock(), timeOfDay));
    }

    boolean past(Instant time) {
        return !now.isBefore(time);
    }

    /** The action once its time has come, and a wait until then. */
    Action at(Instant time, Action action) {
        return past(time) ? action : new Action.Wait(time);
    }

    /** Like the action, but it waits no longer than that. */
    static Action by(Instant limit, Action action) {
        boolean longer = action == Action.Simple.REST
                || (action instanceof Action.Wait wait && wait.until().isAfter(limit));
        return longer ? new Action.Wait(limit) : action;
    }

    /** Begins a new deadline, and asks for a decision under it. */
    Action restart() {
        deadline = Deadline.RESTARTS;
        return Action.Simple.AGAIN;
    }

    Action suspend(Action meanwhile) {
        deadline = Deadline.SUSPENDED;
        return meanwhile;
    }

    void show(Phase phase, @Nullable Stage stage, Reason reason, String message) {
        r.phase = phase;
        r.stage = stage;
        r.reason = reason;
        r.message = Text.plain(message);
        r.remedy = remedy(reason);
        r.waitsFor = null;
    }

    void show(Phase phase, @Nullable Stage stage, Finding finding) {
        show(phase, stage, finding.reason(), finding.message());
    }

    void showReady(String message) {
        r.phase = Phase.READY;
        r.stage = null;
        r.reason = null;
        r.message = message;
        r.remedy = null;
        r.waitsFor = null;
        r.marks.add(HostRecord.Mark.WAS_READY);
    }

    void condition(String type, @Nullable Finding finding) {
        r.condition(
                type,
                finding == null
                        ? null
                        : new Condition(
                                type, finding.reason(), Text.plain(finding.message()), remedy(finding.reason())));
    }

    private String remedy(Reason reason) {
        Host host = in.desired().hosts().get(in.name());
        return reason.remedy
                .replace("{host}", in.name())
                .replace("{next}", String.valueOf(r.reinstall + 1L))
                .replace("{secret}", host == null ? "" : host.bmc().credentials())
                .replace("{file}", r.declared == null ? "its file" : Text.plain(r.declared.file()));
    }
}
