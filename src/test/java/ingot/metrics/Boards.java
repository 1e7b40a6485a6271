package ingot.metrics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.status.file.StatusYaml;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads the Grafana boards and the alert rules in dashboards/. */
final class Boards {
    static final Path ALERTS = Path.of("dashboards/alerts.yaml");

    private Boards() {}

    static List<JsonNode> all() throws IOException {
        List<JsonNode> boards = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("dashboards/grafana"))) {
            for (File file : files.sorted().map(Path::toFile).toList()) boards.add(StatusYaml.JSON.readTree(file));
        }
        return boards;
    }

    static List<JsonNode> alerts() throws IOException {
        return new YAMLMapper().readTree(ALERTS.toFile()).findParents("alert");
    }
}
