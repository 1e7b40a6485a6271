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

/** Walks a YAML document and remembers what was read, so that nothing is left behind unnamed. */
final class YamlWalker {
    /** A slip in a flow mapping can make a password part of a key. */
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

    /** An empty tree where there is no such key. */
    YamlWalker at(String... keys) {
        YamlWalker tree = this;
        for (String key : keys) {
            Node child = tree.node instanceof Node.Mapping mapping ? mapping.get(key) : null;
            tree = tree.visited.computeIfAbsent(key, unused -> new YamlWalker(file, child));
        }
        return tree;
    }

    /** As typed; empty unless it is a scalar. */
    String text(String... keys) {
        YamlWalker tree = at(keys);
        if (!(tree.node instanceof Node.Scalar scalar) || scalar.saysNull()) return "";
        tree.taken = true;
        return scalar.text().strip();
    }

    /** Untrimmed, but for the line end that a block scalar adds. */
    String password(String key) {
        text(key);
        return at(key).node instanceof Node.Scalar scalar && !scalar.saysNull()
                ? scalar.text().replaceFirst("\n\\z", "")
                : "";
    }

    /** Anything but a clear no counts, so use it where yes is the careful reading. */
    boolean unlessDenied(String key) {
        return at(key).take() && !text(key).matches("(?i)false|no|off|n");
    }

    boolean affirmed(String key) {
        return text(key).matches("(?i)true|yes|on|y");
    }

    /** Marks all of it as dealt with, and says whether there was anything. */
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

    /** The paths of the values that nobody has read. */
    List<String> unread() {
        List<String> paths = new ArrayList<>();
        for (String key : keys()) {
            YamlWalker child = at(key);
            if (child.taken || !child.present()) continue;
            String shown = PLAIN_KEY.matcher(key).matches() ? key : "(a key that is not shown)";
            if (child.visited.isEmpty() || child.keys().isEmpty()) paths.add(shown);
            else child.unread().forEach(path -> paths.add(shown + "." + path));
        }
        Collections.sort(paths);
        return paths;
    }
}
