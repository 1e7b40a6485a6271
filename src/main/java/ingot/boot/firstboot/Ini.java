package ingot.boot.firstboot;

import org.jspecify.annotations.Nullable;

/**
 * Builds an INI file: sections of {@code key=value} lines. Nothing is escaped, since the values are validated names,
 * numbers and addresses.
 */
final class Ini {
    private final StringBuilder text = new StringBuilder();
    private String heading = "";

    /** Starts a section. A section that gets no value is left out of the file. */
    Ini section(String name) {
        heading = (text.isEmpty() ? "[" : "\n[") + name + "]\n";
        return this;
    }

    Ini set(String key, @Nullable Object value) {
        if (value == null) return this;
        text.append(heading).append(key).append('=').append(value).append('\n');
        heading = "";
        return this;
    }

    String text() {
        return text.toString();
    }
}
