package ingot.fleet;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A host's place in a cluster.
 *
 * @param taints the Host's taints. A control-plane host that lists none gets the usual control-plane taint
 * @param version the Cluster's Kubernetes version, for templates; null if the cluster is external
 * @param endpoint the HOST:PORT of the cluster's API, for templates; null if the cluster is external
 */
public record Member(
        String cluster,
        Role role,
        SortedMap<String, String> labels,
        List<Taint> taints,
        @Nullable String version,
        @Nullable String endpoint,
        ControlPlane.Join join) {
    public enum Role {
        CONTROL_PLANE,
        WORKER
    }

    /** A taint of the Node. {@code value} may be empty. */
    public record Taint(String key, String value, String effect) {
        @Override
        public String toString() {
            return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
        }
    }

    public boolean controlPlane() {
        return role == Role.CONTROL_PLANE;
    }

    public boolean joinsByItself() {
        return join == ControlPlane.Join.SELF;
    }

    /**
     * Returns the labels as KEY=VALUE, a semicolon, and the taints, each list joined by commas. ingot stores this text
     * in an annotation of the Node, to know later which labels and taints it has set.
     */
    public String marks() {
        return labels.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")) + ";"
                + taints.stream().map(Taint::toString).collect(Collectors.joining(","));
    }
}
