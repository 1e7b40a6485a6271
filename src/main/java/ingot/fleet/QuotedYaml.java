package ingot.fleet;

import java.util.List;
import java.util.stream.Collectors;

/** Quotes values so that every YAML parser reads them as the same strings. */
public final class QuotedYaml {
    private QuotedYaml() {}

    public static String list(List<String> items) {
        return items.stream().map(QuotedYaml::quote).collect(Collectors.joining(", ", "[", "]"));
    }

    /** Returns the text as a quoted YAML string, in ASCII and on one line. */
    public static String quote(String text) {
        return text.codePoints()
                .mapToObj(c ->
                        c >= ' ' && c <= '~' && c != '"' && c != '\\' ? Character.toString(c) : "\\U%08x".formatted(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
