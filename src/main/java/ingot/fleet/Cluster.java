package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid Cluster.
 *
 * @param components the objects of all its folders, in the order in which they are applied
 */
public record Cluster(
        String name,
        SourceLocation place,
        ControlPlane controlPlane,
        List<Manifest> components,
        List<ReadyWhen> readyWhen,
        int maxUnavailable,
        Drain drain) {

    /** What a drain does with data that it would destroy. */
    public record Drain(OnData emptyDir, OnData barePods, OnData localVolumes) {
        public static final Drain HOLD = new Drain(OnData.HOLD, OnData.HOLD, OnData.HOLD);
    }

    public enum OnData {
        HOLD,
        DELETE
    }

    /** One object of a component. */
    public record Manifest(
            SourceLocation place,
            String apiVersion,
            String kind,
            @Nullable String namespace,
            String name,
            String json) {
        @Override
        public String toString() {
            return describe(kind, namespace, name);
        }
    }

    /** A gate: that object's condition must have that status. */
    public record ReadyWhen(
            String apiVersion,
            String kind,
            @Nullable String namespace,
            String name,
            String condition,
            String status,
            boolean optional) {
        @Override
        public String toString() {
            return describe(kind, namespace, name);
        }
    }

    private static String describe(String kind, @Nullable String namespace, String name) {
        return kind + " " + (namespace == null ? "" : namespace + "/") + name;
    }
}
