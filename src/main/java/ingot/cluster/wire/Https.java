package ingot.cluster.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends JSON requests through fabric8's HTTP client. The client uses no proxy, redirect or retry, and takes no settings
 * from the environment.
 */
public record Https(HttpClient client) implements AutoCloseable {
    public static final ObjectMapper JSON = new ObjectMapper();

    /** The body of a request, with its content type. */
    public record Body(String type, String text) {
        public static Body json(Object value) {
            return of("application/json", value);
        }

        public static Body of(String type, Object value) {
            return new Body(type, JSON.valueToTree(value).toString());
        }

        @Override
        public String toString() {
            return "Body[" + type + "]";
        }
    }

    public static HttpClient.Builder builder(Vertx vertx, Tls tls, @Nullable String token) {
        HttpClient.Builder builder = new VertxHttpClientFactory(vertx)
                .newBuilder()
                .connectTimeout(5, TimeUnit.SECONDS)
                .sslContext(tls.keyManagers(), tls.trustManagers())
                .addOrReplaceInterceptor("ingot", new Interceptor() {
                    @Override
                    public void before(BasicBuilder headers, HttpRequest request, RequestTags tags) {
                        headers.setHeader("User-Agent", "ingot");
                        if (token != null) headers.setHeader("Authorization", "Bearer " + token);
                    }
                });
        builder.tag(new RequestConfigBuilder()
                .withRequestRetryBackoffLimit(0)
                .withRequestRetryBackoffInterval(100)
                .build());
        return builder;
    }

    /**
     * Sends a request, and returns the JSON of the answer, or a missing node if the answer is not JSON. The future
     * fails unless the status is a success.
     */
    public CompletableFuture<JsonNode> send(String method, String url, @Nullable Body body, Duration limit) {
        HttpRequest.Builder request =
                client.newHttpRequestBuilder().uri(url).timeout(limit.toMillis(), TimeUnit.MILLISECONDS);
        if (body != null) request.method(method, body.type(), body.text());
        return client.sendAsync(request.build(), byte[].class)
                .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                .thenApply(Https::read);
    }

    private static JsonNode read(HttpResponse<byte[]> response) {
        JsonNode json;
        try {
            json = JSON.readTree(new String(response.body(), UTF_8));
        } catch (JsonProcessingException e) {
            json = MissingNode.getInstance();
        }
        if (!response.isSuccessful())
            throw RequestFault.answer(response.code(), json.path("message").asText());
        return json;
    }

    /** Waits for the future's result, and throws a {@link RequestFault} if it fails. */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            throw RequestFault.of(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw RequestFault.silent();
        }
    }

    public static String authority(String host, int port) {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    @Override
    public void close() {
        client.close();
    }
}
