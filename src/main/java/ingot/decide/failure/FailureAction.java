package ingot.decide.failure;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a failed host.
 *
 * @param note a sentence to put before the host's remedy
 * @param shared whether other hosts fail in the same way
 * @param notBefore the earliest time for the next try of a host that retries for its group; otherwise null
 */
public record FailureAction(
        Kind kind, String note, boolean shared, @Nullable Instant notBefore) {
    public enum Kind {
        RETRY,
        /** Wait for other hosts, whose outcome will end the wait. */
        DEFER,
        /** Ask a person, and wait for the answer. */
        ASK,
        /** Wait for a person, without asking a question. */
        STOP,
        EXCLUDE
    }

    static FailureAction of(Kind kind, String note) {
        return new FailureAction(kind, note, false, null);
    }
}
