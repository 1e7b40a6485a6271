package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Cluster;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Membership;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which Kubernetes versions may run together in one cluster. */
public final class VersionSkew {
    private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})\\.(\\d{1,4}).*");

    private VersionSkew() {}

    /**
     * Turns a version into a number. A version that can't be parsed counts as the newest, so that nothing is rolled
     * over it.
     */
    private static long number(String version) {
        Matcher parts = VERSION.matcher(version);
        if (!parts.matches()) return Long.MAX_VALUE;
        return (Long.parseLong(parts.group(1)) * 10_000 + Long.parseLong(parts.group(2))) * 10_000
                + Long.parseLong(parts.group(3));
    }

    private static long minor(String version) {
        return number(version) / 10_000;
    }

    public static int compare(String one, String other) {
        return Long.compare(number(one), number(other));
    }

    /** Returns the versions of the control-plane hosts that are in service, the oldest first. */
    static List<String> running(List<ClusterHost> clusterHosts) {
        return clusterHosts.stream()
                .filter(clusterHost ->
                        clusterHost.controlPlane() && clusterHost.at(Membership.Step.JOINED) && !clusterHost.excluded())
                .flatMap(clusterHost -> Stream.ofNullable(
                        requireNonNull(clusterHost.membership()).version()))
                .sorted(VersionSkew::compare)
                .toList();
    }

    /** Returns why no host of the declared version may join at all, or null if hosts may. */
    public static @Nullable Finding refusal(Cluster cluster, List<ClusterHost> clusterHosts) {
        List<String> running = running(clusterHosts);
        String declared = cluster.controlPlane().version();
        if (declared == null || running.isEmpty()) return null;
        String oldest = running.get(0);
        String newest = running.get(running.size() - 1);
        if (compare(declared, newest) < 0) {
            return new Finding(
                    Reason.VERSION_BEHIND,
                    "The control plane runs %s, and is declared as %s. ingot downgrades nothing."
                            .formatted(newest, declared));
        }
        if (minor(declared) <= minor(oldest) + 1) return null;
        return new Finding(
                Reason.VERSION_SKIPPED,
                "The control plane runs %s, and %s would skip a minor version.".formatted(oldest, declared));
    }

    /**
     * Returns why a host of the declared version may not join yet, or null if it may. A kubelet must not be newer than
     * any API server.
     */
    public static @Nullable Finding obstacle(Cluster cluster, List<ClusterHost> clusterHosts, boolean controlPlane) {
        Finding refusal = refusal(cluster, clusterHosts);
        List<String> running = running(clusterHosts);
        String declared = cluster.controlPlane().version();
        if (refusal != null || controlPlane || declared == null || running.isEmpty()) return refusal;
        if (minor(declared) <= minor(running.get(0))) return null;
        return new Finding(
                Reason.CONTROL_PLANE_OLDER,
                "A worker of %s can't join while the control plane runs %s.".formatted(declared, running.get(0)));
    }
}
