package ingot.fleet.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A YAML value with aliases and merges resolved. Scalars stay text, because only the schema knows their type. */
public sealed interface Node {
    int line();

    /** A scalar, which is {@code plain} if it was written without quotes or a tag. */
    record Scalar(int line, String text, boolean plain) implements Node {
        public boolean blank() {
            return plain && text.isEmpty();
        }

        public boolean saysNull() {
            return plain && (text.equals("~") || text.equalsIgnoreCase("null"));
        }
    }

    record Sequence(int line, List<Node> items) implements Node {}

    record Mapping(int line, Map<String, Entry> entries) implements Node {
        public @Nullable Node get(String key) {
            Entry entry = entries.get(key);
            return entry == null ? null : entry.value();
        }

        /** Returns the text of the scalar under that key, or an empty string if there is no such scalar. */
        public String text(String key) {
            return get(key) instanceof Scalar scalar ? scalar.text() : "";
        }
    }

    /** A value, with the line of its key. */
    record Entry(int line, Node value) {}
}
