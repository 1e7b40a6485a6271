package ingot.fleet.template;

import ingot.fleet.syntax.InvalidValue;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells ingot's tags from Jinja's, in a template that cloud-init renders once more on the host. */
final class Jinja {
    private static final char OPEN = '\u0001';
    private static final char CLOSE = '\u0002';
    static final String OWN_DELIMITERS = OPEN + " " + CLOSE;

    private static final String RAW = "\\{%[-+]?\\s*+raw\\s*+-?%}(?s:.*?)(?:endraw\\s*+-?%}|\\z)";
    /** Matches a tag, or else a raw block, in which no tag counts. */
    private static final Pattern TAG = Pattern.compile("\\{\\{([#^/]?) *+([\\w./-]++) *+}}|" + RAW);

    private static final Pattern CODE = Pattern.compile("(?s)\\{\\{.*?(}}|\\z)|\\{%.*?(%}|\\z)|\\{#.*?(#}|\\z)");
    private static final Pattern BINDING =
            Pattern.compile("\\{%[-+]?\\s*+(?:for|set|with|macro)\\s([\\w ,()]{1,200}?)(?: in |=|-?%})");
    private static final Pattern OPERATORS_VALUE = Pattern.compile("(?<![\\w./'\"-])(vars|labels|secrets)\\.\\w");

    private Jinja() {}

    /** Gives ingot's tags other delimiters. A name that the template itself gives a value belongs to Jinja. */
    static String withOwnDelimiters(String text) {
        Set<String> bound = BINDING.matcher(text)
                .results()
                .flatMap(binding -> Pattern.compile("\\W+").splitAsStream(binding.group(1)))
                .collect(Collectors.toSet());
        String own = TAG.matcher(text).replaceAll(tag -> {
            String name = tag.group(2);
            if (name == null) return "$0";
            boolean ours = (TagChecks.isOperators(name) || BuiltIns.names().contains(name))
                    && !bound.contains(name.split("\\.", 2)[0]);
            return ours ? OPEN + "$1$2" + CLOSE : "$0";
        });
        Pattern.compile(RAW + "|" + CODE.pattern()).matcher(own).results().forEach(code -> {
            if (code.group().matches(RAW)) return;
            Matcher value = OPERATORS_VALUE.matcher(code.group().replaceAll(OPEN + "[^" + CLOSE + "]*+", ""));
            if (value.find() && !bound.contains(value.group(1)) && !code.group().startsWith("{#"))
                throw new InvalidValue(
                        Marks.lineAt(own, code.start()),
                        "Jinja runs on the host, and doesn't know ingot's %1$s; write a tag such as {{%1$s.NAME}} by itself"
                                .formatted(value.group(1)));
        });
        return own;
    }

    /**
     * Returns the text with each Jinja expression turned into a word and each statement into spaces. Everything else
     * keeps its index.
     */
    static String outline(String text) {
        return CODE.matcher(text).replaceAll(code -> {
            String filler = code.group().startsWith("{{") ? "x" : " ";
            var same = new StringBuilder();
            code.group().chars().forEach(c -> same.append(c == '\n' ? "\n" : filler));
            return same.toString();
        });
    }
}
