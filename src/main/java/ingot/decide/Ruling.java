package ingot.decide;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of a failed host.
 *
 * @param note a sentence for its remedy
 * @param notBefore when the group that it retries for may be tried again
 */
public record Ruling(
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

    static Ruling of(Kind kind, String note) {
        return new Ruling(kind, note, false, null);
    }
}
