package ingot.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.boot.harness.Waits;
import ingot.simulator.FreePorts;
import ingot.status.file.StatusYaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Runs a real Prometheus on loopback, and queries it. */
final class Prometheus implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String address = "127.0.0.1:" + FreePorts.inARow(1);
    private final long started = Instant.now().getEpochSecond();
    private final Path log;
    private final Process process;
    private long now = started;

    Prometheus(Path dir, String config) throws IOException {
        log = dir.resolve("prometheus.log");
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=" + Files.writeString(dir.resolve("prometheus.yaml"), config),
                        "--storage.tsdb.path=" + dir.resolve("tsdb"),
                        "--web.listen-address=" + address)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    void awaitReady() {
        awaitLine(process, log, "Server is ready to receive web requests");
    }

    static void awaitLine(Process process, Path output, String words) {
        Waits.until(words, () -> {
            boolean alive = process.isAlive();
            try {
                String text = new String(Files.readAllBytes(output), UTF_8);
                if (!alive) throw new AssertionError("It ended: " + text);
                return text.contains(words);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static String get(String url) {
        var request = HttpRequest.newBuilder(URI.create(url)).header("Accept", "text/plain");
        HttpResponse<String> answer =
                Waits.result(HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()));
        assertEquals(200, answer.statusCode(), url + ": " + answer.body());
        return answer.body();
    }

    JsonNode api(String path) {
        try {
            return StatusYaml.JSON
                    .readTree(get("http://" + address + "/api/v1/" + path))
                    .get("data");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> labelValues(String selector, String label) {
        return api("series?match%5B%5D=" + URLEncoder.encode(selector, UTF_8)).findValuesAsText(label);
    }

    /**
     * Waits until the query has a result. Later queries are about that moment, so a scrape that times out afterwards
     * empties none of them.
     */
    void stopTheClockWhen(String query) {
        Waits.until(query, () -> {
            // A scrape carries the time of its start, so the data of the last few seconds may still change.
            now = Instant.now().getEpochSecond() - 3;
            return !now(query).isEmpty();
        });
    }

    /** Returns one number for each series of the query's result. */
    List<Double> now(String query) {
        return numbers(api("query?time=" + now + "&query=" + URLEncoder.encode(query, UTF_8))
                .findValues("value"));
    }

    List<Double> sinceStart(String query) {
        JsonNode series = api(
                "query_range?step=1&start=%d&end=%d&query=%s".formatted(started, now, URLEncoder.encode(query, UTF_8)));
        return numbers(series.findValues("values").stream()
                .flatMap(JsonNode::valueStream)
                .toList());
    }

    /** Returns the samples' values without NaN and infinities, which count as no data. */
    private static List<Double> numbers(List<JsonNode> samples) {
        return samples.stream()
                .map(sample -> sample.get(1).asDouble(Double.NaN))
                .filter(Double::isFinite)
                .toList();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
