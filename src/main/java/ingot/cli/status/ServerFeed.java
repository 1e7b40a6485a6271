package ingot.cli.status;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import ingot.cli.CommandError;
import ingot.cli.DaemonClient;
import ingot.status.FleetView;
import ingot.status.file.StatusYaml;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Reads the status from the daemon's API. */
final class ServerFeed implements StatusFeed {
    private final DaemonClient daemon;
    private final @Nullable String revision;

    /** The {@code --token-file} flag of {@code status} and {@code watch}, for which the token is optional. */
    static final class Flags {
        @Option(
                names = "--token-file",
                paramLabel = "FILE",
                defaultValue = "${env:INGOT_TOKEN_FILE}",
                description = "The file with the API token, which --server needs unless it reaches the daemon"
                        + " directly on loopback (default: INGOT_TOKEN_FILE).")
        private @Nullable Path tokenFile;

        ServerFeed open(String server, @Nullable String revision) {
            return new ServerFeed(server, revision, given());
        }

        /** Returns the flags that a suggested command needs to reach the same daemon, or none without a server. */
        String forSuggestions(@Nullable String server) {
            if (server == null) return "";
            return " --server " + server + (given() == null ? "" : " --token-file " + tokenFile);
        }

        private @Nullable Path given() {
            return Path.of("").equals(tokenFile) ? null : tokenFile;
        }
    }

    /** Makes a feed whose status counts as behind until the daemon has seen {@code revision}, a commit's id. */
    ServerFeed(String server, @Nullable String revision, @Nullable Path tokenFile) {
        daemon = new DaemonClient(server, tokenFile);
        this.revision = revision;
    }

    @Override
    public StatusView read() {
        JsonNode answer = daemon.get("status" + (revision == null ? "" : "?revision=" + revision), JsonNode.class);
        try {
            if (!Stream.of("status", "hosts", "clusters", "commit").allMatch(answer::hasNonNull)) throw notIngot();
            FleetView fleet = StatusYaml.JSON.treeToValue(answer, FleetView.class);
            // During an upgrade the daemon may be older than this command.
            fleet.hosts().replaceAll((name, record) -> record.upgraded());
            StatusView view = StatusView.of(fleet);
            boolean answered =
                    revision == null || answer.path("containsRevision").asBoolean();
            return answered || view.behind() != null
                    ? view
                    : view.behind("The daemon has not seen " + revision + " on the branch that it watches.");
        } catch (JsonProcessingException e) {
            throw notIngot();
        }
    }

    private CommandError notIngot() {
        return daemon.unexpected("no status that this release of ingot can read");
    }
}
