package ingot.fleet;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A host's place in a cluster.
 *
 * @param taints holds the control plane's own, unless the Host lists others
 * @param version the Cluster's, for templates; absent if the cluster is external, as is {@code endpoint}
 */
public record Member(
        String cluster,
        Role role,
        SortedMap<String, String> labels,
        List<Taint> taints,
        @Nullable String version,
        @Nullable String endpoint) {
    public enum Role {
        CONTROL_PLANE,
        WORKER
    }

    /** {@code value} may be empty. */
    public record Taint(String key, String value, String effect) {
        @Override
        public String toString() {
            return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
        }
    }

    public boolean controlPlane() {
        return role == Role.CONTROL_PLANE;
    }

    /** The labels as KEY=VALUE, a semicolon, and the taints, each list joined by commas. A Node keeps this as a note. */
    public String marks() {
        return labels.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")) + ";"
                + taints.stream().map(Taint::toString).collect(Collectors.joining(","));
    }
}
