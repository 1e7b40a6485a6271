package ingot.daemon;

import ingot.boot.BootSettings;
import ingot.cluster.Clusters;
import ingot.git.GitSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code serve} was told.
 *
 * @param boot absent if no boot service runs
 * @param clusters stands in for real Kubernetes, in the demo
 * @param lease absent if this daemon is the only one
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

    /** Without a namespace or a kubeconfig, the pod's own are taken. */
    public record Lease(
            String name,
            @Nullable String namespace,
            @Nullable Path kubeconfig,
            Duration duration) {}

    /**
     * Who may tell the daemon things.
     *
     * @param allowedSigners empty if commits need no signature
     * @param lostKeys the ids of statuses that the daemon may take over although another key signed them
     */
    public record Guards(
            List<Path> allowedSigners, @Nullable Path webhookSecret, List<String> lostKeys) {
        public static final Guards NONE = new Guards(List.of(), null);

        public Guards(List<Path> allowedSigners, @Nullable Path webhookSecret) {
            this(allowedSigners, webhookSecret, List.of());
        }
    }

    public DaemonSettings(
            GitSettings git,
            Path dataDir,
            Path key,
            @Nullable Path secretsDir,
            Duration poll,
            boolean claim,
            Address listen,
            @Nullable BootSettings boot,
            @Nullable Clusters clusters) {
        this(git, dataDir, key, secretsDir, poll, claim, listen, boot, clusters, Guards.NONE, null);
    }

    public DaemonSettings(
            GitSettings git,
            Path dataDir,
            Path key,
            @Nullable Path secretsDir,
            Duration poll,
            boolean claim,
            Address listen,
            @Nullable BootSettings boot) {
        this(git, dataDir, key, secretsDir, poll, claim, listen, boot, null);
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
