package ingot.decide;

import ingot.status.ClusterChange;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to remember of a cluster, and what to do to it.
 *
 * @param state absent if its record is to be dropped
 * @param chores by a key that stays the same while the chore does; they may run side by side
 * @param deadlineRuns it is waiting for something that has no deadline of its own
 * @param due when to decide again, even without news
 */
public record ClusterDecision(
        @Nullable ClusterState state,
        PkiWork pki,
        Map<String, ClusterChange> chores,
        boolean deadlineRuns,
        @Nullable Instant due) {

    /** The key under which a failure of {@link PkiWork} is reported. */
    public static final String PKI = "pki";

    public enum PkiWork {
        NONE,
        MAKE,
        SEAL_AGAIN
    }
}
