package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.status.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The host is left out.
 *
 * @param id random, so that a commit can be recognised as holding this very exclusion
 * @param documents the digest of the host and its profile at that time
 */
public record Excluded(
        String id,
        boolean byIngot,
        @Nullable Stage stage,
        Reason reason,
        String evidence,
        Instant at,
        String documents) {
    public Excluded {
        requireNonNull(id);
        requireNonNull(reason);
        requireNonNull(evidence);
        requireNonNull(at);
        requireNonNull(documents);
    }

    public Excluded at(Instant time) {
        return new Excluded(id, byIngot, stage, reason, evidence, time, documents);
    }
}
