package ingot.status.host;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.status.Reason;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host's latest failure. The record keeps it until the host gets past that point, or the cause may have changed.
 *
 * @param missed the milestone that the host did not reach
 * @param tries how many tries the host has used up
 * @param inARow how many failures there have been, whether or not they used up a try
 * @param outsideAttempt whether ingot found the failure by asking the BMC; such a failure ends as soon as the BMC's
 *     answers are good again
 * @param shared whether other hosts fail in the same way, in which case the failure uses up no tries
 * @param inputs what was tried, so that ingot can try again as soon as any of it changes
 * @param held what a person must confirm before the host can get further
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

    /**
     * What a failed try was based on.
     *
     * @param documents the digest of the host's document and its profile
     * @param secret a keyed digest of the BMC's credentials
     * @param retry the time of the retry answer that was in the repository then, if there was one
     * @param cancel the time of the cancel answer that was in the repository then, if there was one
     */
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

    public Failure withAllTriesLeft() {
        return new Failure(reason, message, missed, 0, inARow, at, outsideAttempt, shared, inputs, held);
    }

    public Failure asShared() {
        return new Failure(reason, message, missed, tries, inARow, at, outsideAttempt, true, inputs, held);
    }
}
