package ingot.decide;

import ingot.status.host.HostRecord;

/** What to remember, do and answer, in that order. */
public record HostDecision(HostRecord record, Action action, CallReply reply, Deadline deadline) {
    public enum Deadline {
        RUNS,
        RESTARTS,
        /** The host is not at fault for this wait: its clock stands still meanwhile. */
        SUSPENDED
    }
}
