package ingot.daemon;

import ingot.boot.BootSettings;
import ingot.cluster.Clusters;
import ingot.git.GitSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of {@code ingot serve}.
 *
 * @param boot null if no boot service runs
 * @param clusters a stand-in for real Kubernetes, which the demo uses; otherwise null
 * @param lease null if this daemon is the only one
 */
public record DaemonSettings(
        GitSettings git,
        Path dataDir,
        Path key,
        @Nullable Path secretsDir,
        Duration poll,
        boolean claim,
        Address listen,
        @Nullable BootSettings boot,
        @Nullable Clusters clusters,
        Guards guards,
        @Nullable Lease lease) {

    /** The Lease that replicas compete for. If the namespace or the kubeconfig is null, the pod's own is used. */
    public record Lease(
            String name,
            @Nullable String namespace,
            @Nullable Path kubeconfig,
            Duration duration) {}

    /**
     * The settings that say whose commits, webhooks and status the daemon accepts.
     *
     * @param allowedSigners empty if commits need no signature
     * @param lostKeys the ids of statuses that the daemon may take over although another key signed them
     */
    public record Guards(
            List<Path> allowedSigners, @Nullable Path webhookSecret, List<String> lostKeys) {
        public static final Guards NONE = new Guards(List.of(), null, List.of());
    }

    public DaemonSettings with(Guards other) {
        return new DaemonSettings(git, dataDir, key, secretsDir, poll, claim, listen, boot, clusters, other, lease);
    }

    public record Address(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }
}
