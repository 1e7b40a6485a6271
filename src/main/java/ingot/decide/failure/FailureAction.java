package ingot.decide.failure;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a failed host.
 *
 * @param note a sentence for its remedy
 * @param notBefore when the group that it retries for may be tried again
 */
public record FailureAction(
        Kind kind, String note, boolean shared, @Nullable Instant notBefore) {
    public enum Kind {
        RETRY,
        /** For other hosts, which will end the wait by themselves. */
        DEFER,
        /** For a person's answer. */
        ASK,
        /** For a person, who is not asked. */
        STOP,
        EXCLUDE
    }

    static FailureAction of(Kind kind, String note) {
        return new FailureAction(kind, note, false, null);
    }
}
