package ingot.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import ingot.simulator.FreePorts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks the boards and alerts against a real Prometheus. It scrapes the demo as three sites with one address and the
 * same host names. One site has a standby, and one has no site label.
 */
@Tag("outside")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DashboardsIT {
    private static final String CONFIG = """
            global: {scrape_interval: 2s, evaluation_interval: 2s}
            rule_files: ['%s']
            scrape_configs:
              - job_name: ingot
                static_configs:
                  - {targets: ['%2$s', '127.0.0.1:%3$d'], labels: {site: north}}
                  - {targets: ['%2$s'], labels: {site: south}}
                  - {targets: ['%2$s']}
            """;
    private static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.*), (\\w+)\\)");
    private static final String UNPLUGGED = "node-02";

    private final String address = "127.0.0.1:" + FreePorts.inARow(1);
    private final List<AutoCloseable> running = new ArrayList<>();
    private Prometheus prometheus;

    @BeforeAll
    void scrapeTheDemoFromItsStart(@TempDir Path dir) throws IOException {
        HttpServer standby = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        standby.createContext("/metrics", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("ingot_leader 0\n".getBytes(UTF_8));
            }
        });
        standby.start();
        running.add(() -> standby.stop(0));
        prometheus = new Prometheus(
                dir,
                CONFIG.formatted(
                        Boards.ALERTS.toAbsolutePath(),
                        address,
                        standby.getAddress().getPort()));
        running.add(prometheus);
        prometheus.awaitReady();

        Path output = dir.resolve("demo.log");
        var launcher = new ProcessBuilder(Path.of("ingot").toAbsolutePath().toString(), "demo", "--listen", address)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        launcher.environment().put("INGOT_JAVA_OPTS", "-XX:-UsePerfData -Djava.io.tmpdir=" + dir);
        Process demo = launcher.start();
        running.add(() -> demo.destroyForcibly().waitFor());
        for (String step :
                List.of("BMC connectivity", "BMC connectivity (35/35)", "Kubernetes bring-up (3/3)", "Settled."))
            Prometheus.awaitLine(demo, output, step);
        prometheus.stopTheClockWhen(
                "count(ingot_cluster_ready == 1 and on (site) ingot_exclusions == 15) == 3 and count(ingot_leader) == 4"
                        + " and count(ALERTS{alertname='IngotHostsExcluded'}) == 3");
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable each : running) each.close();
    }

    /** Returns the query with its variables filled in, as Grafana would send it. */
    private static String filled(String query, String site) {
        return query.replace("$job", "ingot")
                .replace("$site", site)
                .replace("$host", UNPLUGGED)
                .replace("$__rate_interval", "1m")
                .replace("$__range", "1h");
    }

    private List<Double> shown(String title, String site) throws IOException {
        List<Double> numbers = new ArrayList<>();
        for (JsonNode board : Boards.all()) {
            for (JsonNode panel : board.get("panels")) {
                if (panel.get("title").asText().equals(title))
                    panel.findValuesAsText("expr")
                            .forEach(query -> numbers.addAll(prometheus.now(filled(query, site))));
            }
        }
        return numbers;
    }

    @Test
    void everyQueryOfEveryPanelGivesData() throws IOException {
        List<String> empty = new ArrayList<>();
        for (JsonNode board : Boards.all()) {
            List<JsonNode> targets = board.findParents("expr");
            assertFalse(targets.isEmpty());
            for (JsonNode target : targets) {
                for (String site : List.of(".*", "north")) {
                    String query = filled(target.get("expr").asText(), site);
                    boolean instant = target.path("instant").asBoolean();
                    if ((instant ? prometheus.now(query) : prometheus.sinceStart(query)).isEmpty()) empty.add(query);
                }
            }
        }
        assertEquals(List.of(), empty);
    }

    @Test
    void everyVariableOffersItsValues() throws IOException {
        Map<String, String> expected = Map.of("job", "ingot", "site", "south", "host", UNPLUGGED);
        for (JsonNode board : Boards.all()) {
            for (JsonNode variable : board.at("/templating/list")) {
                if (!variable.get("type").asText().equals("query")) continue;
                Matcher query =
                        LABEL_VALUES.matcher(filled(variable.get("query").asText(), ".*"));
                assertTrue(query.matches(), variable::toString);
                List<String> offered = prometheus.labelValues(query.group(1), query.group(2));
                assertTrue(offered.contains(expected.get(variable.get("name").asText())), variable::toString);
            }
        }
    }

    @Test
    void sitesAddUpAndAStandbyAddsNothing() throws IOException {
        assertEquals(List.of(35.0, 35.0, 20.0, 20.0, 20.0, 20.0), shown("Stage funnel", "north"));
        assertEquals(List.of(105.0), shown("Hosts", ".*"));
        assertEquals(15, shown("Problem hosts", "north").size());
        assertEquals(45, shown("Problem hosts", ".*").size());
        assertEquals(3, shown("Clusters", ".*").size());
        assertEquals(List.of(0.0, 1.0), shown("Role", "north").stream().sorted().toList());
    }

    @Test
    void everyRuleEvaluates() throws IOException {
        for (JsonNode rule : Boards.alerts()) prometheus.now(rule.get("expr").asText());
        assertEquals(Set.of("ok"), Set.copyOf(prometheus.api("rules").findValuesAsText("health")));
    }

    @Test
    void whatIsServedPassesPromtoolAndIsWhatTheReferenceLists(@TempDir Path dir) throws Exception {
        String served = Prometheus.get("http://" + address + "/metrics");
        Process promtool = new ProcessBuilder("promtool", "check", "metrics")
                .redirectInput(Files.writeString(dir.resolve("metrics"), served).toFile())
                .redirectErrorStream(true)
                .start();
        assertEquals("", new String(promtool.getInputStream().readAllBytes(), UTF_8));
        assertEquals(0, promtool.waitFor());

        Map<String, String> types = new TreeMap<>();
        Pattern.compile("(?m)^# TYPE (ingot_\\w+) (\\w+)")
                .matcher(served)
                .results()
                .forEach(line -> types.put(line.group(1), line.group(2)));
        Map<String, String> documented = new TreeMap<>();
        Reference.rows().forEach((name, row) -> documented.put(name, row.type()));
        assertEquals(documented, types);
    }
}
