package ingot.boot;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes {@code key=value} lines. Calls from hosts, their replies, stamps, marks and the image cache's own
 * files all use this format.
 */
public final class KeyValues {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private record Entry(String key, String value) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Parses the text, ignoring lines that have no {@code =}. */
    public static KeyValues parse(String text) {
        var parsed = new KeyValues();
        for (String line : text.split("\n", -1)) {
            int equals = line.indexOf('=');
            if (equals > 0) parsed.add(line.substring(0, equals), line.substring(equals + 1));
        }
        return parsed;
    }

    /** Adds a line. Control characters are dropped, so that a value can't start a line of its own. */
    public KeyValues add(String key, @Nullable Object value) {
        String text = value == null ? "" : value.toString();
        entries.add(new Entry(key, printable(text).strip()));
        return this;
    }

    /** Drops unprintable characters. The loop spares plain ASCII the slow pattern, since most of an order is base64. */
    private static String printable(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~')
                return UNPRINTABLE.matcher(text).replaceAll("");
        }
        return text;
    }

    public List<String> all(String key) {
        return entries.stream()
                .filter(entry -> entry.key().equals(key))
                .map(Entry::value)
                .toList();
    }

    /** Returns the value of a key that may appear at most once, or an empty string if the key is missing. */
    public String one(String key) {
        List<String> values = all(key);
        if (values.size() > 1) throw new IllegalArgumentException(key + " is given more than once");
        return values.isEmpty() ? "" : values.get(0);
    }

    /**
     * Splits the lines into sections. Each section starts at a line with this key and ends before the next such line.
     */
    public List<KeyValues> sections(String key) {
        List<KeyValues> sections = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.key().equals(key)) sections.add(new KeyValues());
            if (!sections.isEmpty()) sections.get(sections.size() - 1).entries.add(entry);
        }
        return sections;
    }

    public String text() {
        return entries.stream()
                .map(entry -> entry.key() + "=" + entry.value() + "\n")
                .collect(Collectors.joining());
    }
}
