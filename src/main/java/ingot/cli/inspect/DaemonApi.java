package ingot.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import ingot.cli.CommandError;
import ingot.daemon.ApiToken;
import ingot.status.file.StatusYaml;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that lead to the daemon's guarded routes, and the asking. A route is a path below {@code /api/v1/}. */
public final class DaemonApi {
    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(10);
    /** The daemon waits half as long for a BMC. */
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(60);

    @Option(names = "--server", paramLabel = "URL", description = "The daemon (default: http://127.0.0.1:8080).")
    private String server = "http://127.0.0.1:8080";

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "The API token: api-token in the daemon's data directory, or a copy.")
    private @Nullable Path tokenFile;

    String text(String route) {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(route));
        if (tokenFile != null) request.header("Authorization", authorization(tokenFile));
        HttpResponse<String> response =
                await(client().sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
        if (response.statusCode() != 200) throw refusal(response);
        return response.body();
    }

    <T> T get(String route, Class<T> type) {
        try {
            T body = StatusYaml.JSON.readValue(text(route), type);
            if (body == null) throw stranger("an empty answer");
            return body;
        } catch (JsonProcessingException e) {
            throw stranger("an answer that can't be read");
        }
    }

    WebSocket connect(String route, WebSocket.Listener listener) {
        URI uri = URI.create("ws" + uri(route).toString().substring("http".length()));
        WebSocket.Builder request = client().newWebSocketBuilder();
        if (tokenFile != null) request.header("Authorization", authorization(tokenFile));
        return await(request.buildAsync(uri, listener));
    }

    static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    private static HttpClient client() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_WITHIN)
                .build();
    }

    private URI uri(String route) {
        try {
            URI base = new URI(server.replaceFirst("/+$", ""));
            if (server.matches("https?://[^@?#]+") && base.getHost() != null && base.getPort() <= 65535) {
                return new URI(base + "/api/v1/" + route);
            }
        } catch (URISyntaxException e) {
            // Refused below, and not quoted: it may hold a password.
        }
        throw CommandError.usage("--server takes a URL such as http://127.0.0.1:8080.");
    }

    public static String authorization(Path file) {
        try {
            return ApiToken.read(file).authorization();
        } catch (NoSuchFileException e) {
            throw CommandError.problem("There is no token file " + file + ".");
        } catch (IOException e) {
            throw CommandError.problem("Can't read the token file " + file + ": " + e);
        } catch (IllegalArgumentException e) {
            throw CommandError.problem(String.valueOf(e.getMessage()));
        }
    }

    private <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.orTimeout(ANSWER_WITHIN.toSeconds(), TimeUnit.SECONDS).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof WebSocketHandshakeException refused) throw refusal(refused.getResponse());
            throw CommandError.problem("No daemon answers at " + server
                    + (e.getCause() instanceof ConnectException ? "" : " (" + e.getCause() + ")")
                    + ". Start ingot serve, or name its address with --server.");
        }
    }

    private CommandError refusal(HttpResponse<?> response) {
        if (response.statusCode() == 401) {
            return CommandError.problem(unauthorized(tokenFile));
        }
        boolean worded =
                response.headers().firstValue("Content-Type").orElse("").startsWith("text/plain");
        return worded && response.body() instanceof String sentence && !sentence.isBlank()
                ? CommandError.problem(sentence)
                : stranger("HTTP " + response.statusCode());
    }

    public static String unauthorized(@Nullable Path tokenFile) {
        return (tokenFile == null
                        ? "This needs the daemon's API token."
                        : "The daemon refuses the token in " + tokenFile + ".")
                + " Give --token-file the file " + ApiToken.FILE + " of its data directory.";
    }

    CommandError stranger(String what) {
        return CommandError.problem(
                server + " gave " + what + ". Is that the daemon's --listen address, and is it ready?");
    }
}
