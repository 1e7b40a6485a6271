package ingot.git.transport;

import static ingot.git.GitException.Kind.EMPTY;
import static ingot.git.GitException.Kind.LOST_RACE;
import static ingot.git.GitException.Kind.REFUSED;
import static ingot.git.GitException.Kind.UNREACHABLE;
import static ingot.git.harness.Calls.fails;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.pushing;
import static ingot.git.harness.Programs.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import ingot.git.store.RealGitTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.Random;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests against {@code git http-backend}, behind TLS and a login. */
@Tag("outside")
class HttpsTest extends WithOrigin {
    private static final String PASSWORD = "keystore";

    private HttpsServer server;
    private volatile String token = "right-token";
    private volatile boolean readOnly;
    private volatile boolean loseReply;

    @BeforeEach
    void serve() throws IOException, GeneralSecurityException {
        origin.commit("main", "a.yaml", "a");
        setup.caFile = certificate("server");
        run(
                temp,
                "openssl",
                "pkcs12",
                "-export",
                "-in",
                "server.pem",
                "-inkey",
                "server.key",
                "-out",
                "server.p12",
                "-passout",
                "pass:" + PASSWORD);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(temp.resolve("server.p12").toFile(), PASSWORD.toCharArray()),
                PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", this::handle);
        server.start();
        setup.url =
                "https://127.0.0.1:%d/origin.git".formatted(server.getAddress().getPort());
        setup.tokenFile = Files.writeString(temp.resolve("token"), token + "\n");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private Path certificate(String name) throws IOException {
        run(
                temp,
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-nodes",
                "-subj",
                "/CN=" + name,
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                name + ".key",
                "-out",
                name + ".pem");
        return temp.resolve(name + ".pem");
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] request = exchange.getRequestBody().readAllBytes();
            String login = "Basic " + Base64.getEncoder().encodeToString(("ingot:" + token).getBytes(UTF_8));
            if (!login.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            String[] reply = backend(exchange, request).split("\r\n\r\n", 2);
            if (loseReply && exchange.getRequestURI().getPath().endsWith("git-receive-pack"))
                reply = new String[] {"Status: 502", ""};
            int status = 200;
            for (String line : reply[0].lines().toList()) {
                String[] header = line.split(": ", 2);
                if (header[0].equals("Status")) status = Integer.parseInt(header[1].substring(0, 3));
                else exchange.getResponseHeaders().set(header[0], header[1]);
            }
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(reply[1].getBytes(ISO_8859_1));
        }
    }

    private String backend(HttpExchange exchange, byte[] request) throws IOException {
        ProcessBuilder builder = Programs.builder(temp, "git", "-c", "http.receivepack=" + !readOnly, "http-backend");
        Map<String, String> cgi = builder.environment();
        cgi.put("GIT_PROJECT_ROOT", temp.toString());
        cgi.put("GIT_HTTP_EXPORT_ALL", "1");
        cgi.put("REQUEST_METHOD", exchange.getRequestMethod());
        cgi.put("PATH_INFO", exchange.getRequestURI().getPath());
        if (exchange.getRequestURI().getQuery() != null)
            cgi.put("QUERY_STRING", exchange.getRequestURI().getQuery());
        Map.of(
                        "Content-Type",
                        "CONTENT_TYPE",
                        "Content-Encoding",
                        "HTTP_CONTENT_ENCODING",
                        "Git-Protocol",
                        "GIT_PROTOCOL")
                .forEach((header, variable) -> {
                    String value = exchange.getRequestHeaders().getFirst(header);
                    if (value != null) cgi.put(variable, value);
                });
        Process process = builder.redirectInput(
                        Files.write(temp.resolve("request"), request).toFile())
                .start();
        return new String(process.getInputStream().readAllBytes(), ISO_8859_1);
    }

    @Test
    void fetchesPushesAndLosesARace() throws IOException {
        origin.commit("topic", "other.yaml", "not the default branch");
        GitStore store = start();
        Tips tips = push(store, fetch(store), "status/s", "1");
        origin.commit("main", "b.yaml", "b");

        fails(LOST_RACE, "pushed first", pushing(store, tips, "status/s", "2"));
        tips = push(store, fetch(store), "status/s", "2");

        assertSame(tips, push(store, tips, "status/s", "2"));
        assertEquals(Map.of("a.yaml", "a", "b.yaml", "b", "status/s", "2"), origin.files("main"));
    }

    @Test
    void pushesMoreThanOneRequestBuffer() throws IOException {
        byte[] noise = new byte[2 << 20];
        new Random(1).nextBytes(noise);
        String text = Base64.getEncoder().encodeToString(noise);
        GitStore store = start();

        push(store, fetch(store), "status/large", text);

        assertEquals(text, origin.files("main").get("status/large"));
    }

    @Test
    void aWrongTokenIsReportedAndANewOnePickedUp() throws IOException {
        GitStore store = start();
        Tips tips = fetch(store);
        token = "rotated-token";

        assertEquals(
                setup.url + " refused the login.",
                fails(UNREACHABLE, "", store.remote().fetch()).getMessage());
        assertEquals(
                setup.url + " refused the login.",
                fails(UNREACHABLE, "", pushing(store, tips, "status/s", "s")).getMessage());
        Files.delete(setup.tokenFile);
        fails(UNREACHABLE, "Can't read the token file", store.remote().fetch());

        Files.writeString(setup.tokenFile, token);
        assertSame(tips, fetch(store));
        setup.tokenFile = null;
        fails(UNREACHABLE, "ingot has no token", restart().remote().fetch());
    }

    @Test
    void trustsOnlyTheRightCertificateForTheRightName() throws IOException {
        setup.url = setup.url.replace("127.0.0.1", "localhost");
        fails(UNREACHABLE, "certificate", start().remote().fetch());

        setup.url = setup.url.replace("localhost", "127.0.0.1");
        setup.caFile = certificate("another");
        fails(UNREACHABLE, "is not trusted", restart().remote().fetch());
        setup.caFile = null;
        fails(UNREACHABLE, "is not trusted", restart().remote().fetch());
        setup.caFile = setup.tokenFile;
        fails(UNREACHABLE, "Can't read the CA file", restart().remote().fetch());
    }

    @Test
    void aReadOnlyTokenAndAProtectedBranchAreRefusals() throws IOException {
        GitStore store = start();
        readOnly = true;
        fails(REFUSED, "may not write", pushing(store, fetch(store), "status/s", "s"));

        readOnly = false;
        Programs.hook(origin.dir, "pre-receive", RealGitTest.PROTECT_MAIN);
        fails(REFUSED, "main is protected", pushing(store, fetch(store), "status/s", "s"));

        setup.statusBranch = "status";
        store = restart();
        push(store, fetch(store), "status/s", "s");
        assertEquals(Map.of("status/s", "s"), origin.files("status"));
    }

    @Test
    void aPushWhoseReplyIsLostIsFoundByTheNextFetch() throws IOException {
        GitStore store = start();
        loseReply = true;

        fails(UNREACHABLE, "502", pushing(store, fetch(store), "status/s", "s"));

        assertEquals(origin.tip("main"), fetch(store).lastWritten().commit());
    }

    @Test
    void tellsAnEmptyRepositoryFromAMissingOne() throws IOException {
        origin.move("main", null);
        fails(EMPTY, "no branch", start().remote().fetch());

        setup.url += "-missing";
        fails(UNREACHABLE, "There is no repository", restart().remote().fetch());
    }
}
