package ingot.importer;

import ingot.fleet.SourceLocation;
import ingot.fleet.syntax.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Walks a YAML document and remembers what was read, so that the import can name every value that it leaves behind. */
final class YamlWalker {
    /** Only keys of this form are shown, because a mistake in a flow mapping can make a password part of a key. */
    private static final Pattern PLAIN_KEY = Pattern.compile("[A-Za-z][\\w-]{0,63}");

    private final String file;
    private final @Nullable Node node;
    private final Map<String, YamlWalker> visited = new HashMap<>();
    private boolean taken;

    YamlWalker(String file, @Nullable Node node) {
        this.file = file;
        this.node = node;
    }

    SourceLocation place() {
        return new SourceLocation(file, node == null ? 1 : node.line());
    }

    /** Returns the value below those keys, which is empty if there is none. */
    YamlWalker at(String... keys) {
        YamlWalker walker = this;
        for (String key : keys) {
            Node child = walker.node instanceof Node.Mapping mapping ? mapping.get(key) : null;
            walker = walker.visited.computeIfAbsent(key, unused -> new YamlWalker(file, child));
        }
        return walker;
    }

    /** Returns the trimmed text of the scalar below those keys, or an empty string if there is no such scalar. */
    String text(String... keys) {
        YamlWalker walker = at(keys);
        if (!(walker.node instanceof Node.Scalar scalar) || scalar.saysNull()) return "";
        walker.taken = true;
        return scalar.text().strip();
    }

    /** Returns the text of a password. Only the final line end that a block scalar adds is trimmed. */
    String password(String key) {
        text(key);
        return at(key).node instanceof Node.Scalar scalar && !scalar.saysNull()
                ? scalar.text().replaceFirst("\n\\z", "")
                : "";
    }

    /** Returns whether the key has any value other than a clear no. Use this where yes is the safer reading. */
    boolean isNotFalse(String key) {
        return at(key).take() && !text(key).matches("(?i)false|no|off|n");
    }

    boolean isTrue(String key) {
        return text(key).matches("(?i)true|yes|on|y");
    }

    /** Marks this value and all below it as read, and returns whether there was anything. */
    boolean take() {
        taken = true;
        return present();
    }

    boolean present() {
        if (node instanceof Node.Mapping mapping) return !mapping.entries().isEmpty();
        if (node instanceof Node.Sequence sequence) return !sequence.items().isEmpty();
        return node instanceof Node.Scalar scalar && !scalar.text().isEmpty() && !scalar.saysNull();
    }

    List<String> keys() {
        return node instanceof Node.Mapping mapping
                ? List.copyOf(mapping.entries().keySet())
                : List.of();
    }

    List<YamlWalker> items() {
        return node instanceof Node.Sequence sequence
                ? sequence.items().stream()
                        .map(item -> new YamlWalker(file, item))
                        .toList()
                : List.of();
    }

    /** Returns the texts of a list, or the one text of a scalar, and marks them as read. */
    List<String> texts() {
        take();
        return node instanceof Node.Scalar && present()
                ? List.of(text())
                : items().stream().map(item -> item.text()).toList();
    }

    /** Returns a key as a remark may show it. */
    static String shown(String key) {
        return PLAIN_KEY.matcher(key).matches() ? key : "(a key that is not shown)";
    }

    /** Returns the paths of the values that have not been read. */
    List<String> unread() {
        List<String> paths = new ArrayList<>();
        for (String key : keys()) {
            YamlWalker child = at(key);
            if (child.taken || !child.present()) continue;
            String shown = shown(key);
            if (child.visited.isEmpty() || child.keys().isEmpty()) paths.add(shown);
            else child.unread().forEach(path -> paths.add(shown + "." + path));
        }
        Collections.sort(paths);
        return paths;
    }
}
