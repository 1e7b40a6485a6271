package ingot.metrics;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Reads the tables of docs/reference/metrics.md. */
public final class Reference {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(ingot_\\w+)(?:\\{(.*?)})?` \\| (\\w+) \\| \\S");

    public record Row(String type, Set<String> labels) {}

    private Reference() {}

    public static Map<String, Row> rows() throws IOException {
        Map<String, Row> rows = new TreeMap<>();
        ROW.matcher(Files.readString(Path.of("docs/reference/metrics.md")))
                .results()
                .forEach(match -> {
                    Set<String> labels = new TreeSet<>(
                            match.group(2) == null
                                    ? List.of()
                                    : List.of(match.group(2).split(",")));
                    rows.put(match.group(1), new Row(match.group(3), labels));
                    if (match.group(3).equals("histogram")) rows.put(match.group(1) + "_max", new Row("gauge", labels));
                });
        return rows;
    }
}
