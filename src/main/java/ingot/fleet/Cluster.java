package ingot.fleet;

import ingot.fleet.kubeadm.KubeadmFile;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A valid Cluster. It has either {@code kubeadm}, or the name of the Secret with an external cluster's kubeconfig.
 *
 * @param components the objects of all its folders, in the order in which they are applied
 */
public record Cluster(
        String name,
        SourceLocation place,
        @Nullable Kubeadm kubeadm,
        @Nullable String kubeconfig,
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

    /**
     * A cluster whose control plane is among the hosts.
     *
     * @param version without a leading v, such as 1.34.3
     * @param endpoint HOST:PORT
     * @param config the user's own kubeadm documents as JSON, by kind
     * @param pki the Secret with the authorities of a cluster that exists already
     */
    public record Kubeadm(
            String version,
            String endpoint,
            Map<String, String> config,
            @Nullable String pki) {
        /** The user's document of that kind in one spelling, without its header and the fields that repeat the Cluster's own. */
        public String settings(String kind) {
            return KubeadmFile.settings(config.getOrDefault(kind, "{}"));
        }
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
