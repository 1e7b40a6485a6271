package ingot.boot.firstboot;

import org.jspecify.annotations.Nullable;

/** Sections of {@code key=value} lines. Nothing is escaped: the values are validated names, numbers and addresses. */
final class Ini {
    private final StringBuilder text = new StringBuilder();
    private String heading = "";

    /** A section that gets no value is left out. */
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
