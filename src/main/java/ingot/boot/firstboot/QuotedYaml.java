package ingot.boot.firstboot;

import java.util.List;
import java.util.stream.Collectors;

/** YAML that means the same to every reader. */
public final class QuotedYaml {
    private QuotedYaml() {}

    public static String list(List<String> items) {
        return items.stream().map(QuotedYaml::quote).collect(Collectors.joining(", ", "[", "]"));
    }

    /** A string, in ASCII and on one line. */
    public static String quote(String text) {
        return text.codePoints()
                .mapToObj(c ->
                        c >= ' ' && c <= '~' && c != '"' && c != '\\' ? Character.toString(c) : "\\U%08x".formatted(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
