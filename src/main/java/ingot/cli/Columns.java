package ingot.cli;

import ingot.status.Text;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lays out tables. Cells may contain text from BMCs, hosts or files, so each cell is made safe to print. */
public final class Columns {
    private Columns() {}

    public static List<String> text(List<List<String>> rows) {
        List<List<String>> plain =
                rows.stream().map(row -> row.stream().map(Text::plain).toList()).toList();
        String format = IntStream.range(0, rows.get(0).size() - 1)
                .map(column ->
                        plain.stream().mapToInt(row -> row.get(column).length()).reduce(1, Math::max))
                .mapToObj(width -> "%-" + width + "s  ")
                .collect(Collectors.joining("", "", "%s"));
        return plain.stream()
                .map(row -> format.formatted(row.toArray()).stripTrailing())
                .toList();
    }

    public static String markdownRow(List<String> cells) {
        return cells.stream().map(Text::markdown).collect(Collectors.joining(" | ", "| ", " |"));
    }
}
