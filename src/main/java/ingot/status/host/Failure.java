package ingot.status.host;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.Reason;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last failure of a bring-up that is not over.
 *
 * @param missed the milestone that was not reached
 * @param inARow the failures so far, whether or not they used up a try
 * @param outsideAttempt it was seen by asking the BMC, and ends as soon as that looks better
 * @param shared others fail alike, so it uses up no tries
 * @param inputs what was tried, so that a change is tried at once
 * @param held what a person must confirm for the host to get further
 */
public record Failure(
        Reason reason,
        String message,
        Milestone missed,
        int tries,
        int inARow,
        Instant at,
        boolean outsideAttempt,
        boolean shared,
        Tried inputs,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Target> held) {

    /** Digests of the host with its profile, and of its secret; and the time of the answer that stood then. */
    public record Tried(
            String documents,
            String secret,
            @Nullable String retry,
            @Nullable String cancel) {}

    public Failure at(Instant time) {
        return new Failure(reason, message, missed, tries, inARow, time, outsideAttempt, shared, inputs, held);
    }

    public Failure holding(List<Target> targets) {
        return new Failure(reason, message, missed, tries, inARow, at, outsideAttempt, shared, inputs, targets);
    }

    public Failure asShared() {
        return new Failure(reason, message, missed, tries, inARow, at, outsideAttempt, true, inputs, held);
    }
}
