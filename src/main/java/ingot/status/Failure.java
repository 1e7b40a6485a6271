package ingot.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The last failure of a bring-up that is not over.
 *
 * @param missed the milestone that was not reached
 * @param outsideAttempt it was seen by asking the BMC, and ends as soon as that looks better
 * @param shared others fail alike, so it uses up no tries
 * @param inputs what was tried, so that a change is tried at once
 */
public record Failure(
        Reason reason,
        String message,
        Milestone missed,
        int tries,
        Instant at,
        boolean outsideAttempt,
        boolean shared,
        Tried inputs) {

    /** Digests of the host with its profile, and of its secret; and the last retry that a person had asked for. */
    public record Tried(
            String documents, String secret, @Nullable String retry) {}

    public Failure asShared() {
        return new Failure(reason, message, missed, tries, at, outsideAttempt, true, inputs);
    }
}
