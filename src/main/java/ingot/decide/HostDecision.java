package ingot.decide;

import ingot.status.host.HostRecord;

/** The result of one decision. The caller saves the record first, and only then acts and replies. */
public record HostDecision(HostRecord record, Action action, CallReply reply, Deadline deadline) {
    public enum Deadline {
        RUNS,
        RESTARTS,
        /** The host is not at fault for this wait, so the clock of its deadline stands still. */
        SUSPENDED
    }
}
