package ingot.cli.status;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import ingot.cli.CommandError;
import ingot.cli.inspect.DaemonApi;
import ingot.status.FleetView;
import ingot.status.file.StatusYaml;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The status from the daemon's API. */
final class ServerFeed implements StatusFeed {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final String server;
    private final @Nullable String revision;
    private final @Nullable Path tokenFile;
    private final HttpRequest request;

    /** The token, for {@code status} and {@code watch}. */
    static final class Flags {
        @Option(
                names = "--token-file",
                paramLabel = "FILE",
                defaultValue = "${env:INGOT_TOKEN_FILE}",
                description =
                        "The API token, which --server needs beyond loopback or through a proxy (default: INGOT_TOKEN_FILE).")
        private @Nullable Path tokenFile;

        ServerFeed open(String server, @Nullable String revision) {
            return new ServerFeed(server, revision, given());
        }

        /** What a suggested command needs, to reach the same daemon. */
        String repeated(@Nullable String server) {
            if (server == null) return "";
            return " --server " + server + (given() == null ? "" : " --token-file " + tokenFile);
        }

        private @Nullable Path given() {
            return Path.of("").equals(tokenFile) ? null : tokenFile;
        }
    }

    /** {@code revision} is a commit's id. */
    ServerFeed(String server, @Nullable String revision, @Nullable Path tokenFile) {
        this.tokenFile = tokenFile;
        this.server = server.replaceFirst("/+$", "");
        this.revision = revision;
        try {
            URI base = URI.create(this.server);
            if (base.getUserInfo() != null || base.getQuery() != null || base.getFragment() != null)
                throw new IllegalArgumentException();
            // The client would find this out only when it sends.
            if (base.getPort() > 65535) throw new IllegalArgumentException();
            HttpRequest.Builder builder = HttpRequest.newBuilder(
                            URI.create(base + "/api/v1/status" + (revision == null ? "" : "?revision=" + revision)))
                    .timeout(TIMEOUT);
            if (tokenFile != null) builder.header("Authorization", DaemonApi.authorization(tokenFile));
            request = builder.build();
        } catch (IllegalArgumentException e) {
            throw CommandError.usage("--server takes the URL of the daemon's --listen, such as http://127.0.0.1:8080");
        }
    }

    @Override
    public StatusView read() {
        try {
            JsonNode answer = StatusYaml.JSON.readTree(body());
            if (!Stream.of("status", "hosts", "commit").allMatch(answer::hasNonNull)) throw notIngot();
            StatusView view = StatusView.of(StatusYaml.JSON.treeToValue(answer, FleetView.class));
            boolean answered =
                    revision == null || answer.path("containsRevision").asBoolean();
            return answered || view.behind() != null
                    ? view
                    : view.behind("The daemon has not seen " + revision + " on the branch that it watches.");
        } catch (JsonProcessingException e) {
            throw notIngot();
        }
    }

    private String body() {
        try {
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            if (response.statusCode() == 200) return response.body();
            if (response.statusCode() == 401) throw CommandError.usage(DaemonApi.unauthorized(tokenFile));
            throw CommandError.problem(
                    "%s answers %d when asked for the status.".formatted(server, response.statusCode()));
        } catch (ConnectException e) {
            throw CommandError.problem(
                    "Can't connect to " + server + ". Check the name, and that the daemon listens there.");
        } catch (IOException e) {
            throw CommandError.problem("No answer from " + server + ": " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CommandError.problem("Stopped waiting for " + server + ".");
        }
    }

    private CommandError notIngot() {
        return CommandError.problem(server + " did not answer with a status that this release of ingot can read.");
    }
}
