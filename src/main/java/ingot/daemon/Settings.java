package ingot.daemon;

import ingot.boot.BootSettings;
import ingot.cluster.Clusters;
import ingot.git.GitSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What {@code serve} was told.
 *
 * @param boot absent if no boot service runs
 * @param clusters stands in for real Kubernetes, in the demo
 */
public record Settings(
        GitSettings git,
        Path dataDir,
        Path key,
        @Nullable Path secretsDir,
        Duration poll,
        boolean claim,
        Address listen,
        @Nullable BootSettings boot,
        @Nullable Clusters clusters) {

    public Settings(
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

    public record Address(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }
}
