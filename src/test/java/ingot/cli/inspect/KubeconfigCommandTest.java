package ingot.cli.inspect;

import static ingot.cli.harness.Run.ingot;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.sun.net.httpserver.HttpServer;
import ingot.cli.harness.Run;
import ingot.cli.status.ClusterCommandsTest;
import ingot.cluster.pki.Kubeconfig;
import ingot.cluster.pki.Pem;
import ingot.cluster.pki.Pki;
import ingot.cluster.pki.PkiFile;
import ingot.secrets.Key;
import ingot.simulator.cluster.ClusterTiming;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.ThreadScheduler;
import ingot.status.RecordVersion;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusYaml;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubeconfigCommandTest {
    @TempDir
    Path dir;

    @Test
    void aRecipientGetsInFromACheckout() throws IOException, GeneralSecurityException {
        Path key = dir.resolve("key");
        List<String> recipients = List.of(Key.loadOrCreate(key).recipient());
        Files.writeString(dir.resolve("prod.yaml"), ClusterCommandsTest.CLUSTER);
        ingot("kubeconfig", "prod", dir, "--key", key).expect(1, "has no PKI of 'prod'");

        Pki pki = Pki.create(Instant.now());
        var encrypted = new ClusterFile.Pki(PkiFile.encrypt("prod", pki, Key.generate(), recipients), recipients);
        Files.createDirectories(dir.resolve(ClusterFile.FOLDER));
        for (var file : new ClusterFile("prod", new RecordVersion(1, 1), ClusterRecord.NEW, encrypted)
                .render(RecordSignature.of(text -> "mac"))
                .entrySet()) {
            Files.writeString(dir.resolve(file.getKey()), file.getValue());
        }
        String text = ingot("kubeconfig", "prod", dir, "--key", key, "--valid-for", "2d")
                .expect(0)
                .out();
        assertEquals(
                "192.0.2.1:6443",
                Kubeconfig.read("k", Map.of("kubeconfig", text)).endpoint());
        String data = StatusYaml.read(text, JsonNode.class)
                .at("/users/0/user/client-certificate-data")
                .asText();
        X509Certificate client = Pem.certificates(new String(Base64.getDecoder().decode(data), UTF_8), "It")
                .get(0);
        client.verify(pki.cluster().identity().certificate().getPublicKey());
        assertTrue(Duration.between(
                                Instant.now().plus(Duration.ofDays(2)),
                                client.getNotAfter().toInstant())
                        .abs()
                        .toMinutes()
                < 5);

        Path other = dir.resolve("other");
        ingot("kubeconfig", "prod", dir, "--key", other).expect(1, "Can't read the key file");
        assertFalse(Files.exists(other));
        Key.loadOrCreate(other);
        assertEquals(
                "",
                ingot("kubeconfig", "prod", dir, "--key", other)
                        .expect(1, "can't be opened")
                        .out());
        ingot("kubeconfig", "test", dir, "--key", key).expect(1, "no cluster 'test'");
        ingot("kubeconfig", "prod", dir).expect(2, "--key");
        ingot("kubeconfig", "prod", "--key", key, "--token-file", key).expect(2, "not both");
    }

    @Test
    void theDaemonIsAskedForThirtyDaysAndItsRefusalIsPassedOn() throws IOException {
        HttpServer daemon = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        daemon.createContext("/", request -> {
            boolean known =
                    request.getRequestURI().toString().equals("/api/v1/clusters/prod/kubeconfig?validFor=2592000");
            byte[] body = (known ? "current-context: prod\n" : "It does not exist yet.").getBytes(UTF_8);
            request.getResponseHeaders().add("Content-Type", "text/plain");
            request.sendResponseHeaders(known ? 200 : 409, body.length);
            request.getResponseBody().write(body);
            request.close();
        });
        daemon.start();
        try {
            String server = "http://127.0.0.1:" + daemon.getAddress().getPort();
            assertEquals(new Run(0, "current-context: prod\n", ""), ingot("kubeconfig", "prod", "--server", server));
            assertEquals(new Run(1, "", "It does not exist yet.\n"), ingot("kubeconfig", "new", "--server", server));
        } finally {
            daemon.stop(0);
        }
    }

    @Test
    void thePlaceholderOfASimulatedClusterIsPrinted() throws IOException {
        try (var scheduler = new ThreadScheduler()) {
            String placeholder = new Kubernetes(scheduler, ClusterTiming.QUICK)
                    .addCluster("192.0.2.1:6443", "cp", "192.0.2.2")
                    .kubeconfig();
            HttpServer daemon = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
            daemon.createContext("/", request -> {
                request.sendResponseHeaders(200, 0);
                request.getResponseBody().write(placeholder.getBytes(UTF_8));
                request.close();
            });
            daemon.start();
            try {
                String server = "http://127.0.0.1:" + daemon.getAddress().getPort();
                assertEquals(new Run(0, placeholder, ""), ingot("kubeconfig", "demo", "--server", server));
                JsonNode config = new YAMLMapper().readTree(placeholder);
                assertEquals(
                        config.at("/contexts/0/name").asText(),
                        config.get("current-context").asText());
            } finally {
                daemon.stop(0);
            }
        }
    }
}
