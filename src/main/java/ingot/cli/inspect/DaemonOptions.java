package ingot.cli.inspect;

import ingot.cli.DaemonClient;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where the daemon is, for the commands that always need its API token. */
final class DaemonOptions {
    @Option(names = "--server", paramLabel = "URL", description = "The daemon's URL (default: http://127.0.0.1:8080).")
    private String server = "http://127.0.0.1:8080";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "The file with the API token: api-token in the daemon's data directory, or a copy of it.")
    private @Nullable Path tokenFile;

    DaemonClient client() {
        return new DaemonClient(server, tokenFile);
    }
}
