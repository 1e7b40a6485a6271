package ingot.daemon;

import ingot.boot.BootSettings;
import ingot.git.GitSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What {@code serve} was told.
 *
 * @param boot absent if no boot service runs
 */
public record Settings(
        GitSettings git,
        Path dataDir,
        Path key,
        @Nullable Path secretsDir,
        Duration poll,
        boolean claim,
        Address listen,
        @Nullable BootSettings boot) {

    public record Address(String host, int port) {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }
}
