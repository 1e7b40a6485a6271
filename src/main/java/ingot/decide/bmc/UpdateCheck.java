package ingot.decide.bmc;

import ingot.status.report.BmcFault;
import ingot.status.report.UpdateStatus;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The last request to a BMC about a firmware update, and its result.
 *
 * @param upload the id of the upload that the request was about
 * @param unsent whether this process has only asked if that upload may begin. No other process knows the id before it
 *     is recorded, so this is the one proof that the BMC has not been given the file
 * @param status the BMC's answer; null if there was none
 * @param fault why there was none; null while the request is on its way
 * @param since when the BMC first gave this answer, with no other in between
 */
public record UpdateCheck(
        String upload,
        boolean unsent,
        @Nullable UpdateStatus status,
        @Nullable BmcFault fault,
        Instant at,
        Instant since) {

    /** Two answers that are further apart say nothing of the time between them. */
    private static final Duration LONGEST_GAP = Duration.ofMinutes(5);

    public UpdateStatus.@Nullable State state() {
        return status == null ? null : status.state();
    }

    UpdateCheck after(@Nullable UpdateCheck last) {
        // Each question about readiness has an id of its own.
        boolean same = last != null
                && last.unsent == unsent
                && (unsent || last.upload.equals(upload))
                && last.state() == state()
                && at.isBefore(last.at.plus(LONGEST_GAP));
        return last != null && same ? new UpdateCheck(upload, unsent, status, fault, at, last.since) : this;
    }
}
