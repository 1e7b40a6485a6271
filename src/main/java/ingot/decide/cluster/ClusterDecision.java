package ingot.decide.cluster;

import ingot.decide.disruption.DrainProgress;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The result of one decision for a cluster: what to remember, and what to do.
 *
 * @param state the cluster's new state; null if its record is to be dropped
 * @param tasks the changes to make, which may run side by side, each under a key that stays the same as long as the
 *     task does
 * @param postponed the keys of tasks that must not run just now, but whose last failure is to be remembered
 * @param queries the Nodes whose contents are to be listed repeatedly, by the name of their host
 * @param deadlineRuns whether the cluster waits for something that has no deadline of its own
 * @param due when to decide again even without news; null if only news matters
 */
public record ClusterDecision(
        @Nullable ClusterState state,
        PkiWork pki,
        Map<String, ClusterTask> tasks,
        Set<String> postponed,
        Map<String, DrainProgress.Query> queries,
        boolean deadlineRuns,
        @Nullable Instant due) {

    /** The key under which a failure of {@link PkiWork} is reported. */
    public static final String PKI = "pki";

    /**
     * The key of the task that puts deleted components back. The task is always asked for, but runs only now and then.
     */
    public static final String RESTORE = "missing components";

    /** Returns the key under which a failure to list that Node's contents is reported. */
    public static String keyOf(DrainProgress.Query listing) {
        return listing.toString();
    }

    public enum PkiWork {
        NONE,
        MAKE,
        ENCRYPT_AGAIN
    }
}
