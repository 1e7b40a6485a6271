package ingot.decide;

import ingot.status.HostRecord;

/** What to remember, do and answer, in that order. */
public record Decision(HostRecord record, Action action, Reply reply, Deadline deadline) {
    public enum Deadline {
        RUNS,
        RESTARTS,
        /** The host is not at fault for this wait: its clock stands still meanwhile. */
        SUSPENDED
    }
}
