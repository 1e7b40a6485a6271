package ingot.cluster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.cluster.pki.CertifiedKey;
import ingot.cluster.wire.Https;
import ingot.cluster.wire.Tls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Lets a test talk to an API server or etcd directly, through the JDK's client. Bodies are given as YAML or JSON. */
public final class ApiClient {
    private static final YAMLMapper YAML = new YAMLMapper();

    private final HttpClient http;
    private final String endpoint;
    private final @Nullable String token;

    public ApiClient(
            String endpoint, X509Certificate authority, @Nullable CertifiedKey client, @Nullable String token) {
        this.endpoint = endpoint;
        this.token = token;
        try {
            KeyStore trusted = KeyStore.getInstance("JKS");
            trusted.load(null, null);
            trusted.setCertificateEntry("ca", authority);
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(trusted);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(new Tls(List.of(authority), client).keyManagers(), trust.getTrustManagers(), null);
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .sslContext(tls)
                    .build();
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    public static JsonNode parse(String yaml) {
        try {
            return YAML.readTree(yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the status of a GET, or 0 if there is no answer. */
    public int status(String path) {
        try {
            return exchange("GET", path, null).statusCode();
        } catch (UncheckedIOException e) {
            return 0;
        }
    }

    public String text(String path) {
        return exchange("GET", path, null).body();
    }

    public JsonNode get(String path) {
        return send("GET", path, null);
    }

    public JsonNode post(String path, String body) {
        return send("POST", path, body);
    }

    /** Sends a merge patch. */
    public JsonNode patch(String path, String body) {
        return send("PATCH", path, body);
    }

    public JsonNode delete(String path) {
        return send("DELETE", path, null);
    }

    private JsonNode send(String method, String path, @Nullable String body) {
        HttpResponse<String> response = exchange(method, path, body);
        assertEquals(2, response.statusCode() / 100, () -> method + " " + path + ": " + response.body());
        try {
            return Https.JSON.readTree(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private HttpResponse<String> exchange(String method, String path, @Nullable String body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("https://" + endpoint + path))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(
                                        parse(body).toString()));
        if (token != null) request.header("Authorization", "Bearer " + token);
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
