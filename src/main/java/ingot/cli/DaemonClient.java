package ingot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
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

/**
 * The commands' client for the daemon's API. A route is a path below {@code /api/v1/}. Every request blocks, and fails
 * with a {@link CommandError}.
 */
public final class DaemonClient {
    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(10);
    /** Twice as long as the daemon waits for a BMC, so that the daemon's own explanation arrives first. */
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(60);

    private final String server;
    private final @Nullable Path tokenFile;
    private final @Nullable String authorization;
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_WITHIN)
            .build();

    /** Checks the URL and reads the token at once, so that {@code watch} does not wait out a mistake in either. */
    public DaemonClient(String server, @Nullable Path tokenFile) {
        this.server = server.replaceFirst("/+$", "");
        // The message does not quote the URL, which may contain a password.
        if (!isPlainHttpUrl(this.server))
            throw CommandError.usage("--server takes the URL of the daemon's --listen, such as http://127.0.0.1:8080.");
        this.tokenFile = tokenFile;
        authorization = tokenFile == null ? null : authorization(tokenFile);
    }

    private static boolean isPlainHttpUrl(String server) {
        try {
            URI uri = new URI(server);
            return server.matches("(?i)https?://[^@?#]+") && uri.getHost() != null && uri.getPort() <= 65535;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static String authorization(Path file) {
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

    /** Encodes a name as one segment of a route. */
    public static String segment(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    public String text(String route) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url(route))).timeout(ANSWER_WITHIN);
        if (authorization != null) request.header("Authorization", authorization);
        HttpResponse<String> response = await(http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
        if (response.statusCode() != 200) throw refusal(response);
        return response.body();
    }

    public <T> T get(String route, Class<T> type) {
        try {
            T body = StatusYaml.JSON.readValue(text(route), type);
            if (body == null) throw unexpected("an empty answer");
            return body;
        } catch (JsonProcessingException e) {
            throw unexpected("an answer that can't be read");
        }
    }

    public WebSocket connect(String route, WebSocket.Listener listener) {
        WebSocket.Builder request = http.newWebSocketBuilder();
        if (authorization != null) request.header("Authorization", authorization);
        return await(request.buildAsync(URI.create("ws" + url(route).substring("http".length())), listener));
    }

    /** Returns the error for an answer that no daemon would give. {@code what} describes that answer. */
    public CommandError unexpected(String what) {
        return CommandError.problem(
                server + " gave " + what + ". Is that the daemon's --listen address, and is it ready?");
    }

    private String url(String route) {
        return server + "/api/v1/" + route;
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
            String what = tokenFile == null
                    ? "This command needs the daemon's API token."
                    : "The daemon refuses the token in " + tokenFile + ".";
            return CommandError.unauthorized(
                    what + " Give --token-file the file " + ApiToken.FILE + " of its data directory.");
        }
        boolean plainText =
                response.headers().firstValue("Content-Type").orElse("").startsWith("text/plain");
        return plainText && response.body() instanceof String sentence && !sentence.isBlank()
                ? CommandError.problem(sentence.strip())
                : unexpected("HTTP " + response.statusCode());
    }
}
