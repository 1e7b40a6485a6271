package ingot.metrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class DashboardsTest {
    private static final Path PAGE = Path.of("docs/guide/monitoring.md");
    private static final Set<String> TARGET_LABELS = Set.of("job", "site");

    private static List<MatchResult> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().toList();
    }

    private static List<String> anchors(Path page) throws IOException {
        return matches("(?m)^#+ (.*)", Files.readString(page)).stream()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void everyAlertLinksToARemedyOfItsOwnAndFiresInATestCase() throws IOException {
        String cases = Files.readString(Path.of("dashboards/test/alerts.yaml"));
        Set<String> linked = new TreeSet<>();
        for (JsonNode rule : Boards.alerts()) {
            String name = rule.get("alert").asText();
            String anchor = name.toLowerCase(Locale.ROOT);
            assertEquals(
                    PAGE + "#" + anchor, rule.at("/annotations/runbook_url").asText());
            assertTrue(cases.contains("alertname=\"" + name + "\""), name);
            linked.add(anchor);
        }
        assertEquals(
                linked,
                new TreeSet<>(anchors(PAGE).stream()
                        .filter(anchor -> anchor.startsWith("ingot"))
                        .toList()));
    }

    @Test
    void theRemediesLinksLeadSomewhere() throws IOException {
        for (MatchResult link : matches("]\\(([\\w.-]*)#([^)]+)\\)", Files.readString(PAGE))) {
            Path page = link.group(1).isEmpty() ? PAGE : PAGE.resolveSibling(link.group(1));
            assertTrue(anchors(page).contains(link.group(2)), link.group());
        }
    }

    /** A misspelt name would go unnoticed in an alert, or on one side of an "or". */
    @Test
    void queriesNameOnlyMetricsAndLabelsOfTheReference() throws IOException {
        Map<String, Reference.Row> rows = Reference.rows();
        List<JsonNode> sources = new ArrayList<>(Boards.all());
        sources.addAll(Boards.alerts());
        for (String query : sources.stream()
                .flatMap(source -> source.findValuesAsText("expr").stream())
                .toList()) {
            for (MatchResult selector : matches("(ingot_\\w+?)(?:_bucket|_count)?\\b(?:\\{(.*?)})?", query)) {
                Reference.Row row = rows.get(selector.group(1));
                assertNotNull(row, selector.group());
                for (MatchResult matcher : matches("(\\w+)[=!]~?=?\"", String.valueOf(selector.group(2)))) {
                    String label = matcher.group(1);
                    assertTrue(row.labels().contains(label) || TARGET_LABELS.contains(label), selector.group());
                }
            }
        }
    }

    @Test
    void everyPanelHasADescriptionAndAUnitAndFollowsTheVariables() throws IOException {
        for (JsonNode board : Boards.all()) {
            assertEquals("datasource", board.at("/templating/list/0/name").asText());
            for (JsonNode panel : board.get("panels")) {
                String title = panel.get("title").asText();
                assertFalse(panel.path("description").asText().isEmpty(), title);
                assertFalse(panel.at("/fieldConfig/defaults/unit").asText().isEmpty(), title);
                assertEquals("${datasource}", panel.at("/datasource/uid").asText(), title);
                for (String query : panel.findValuesAsText("expr"))
                    assertEquals(
                            List.of(), matches("ingot_\\w++(?!\\{job=~\"\\$job\", site=~\"\\$site\")", query), title);
            }
        }
    }
}
