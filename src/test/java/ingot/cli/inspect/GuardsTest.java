package ingot.cli.inspect;

import static ingot.cli.harness.Run.ingot;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.cli.harness.LiveFleet;
import ingot.cli.harness.Run;
import ingot.daemon.ApiToken;
import ingot.daemon.DaemonSettings;
import ingot.secrets.Key;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what the daemon refuses without a token, a webhook's secret or a commit's signature. */
class GuardsTest {
    @TempDir
    Path dir;

    private static int ask(String url, String method, String header, String value) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header(header, value)
                .build();
        return HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void beyondLoopbackTheStatusNeedsTheTokenAndAWebhookItsSecret() throws Exception {
        try (var fleet = new LiveFleet(dir, 1, null)) {
            fleet.guards =
                    new DaemonSettings.Guards(List.of(), Files.writeString(dir.resolve("secret"), "word\n"), List.of());
            fleet.poll = Duration.ofHours(1);
            fleet.start();
            fleet.watch("--server", fleet.server).expect(0, "1 Ready");

            fleet.peer = "192.0.2.7";
            Path token = dir.resolve("data/api-token");
            Path wrong = Files.writeString(dir.resolve("wrong"), "0123456789abcdef");
            ingot("status", "--server", fleet.server).expect(1, "needs the daemon's API token");
            Run refused =
                    fleet.watch("--server", fleet.server, "--token-file", wrong).expect(1, "refuses the token");
            assertEquals("", refused.out(), "watch does not offer a refused token again");
            ingot("kubeconfig", "prod", "--server", fleet.server).expect(1, "needs the daemon's API token");
            ingot("status", "--server", fleet.server, "--token-file", token).expect(0, "1 Ready");
            assertEquals(401, ask(fleet.server + "/api/v1/status", "GET", "X-Forwarded-For", "127.0.0.1"));
            assertEquals(200, ask(fleet.server + "/healthz", "GET", "Accept", "*/*"));
            assertEquals(200, ask(fleet.server + "/readyz", "GET", "Accept", "*/*"));

            String commit = fleet.push(Map.of("README.md", "A note.\n"));
            assertEquals(202, ask(fleet.server + "/webhook", "POST", "X-Gitlab-Token", "word"));
            fleet.watch("--server", fleet.server, "--token-file", token, "--revision", commit)
                    .expect(0, "Settled.");
        }
    }

    /** Sends a request over a plain socket, since the JDK's client can't set Host and speaks no HTTP/1.0. */
    private static String statusLine(String server, String version, String headers) throws IOException {
        try (var socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(server).getPort())) {
            socket.getOutputStream()
                    .write(("GET /api/v1/status " + version + "\r\n" + headers + "\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
        }
    }

    @Test
    void aProxyOnTheSameMachineNeedsTheTokenForTheStatus() throws IOException {
        try (var fleet = new LiveFleet(dir, 1, null)) {
            fleet.start();
            String local = "Host: 127.0.0.1:8080";
            String token = "\r\nAuthorization: "
                    + ApiToken.read(dir.resolve("data/api-token")).authorization();
            for (String direct : List.of(local, "Host: localhost", "Host: [::1]:8080"))
                assertEquals("HTTP/1.1 200", statusLine(fleet.server, "HTTP/1.1", direct), direct);
            for (String proxied : List.of(
                    "Host: ingot.example.com",
                    "Host: 127.0.0.1.example.com",
                    local + "\r\nX-Forwarded-For: 127.0.0.1",
                    local + "\r\nx-forwarded-proto: https",
                    local + "\r\nForwarded: for=192.0.2.7",
                    local + "\r\nX-Real-IP: 192.0.2.7",
                    local + "\r\nVia: 1.1 proxy")) {
                assertEquals("HTTP/1.1 401", statusLine(fleet.server, "HTTP/1.1", proxied), proxied);
                assertEquals("HTTP/1.1 200", statusLine(fleet.server, "HTTP/1.1", proxied + token), proxied);
            }
            assertEquals("HTTP/1.0 401", statusLine(fleet.server, "HTTP/1.0", local));
        }
    }

    @Test
    void anUnsignedFleetIsShownAsRefusedAndTakesNoUnsignedDecision() throws IOException {
        try (var fleet = new LiveFleet(dir, 1, null)) {
            Key.loadOrCreate(dir.resolve("other"));
            String line = ingot("signing-key", "--key", dir.resolve("other"))
                    .expect(0, "ingot@localhost namespaces=\"git\" ssh-ed25519 ")
                    .out();
            fleet.guards = new DaemonSettings.Guards(
                    List.of(Files.writeString(dir.resolve("signers"), line)), null, List.of());
            String commit = fleet.clone.head().commit();
            fleet.start();

            String[] said = {"Not trusted: Commit " + commit, "is not signed", "Ingot-Accept:" + commit};
            fleet.watch().expect(1, said).expect(1, "Settled, with problems.");
            ingot("status", "--server", fleet.server).expect(1, said);
            fleet.pull();
            ingot("status", fleet.dir).expect(1, said);
            assertEquals(
                    commit,
                    ingot("status", fleet.dir, "--json")
                            .json()
                            .at("/trust/refused/0/commit")
                            .asText());
            ingot("exclude", "-C", fleet.dir, fleet.rack.hosts().get(0).name()).expect(1, "only signed commits");
        }
    }

    @Test
    void serveNamesABadLineOfTheSigners() throws IOException {
        Path signers = Files.writeString(dir.resolve("signers"), "# People\nnonsense\n");
        ingot("serve", "--repo", dir, "--data-dir", dir.resolve("data"), "--allowed-signers", signers)
                .expect(1, signers + ":2: ");
        ingot("serve", "--repo", dir, "--data-dir", dir.resolve("data"), "--allowed-signers", "")
                .expect(2, "needs a file");
    }
}
