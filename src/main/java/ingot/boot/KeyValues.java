package ingot.boot;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} lines of the installer's calls, their replies, the stamp and the image cache's notes. */
public final class KeyValues {
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    private record Entry(String key, String value) {}

    private final List<Entry> entries = new ArrayList<>();

    /** Lines without {@code =} are passed over. */
    public static KeyValues parse(String text) {
        var parsed = new KeyValues();
        for (String line : text.split("\n", -1)) {
            int equals = line.indexOf('=');
            if (equals > 0) parsed.add(line.substring(0, equals), line.substring(equals + 1));
        }
        return parsed;
    }

    /** Control characters are dropped, so a value can't start a line of its own. */
    public KeyValues add(String key, @Nullable Object value) {
        String text = value == null ? "" : value.toString();
        entries.add(new Entry(key, printable(text).strip()));
        return this;
    }

    /** Most of an order is base64, over which the pattern is slow. */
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

    /** The value of a key that may appear once; empty if it is absent. */
    public String one(String key) {
        List<String> values = all(key);
        if (values.size() > 1) throw new IllegalArgumentException(key + " is given more than once");
        return values.isEmpty() ? "" : values.get(0);
    }

    /** Each line with this key, together with the lines up to the next. */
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
