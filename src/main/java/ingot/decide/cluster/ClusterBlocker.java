package ingot.decide.cluster;

import ingot.status.Reason;
import org.jspecify.annotations.Nullable;

/**
 * What keeps a cluster from being Ready.
 *
 * @param file the one that the remedy names, if that is a Host's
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
        /** For hosts, which have deadlines of their own. */
        HOSTS,
        /** For something that has just been asked for, and that the cluster's deadline covers. */
        WORK,
        /** For something that may be a passing blip in a cluster that was Ready. */
        HEALTH,
        /** For a first look, which says nothing yet. */
        LOOK,
        /** For a person. */
        PERSON
    }
}
