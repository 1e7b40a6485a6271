package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.status.Reason;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why and when a host was excluded.
 *
 * @param id a random id, by which ingot recognises the commit that contains this very exclusion
 * @param byIngot true if ingot excluded the host, and false if a person did
 * @param documents the digest of the host's document and its profile at that time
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
