package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid Cluster document.
 *
 * @param components the objects in all its component folders, in the order in which they are applied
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

    /** One Kubernetes object from a component folder. */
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

    /** A readiness gate, which passes when the named object's {@code condition} has the given {@code status}. */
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
