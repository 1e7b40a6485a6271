package ingot.status.host;

import static java.util.Objects.requireNonNull;

import ingot.status.Reason;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why and when a host was excluded.
 *
 * @param id a random id, by which ingot recognises the commit that contains this very exclusion
 * @param byIngot true if ingot excluded the host, and false if a person did
 * @param documents the digest of the host's document and its profile at that time
 * @param fields the digest of each field that can cause the fault, by the field's name. If this is null, as it is in a
 *     record of release 0.1.0, only a person can readmit the host
 */
public record Excluded(
        String id,
        boolean byIngot,
        @Nullable Stage stage,
        Reason reason,
        String evidence,
        Instant at,
        String documents,
        @Nullable Map<String, String> fields) {
    public Excluded {
        requireNonNull(id);
        requireNonNull(reason);
        requireNonNull(evidence);
        requireNonNull(at);
        requireNonNull(documents);
    }

    public Excluded(
            String id,
            boolean byIngot,
            @Nullable Stage stage,
            Reason reason,
            String evidence,
            Instant at,
            String documents) {
        this(id, byIngot, stage, reason, evidence, at, documents, null);
    }

    /** Returns this exclusion as one that only a person can end. */
    public Excluded withoutFields() {
        return new Excluded(id, byIngot, stage, reason, evidence, at, documents);
    }

    public Excluded at(Instant time) {
        return new Excluded(id, byIngot, stage, reason, evidence, time, documents, fields);
    }
}
