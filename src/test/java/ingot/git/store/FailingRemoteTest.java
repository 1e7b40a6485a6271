package ingot.git.store;

import static ingot.git.GitException.Kind.UNREACHABLE;
import static ingot.git.harness.Calls.await;
import static ingot.git.harness.Calls.fails;
import static ingot.git.harness.Calls.writing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.harness.WithOrigin;
import ingot.git.objects.GitMessages;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests remotes that are misnamed, silent or unwilling. */
class FailingRemoteTest extends WithOrigin {
    private static final String TOKEN = "s3cret-token";

    private final List<HttpServer> servers = new ArrayList<>();

    @AfterEach
    void stopServers() {
        servers.forEach(server -> server.stop(0));
    }

    private int serve(HttpHandler handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", handler);
        server.start();
        servers.add(server);
        return server.getAddress().getPort();
    }

    private static void answer(HttpExchange exchange, int status, String type, String body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    private static void assertHides(String secret, Throwable error) {
        GitMessages.causes(error).forEach(cause -> assertFalse(cause.toString().contains(secret), cause.toString()));
    }

    @ParameterizedTest
    @CsvSource({"401, refused the login", "403, refused the login", "404, no repository", "500, 500", "200, Can't fetch"
    })
    void namesTheCauseAndNeverThePassword(int status, String saying) throws IOException {
        List<String> logins = new CopyOnWriteArrayList<>();
        int port = serve(exchange -> {
            logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
            answer(exchange, status, "text/html", "<html>Sign in</html>\n");
        });
        setup.url = "http://robot:%s@127.0.0.1:%d/fleet.git".formatted(TOKEN, port);

        assertHides(TOKEN, fails(UNREACHABLE, saying, start().remote().fetch()));

        assertEquals(
                List.of("Basic " + Base64.getEncoder().encodeToString(("robot:" + TOKEN).getBytes(UTF_8))), logins);
    }

    @Test
    void censorsAServerThatRepeatsTheLogin() throws IOException {
        String encoded = Base64.getEncoder().encodeToString(("ingot:" + TOKEN).getBytes(UTF_8));
        String line = "ERR \033[31mbad token %s in Basic %s\n".formatted(TOKEN, encoded);
        String body = "001e# service=git-upload-pack\n0000%04x%s".formatted(line.length() + 4, line);
        setup.url = "http://127.0.0.1:%d/fleet.git"
                .formatted(
                        serve(exchange -> answer(exchange, 200, "application/x-git-upload-pack-advertisement", body)));
        setup.tokenFile = Files.writeString(temp.resolve("token"), TOKEN + "\n");

        fails(UNREACHABLE, ": bad token *** in Basic ***.", start().remote().fetch());
    }

    @Test
    void keepsTheTokenFromAServerThatItIsRedirectedTo() throws IOException {
        List<Boolean> loggedIn = new CopyOnWriteArrayList<>();
        int elsewhere = serve(exchange -> {
            loggedIn.add(exchange.getRequestHeaders().containsKey("Authorization"));
            answer(exchange, 404, "text/plain", "");
        });
        int port = serve(exchange -> {
            exchange.getResponseHeaders().set("Location", "http://127.0.0.1:" + elsewhere + exchange.getRequestURI());
            answer(exchange, 302, "text/plain", "");
        });
        setup.url = "http://127.0.0.1:%d/fleet.git".formatted(port);
        setup.tokenFile = Files.writeString(temp.resolve("token"), TOKEN);

        fails(
                UNREACHABLE,
                "redirects to http://127.0.0.1:" + elsewhere,
                start().remote().fetch());

        assertEquals(List.of(), loggedIn);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void givesUpOnASilentServerAndSaysWhenNoneListens(String scheme) throws IOException {
        try (var silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            setup.url = "%s://127.0.0.1:%d/fleet.git".formatted(scheme, silent.getLocalPort());
            setup.timeout = Duration.ofMillis(300);
            GitStore store = start();
            CompletionStage<Tips> waiting = store.remote().fetch();

            await(store.journal().write(writing("a", "the journal does not wait")));
            fails(UNREACHABLE, "did not answer in time", waiting);
        }
        setup.timeout = Duration.ofMinutes(1);
        fails(UNREACHABLE, "Can't connect to", restart().remote().fetch());
    }

    @Test
    void closingFailsAFetchUnderWay() throws IOException {
        try (var silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            setup.url = "http://127.0.0.1:%d/fleet.git".formatted(silent.getLocalPort());
            GitStore store = start();
            CompletionStage<Tips> waiting = store.remote().fetch();
            try (Socket connection = silent.accept()) {
                assertEquals('G', connection.getInputStream().read());
                store.close();
                fails(UNREACHABLE, "stopping", waiting);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "ftp://u:s3cret-token@127.0.0.1/r",
                "https://u:s3cret-token/x@127.0.0.1/r",
                "https://127.0.0.1/r?token=s3cret-token",
                "ssh://u:s3cret-token@127.0.0.1/r"
            })
    void refusesSettingsThatCannotWork(String url) {
        setup.url = url;

        assertHides(TOKEN, assertThrows(IllegalArgumentException.class, setup::open));
    }
}
