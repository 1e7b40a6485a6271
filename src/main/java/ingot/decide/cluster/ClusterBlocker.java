package ingot.decide.cluster;

import ingot.status.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a cluster from being Ready.
 *
 * @param file the Host's file, if the remedy should name that one; null for the Cluster's own file
 */
public record ClusterBlocker(
        Kind kind, Reason reason, String message, @Nullable String file) {
    public ClusterBlocker(Kind kind, Reason reason, String message) {
        this(kind, reason, message, null);
    }

    public static ClusterBlocker blocked(Reason reason, String message) {
        return new ClusterBlocker(Kind.PERSON, reason, message);
    }

    public static ClusterBlocker forControlPlane(Kind kind, String message) {
        return new ClusterBlocker(kind, Reason.WAITING_FOR_CONTROL_PLANE, message);
    }

    public enum Kind {
        /** The cluster waits for hosts, which have deadlines of their own. */
        HOSTS,
        /** The cluster waits for work that has just been asked for, and that the cluster's deadline covers. */
        WORK,
        /** Something is unhealthy, which may be only a passing fault if the cluster was Ready. */
        HEALTH,
        /** The cluster has been asked and has not answered yet, so nothing is known. */
        FIRST_ANSWER,
        /** The cluster waits for a person. */
        PERSON
    }
}
