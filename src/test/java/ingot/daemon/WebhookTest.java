package ingot.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WebhookTest {
    // These values are the example in GitHub's documentation.
    private static final String SECRET = "It's a Secret to Everybody";
    private static final String BODY = "Hello, World!";
    private static final String DIGEST = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
    private static final String GITHUB = "X-Hub-Signature-256: sha256=" + DIGEST;

    private final Vertx vertx = Vertx.vertx();
    private final AtomicInteger fetches = new AtomicInteger();
    private Path secret;
    private int port;

    @BeforeEach
    void listen(@TempDir Path dir) throws IOException {
        secret = Files.writeString(dir.resolve("secret"), SECRET + "\r\n");
        Router router = Router.router(vertx);
        router.post("/webhook").handler(new Webhook(secret, fetches::incrementAndGet, Duration.ofMinutes(1)));
        router.post("/impatient").handler(new Webhook(secret, fetches::incrementAndGet, Duration.ofMillis(100)));
        router.post("/off").handler(new Webhook(null, fetches::incrementAndGet, Duration.ofMinutes(1)));
        port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    @AfterEach
    void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }

    /** Sends a request, and returns the whole answer once the server has hung up. */
    private String post(String path, String header, String body, int length) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            String head = "POST %s HTTP/1.1\r\nHost: ingot\r\nConnection: close\r\n%s\r\nContent-Length: %d\r\n\r\n";
            socket.getOutputStream().write((head.formatted(path, header, length) + body).getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private void assertAnswer(int status, int fetched, String answer) {
        assertTrue(answer.startsWith("HTTP/1.1 " + status), answer);
        assertEquals(fetched, fetches.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {GITHUB, "X-Gitea-Signature: " + DIGEST, "X-Gitlab-Token: " + SECRET})
    void eachForgeGetsAFetchWithTheSecretOfTheMoment(String header) throws IOException {
        assertAnswer(202, 1, post("/webhook", header, BODY, BODY.length()));
        Files.writeString(secret, "another");
        assertAnswer(401, 1, post("/webhook", header, BODY, BODY.length()));
        Files.writeString(secret, "\n");
        assertAnswer(503, 1, post("/webhook", header, BODY, BODY.length()));
    }

    @ParameterizedTest
    @ValueSource(strings = {GITHUB, "X-Gitlab-Token: ", "X-Gitlab-Token: It's", "X-Other: 1"})
    void whatProvesNothingGetsNone(String header) throws IOException {
        assertAnswer(401, 0, post("/webhook", header, "", 0));
    }

    @Test
    void aBodyIsBoundedInSizeAndTime() throws IOException {
        String token = "X-Gitlab-Token: " + SECRET;
        int tooMany = Webhook.MAX_BODY_BYTES + 1;
        assertAnswer(413, 0, post("/webhook", token, "x".repeat(tooMany), tooMany + 1));
        assertAnswer(408, 0, post("/impatient", token, "x", 2));
    }

    @Test
    void withoutASecretTheRouteSaysSo() throws IOException {
        String answer = post("/off", GITHUB, BODY, BODY.length());
        assertAnswer(404, 0, answer);
        assertTrue(answer.contains("--webhook-secret-file"), answer);
    }
}
