package ingot.decide.cluster;

import ingot.decide.disruption.DrainProgress;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to remember of a cluster, and what to do to it.
 *
 * @param state absent if its record is to be dropped
 * @param tasks by a key that stays the same while the chore does; they may run side by side
 * @param looks the Nodes whose contents are to be listed again and again, by the name of their host
 * @param deadlineRuns it is waiting for something that has no deadline of its own
 * @param due when to decide again, even without news
 */
public record ClusterDecision(
        @Nullable ClusterState state,
        PkiWork pki,
        Map<String, ClusterTask> tasks,
        Map<String, DrainProgress.Look> looks,
        boolean deadlineRuns,
        @Nullable Instant due) {

    /** The key under which a failure of {@link PkiWork} is reported. */
    public static final String PKI = "pki";

    /** The key of the chore that puts deleted components back. It is asked for all the time, and is done only now and then. */
    public static final String RESTORE = "missing components";

    /** The key under which a failure of that look is reported. */
    public static String keyOf(DrainProgress.Look look) {
        return look.toString();
    }

    public enum PkiWork {
        NONE,
        MAKE,
        SEAL_AGAIN
    }
}
