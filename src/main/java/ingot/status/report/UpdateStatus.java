package ingot.status.report;

import org.jspecify.annotations.Nullable;

/**
 * What a BMC shows of a firmware update.
 *
 * @param task the driver's name for the BMC's task, to be given back with the next question; null if none is known
 * @param baseline what the driver needs in order to tell a later task from those that are there now; empty unless the
 *     question was whether an update may begin
 * @param detail the BMC's reason for {@code FAILED}, as one plain sentence that contains no secret; otherwise empty
 */
public record UpdateStatus(State state, @Nullable String task, String baseline, String detail) {

    public enum State {
        /** The BMC lists its tasks, and surely has none for this update. */
        NONE,
        /** The BMC has accepted the update, and has not begun it. It may be waiting for the machine to start. */
        WAITING,
        RUNNING,
        /** The BMC has finished its part. The firmware may still need a start of the machine, or of the BMC. */
        WRITTEN,
        FAILED,
        /** The BMC answers, but does not tell: the task is gone, or the BMC has restarted, or it lists no tasks. */
        UNKNOWN
    }

    public static UpdateStatus of(State state, @Nullable String task) {
        return new UpdateStatus(state, task, "", "");
    }

    public static UpdateStatus failed(String detail) {
        return new UpdateStatus(State.FAILED, null, "", detail);
    }
}
