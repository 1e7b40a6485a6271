package ingot.fleet.syntax;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.scanner.ScannerException;

/**
 * Builds the nodes of one document from SnakeYAML's events. SnakeYAML's own composer would guess the types of scalars,
 * keep the last of two equal keys, and limit the number of aliases instead of the size that they expand to.
 */
public final class NodeComposer {
    static final int MAX_DEPTH = 64;
    static final int MAX_VALUES = 250_000;
    /** A long text counts as several values, because otherwise aliases of it could expand to gigabytes. */
    private static final int CHARACTERS_IN_VALUE = 128;
    /** Lines are limited because SnakeYAML's time grows with the square of a line's length. */
    static final int MAX_LINE = 128 * 1024;

    /** How big a document may be. */
    public record Limits(int depth, int values, int line) {
        public static final Limits OURS = new Limits(MAX_DEPTH, MAX_VALUES, MAX_LINE);
        /**
         * The limits for Kubernetes objects. CRDs nest deeply, and a ConfigMap may have its whole megabyte, escaped, on
         * one line.
         */
        public static final Limits MANIFEST = new Limits(200, 2_000_000, 2 * 1024 * 1024);
    }

    /**
     * A parsed document.
     *
     * @param flaws mistakes that other YAML readers accept, such as a repeated key, and that ingot refuses in its own
     *     documents
     */
    public record Composed(Node root, List<InvalidValue> flaws) {}

    private record Anchored(Node node, int values, int height) {}

    private final DocumentText source;
    private final Limits limits;
    private final Parser parser;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private final List<InvalidValue> flaws = new ArrayList<>();
    private int values;
    private int deepest;

    private NodeComposer(DocumentText source, Limits limits) {
        this.limits = limits;
        this.source = source;
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        parser = new ParserImpl(new StreamReader(new StringReader(source.text())), options);
    }

    /**
     * Parses a document. On a syntax error, it throws an {@link InvalidValue} that quotes none of the text, since the
     * text may contain a password.
     */
    public static Composed compose(DocumentText source) {
        return compose(source, Limits.OURS);
    }

    static Composed compose(DocumentText source, Limits limits) {
        checkLineLengths(source, limits.line());
        NodeComposer composer = new NodeComposer(source, limits);
        try {
            return composer.document();
        } catch (InvalidValue e) {
            throw e;
        } catch (MarkedYAMLException e) {
            throw composer.syntaxError(e);
        } catch (ReaderException e) {
            throw new InvalidValue(
                    source.lineAt(Math.max(0, source.text().indexOf(e.getCodePoint()))),
                    "not valid YAML: the document contains the control character U+%04X; remove it"
                            .formatted(e.getCodePoint()));
        } catch (RuntimeException e) {
            // SnakeYAML lets the JDK's exceptions through for some malformed escapes.
            throw new InvalidValue(source.line(), "not valid YAML; check the escapes and tags of this document");
        }
    }

    /** Returns the root of a document, or throws an {@link InvalidValue} for a syntax error or the first flaw. */
    public static Node flawless(DocumentText source, Limits limits) {
        Composed composed = compose(source, limits);
        if (!composed.flaws().isEmpty()) throw composed.flaws().get(0);
        return composed.root();
    }

    private static void checkLineLengths(DocumentText source, int max) {
        if (source.text().length() <= max) return;
        int line = source.line();
        for (var lines = source.text().lines().iterator(); lines.hasNext(); line++) {
            if (lines.next().length() > max) {
                throw new InvalidValue(line, "the line is longer than " + max + " characters; break it up");
            }
        }
    }

    private Composed document() {
        parser.getEvent();
        if (parser.getEvent().is(Event.ID.StreamEnd)) {
            return new Composed(new Node.Scalar(source.line(), "", true), flaws);
        }
        Node root = node(1);
        parser.getEvent();
        if (!parser.checkEvent(Event.ID.StreamEnd)) {
            throw new InvalidValue(line(parser.getEvent().getStartMark()), "a second document begins here; remove it");
        }
        return new Composed(root, flaws);
    }

    private Node node(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        int line = line(event.getStartMark());
        if (event instanceof AliasEvent) return alias(event.getAnchor(), line, depth);
        int deepestBefore = deepest;
        deepest = 0;
        checkDepth(depth, line);
        int before = values;
        count(1, line);
        Node node;
        if (event instanceof ScalarEvent scalar) {
            checkTag(scalar.getTag(), line);
            count(scalar.getValue().length() / CHARACTERS_IN_VALUE, line);
            node = new Node.Scalar(line, scalar.getValue(), scalar.isPlain() && scalar.getTag() == null);
        } else {
            checkTag(((CollectionStartEvent) event).getTag(), line);
            node = event.is(Event.ID.MappingStart) ? mapping(line, depth) : sequence(line, depth);
        }
        if (event.getAnchor() != null)
            anchors.put(event.getAnchor(), new Anchored(node, values - before, deepest - depth));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node alias(String anchor, int line, int depth) {
        Anchored anchored = anchors.get(anchor);
        if (anchored == null) {
            throw new InvalidValue(
                    line,
                    "this alias has no finished anchor before it, and anchors end at '---'; define it in this"
                            + " document, or share settings through a Fleet's hostDefaults");
        }
        count(anchored.values(), line);
        checkDepth(depth + anchored.height(), line);
        return anchored.node();
    }

    private void checkDepth(int depth, int line) {
        deepest = Math.max(deepest, depth);
        if (depth > limits.depth())
            throw new InvalidValue(line, "nested deeper than " + limits.depth() + " levels; flatten it");
    }

    private void count(int more, int line) {
        values += more;
        if (values > limits.values()) {
            throw new InvalidValue(
                    line, "the document has more than " + limits.values() + " values, with aliases expanded; split it");
        }
    }

    private void checkTag(@Nullable String tag, int line) {
        if (tag != null && !tag.startsWith(Tag.PREFIX)) {
            flaws.add(new InvalidValue(
                    line, "YAML tags are not supported; remove it, or quote a value that starts with !"));
        }
    }

    private Node sequence(int line, int depth) {
        List<Node> items = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) items.add(node(depth + 1));
        parser.getEvent();
        return new Node.Sequence(line, items);
    }

    private Node mapping(int line, int depth) {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Node key = node(depth + 1);
            Node value = node(depth + 1);
            if (key instanceof Node.Scalar name) {
                Node.Entry first = entries.putIfAbsent(name.text(), new Node.Entry(key.line(), value));
                if (first != null) flaws.add(repeated(name, first, depth));
            } else {
                flaws.add(new InvalidValue(key.line(), "a key must be a word; quote a value that starts with { or ["));
            }
        }
        parser.getEvent();
        Node.Entry merge = entries.remove("<<");
        if (merge != null) merge(merge, entries);
        return new Node.Mapping(line, entries);
    }

    private static InvalidValue repeated(Node.Scalar key, Node.Entry first, int depth) {
        return new InvalidValue(
                key.line(),
                "the key %s is already on line %d; remove one%s"
                        .formatted(
                                Spelling.quote(key.text()),
                                first.line(),
                                depth == 1 ? ", or put '---' between two documents" : ""));
    }

    /** Applies a {@code <<} key. The mapping's own keys win, and after them those of the earliest merged mapping. */
    private void merge(Node.Entry merge, Map<String, Node.Entry> into) {
        for (Node source : merge.value() instanceof Node.Sequence list ? list.items() : List.of(merge.value())) {
            if (source instanceof Node.Mapping mapping) {
                mapping.entries().forEach(into::putIfAbsent);
            } else {
                flaws.add(new InvalidValue(
                        merge.line(), "'<<' merges mappings only; give it a mapping or a list of them"));
            }
        }
    }

    /** Words a syntax error from SnakeYAML's "context", which is fixed text. Its "problem" would quote the input. */
    private InvalidValue syntaxError(MarkedYAMLException e) {
        Mark context = e.getContextMark();
        // The scanner notices an open quote or a missing colon only on a later line.
        Mark mark = e instanceof ScannerException && context != null ? context : e.getProblemMark();
        String where = e.getContext() == null ? "" : " " + e.getContext();
        if (context != null && context.getLine() != mark.getLine()) where += " from line " + line(context);
        String text = source.text().lines().skip(mark.getLine()).findFirst().orElse("");
        return new InvalidValue(
                line(mark), "not valid YAML at column " + (mark.getColumn() + 1) + where + "; " + fix(text));
    }

    private String fix(String line) {
        if (line.startsWith("```")) return "remove the Markdown fence";
        if (line.contains("\t")) return "use spaces instead of tabs";
        int pasted = source.text().indexOf('\u00a0');
        if (pasted >= 0)
            return "replace the no-break space (U+00A0) on line " + source.lineAt(pasted) + " with a space";
        return "check the indentation, colons, quotes and brackets";
    }

    private int line(Mark mark) {
        return source.line() + mark.getLine();
    }
}
