package ingot.reconcile;

import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.TreeMap;

/** Shifts the times in the records when the system's clock is corrected, so that each event keeps its age. */
final class ClockSteps {
    /** A smaller correction changes no decision, and is not worth a commit. */
    private static final Duration LEAST = Duration.ofMinutes(1);

    private final Loop loop;
    private final RecordStore store;
    private Duration offset;

    ClockSteps(Loop loop, RecordStore store) {
        this.loop = loop;
        this.store = store;
        this.offset = Duration.between(loop.now(), loop.wallClock());
    }

    void follow() {
        Duration step =
                Duration.between(loop.now(), loop.wallClock()).minus(offset).truncatedTo(ChronoUnit.SECONDS);
        if (step.abs().compareTo(LEAST) < 0) return;
        offset = offset.plus(step);
        new TreeMap<>(store.records()).forEach((name, record) -> store.put(name, moved(record, step)));
    }

    private static HostRecord moved(HostRecord record, Duration step) {
        HostDraft draft = record.edit();
        if (draft.switchedOffAt != null) draft.switchedOffAt = draft.switchedOffAt.plus(step);
        if (draft.attemptedAt != null) draft.attemptedAt = draft.attemptedAt.plus(step);
        if (draft.failure != null)
            draft.failure = draft.failure.at(draft.failure.at().plus(step));
        if (draft.excluded != null)
            draft.excluded = draft.excluded.at(draft.excluded.at().plus(step));
        return draft.build();
    }
}
