package ingot.cli.repo;

import ingot.cli.CommandError;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * The text of a Host's document, and the edits that can be made to it. The text is edited in place, since a YAML writer
 * would lose the comments and the layout of the rest. Each edit returns a new text. An edit that is unsafe throws a
 * {@link CommandError}, whose message is a clause that can follow "as".
 */
public record DocumentEdit(String text) {
    static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
    private static final Pattern COMMA_BEFORE = Pattern.compile(",[ \t]*\\z");
    private static final Pattern COMMA_AFTER = Pattern.compile("\\A[ \t]*,?[ \t]*");

    /** Returns the document's own {@code spec}, whose value is a mapping with at least one field. */
    public NodeTuple spec() {
        return section(root(), "spec");
    }

    /** Returns the mapping's entry for that key, and refuses unless its value is a mapping with at least one field. */
    public static NodeTuple section(Node parent, String key) {
        NodeTuple entry = own(parent, key);
        if (entry == null
                || !(entry.getValueNode() instanceof MappingNode fields)
                || fields.getValue().isEmpty())
            throw CommandError.problem("the host's document has no " + key + " section of its own");
        return entry;
    }

    /**
     * Returns the mapping's entry for that key, or null if it has none. Anchors and aliases are refused: the parser
     * gives an alias the position of its anchor, so an edit would change text that other fields share.
     */
    public static @Nullable NodeTuple own(Node parent, String key) {
        if (!(parent instanceof MappingNode mapping)) return null;
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode name)
                    || !name.getValue().equals(key)) continue;
            if (name.getAnchor() != null || entry.getValueNode().getAnchor() != null)
                throw CommandError.problem("the host's " + key + " is an anchor or an alias");
            return entry;
        }
        return null;
    }

    /** Gives a field of {@code spec} that value, and adds the field if the document has none of its own. */
    public DocumentEdit set(String key, String value) {
        NodeTuple spec = spec();
        NodeTuple old = own(spec.getValueNode(), key);
        String field = key + ": " + value;
        return old == null ? add(spec, field, List.of(field)) : replace(old.getValueNode(), value);
    }

    /**
     * Adds a field to a {@link #section}. The field goes after the last field whose end is certain, or before the first
     * field if there is no such field.
     *
     * @param flow the field as it is written between braces
     * @param block the lines of the field as it is written otherwise, without their indentation
     */
    public DocumentEdit add(NodeTuple section, String flow, List<String> block) {
        var mapping = (MappingNode) section.getValueNode();
        Mark first = mapping.getValue().get(0).getKeyNode().getStartMark();
        Node last = mapping.getValue().stream()
                .map(NodeTuple::getValueNode)
                .filter(value -> value instanceof ScalarNode scalar
                        && scalar.getAnchor() == null
                        && scalar.getScalarStyle() != ScalarStyle.LITERAL
                        && scalar.getScalarStyle() != ScalarStyle.FOLDED)
                .reduce((one, other) -> other)
                .orElse(null);
        if (mapping.getFlowStyle() == FlowStyle.FLOW)
            return last == null ? insert(at(first), flow + ", ") : insert(at(last.getEndMark()), ", " + flow);
        Matcher ends = LINE_END.matcher(text);
        String newLine = (ends.find() ? ends.group() : "\n") + " ".repeat(first.getColumn());
        int step = first.getColumn() - section.getKeyNode().getStartMark().getColumn();
        String field = String.join(newLine + " ".repeat(Math.max(1, step)), block);
        return last == null ? insert(at(first), field + newLine) : insert(endOfLine(end(last)), newLine + field);
    }

    /** Replaces a node's text. The nodes before it keep their positions, so they can be replaced next. */
    public DocumentEdit replace(Node node, String with) {
        int start = at(node.getStartMark());
        int end = end(node);
        return splice(start, end, start == end ? " " + with : with);
    }

    /** Removes a field of {@code spec}, and also its line unless something else, such as a comment, is on that. */
    public DocumentEdit remove(String key) {
        NodeTuple field = required(key);
        int start = at(field.getKeyNode().getStartMark());
        int end = end(field.getValueNode());
        int lineStart = Math.max(text.lastIndexOf('\n', start), text.lastIndexOf('\r', start)) + 1;
        Matcher comma = COMMA_BEFORE.matcher(text).region(lineStart, start);
        if (comma.find()) return splice(comma.start(), end, "");
        int lineEnd = endOfLine(end);
        String rest = COMMA_AFTER.matcher(text.substring(end, lineEnd)).replaceFirst("");
        if (!rest.isEmpty() || !text.substring(lineStart, start).isBlank()) return splice(start, lineEnd, rest);
        // The line end before the line goes with it, because the last line of a file may have none after it.
        return splice(lineStart - (text.startsWith("\r\n", lineStart - 2) ? 2 : 1), lineEnd, "");
    }

    /** Returns what follows the value of a field of {@code spec} on its line, which includes any comment. */
    public String restOfLine(String key) {
        int end = end(required(key).getValueNode());
        return text.substring(end, endOfLine(end));
    }

    /** Rewrites the {@link #restOfLine} of a field of {@code spec}. */
    public DocumentEdit rewriteRestOfLine(String key, UnaryOperator<String> change) {
        int end = end(required(key).getValueNode());
        int lineEnd = endOfLine(end);
        return splice(end, lineEnd, change.apply(text.substring(end, lineEnd)));
    }

    /** Returns every value in the document with its path, except for those of one field, such as {@code bmc.tls}. */
    List<String> valuesBesides(String field) {
        List<String> values = new ArrayList<>();
        flatten("", root(), "/spec/" + field.replace('.', '/'), values);
        return values;
    }

    private static void flatten(String path, Node node, String skipped, List<String> into) {
        if (path.equals(skipped)) return;
        into.add(path + (node instanceof ScalarNode scalar ? "=" + scalar.getValue() : ""));
        if (node instanceof SequenceNode sequence)
            sequence.getValue().forEach(item -> flatten(path + "/-", item, skipped, into));
        if (!(node instanceof MappingNode mapping)) return;
        for (NodeTuple entry : mapping.getValue()) {
            String key = entry.getKeyNode() instanceof ScalarNode name ? name.getValue() : "?";
            flatten(path + "/" + key, entry.getValueNode(), skipped, into);
        }
    }

    private NodeTuple required(String key) {
        NodeTuple field = own(spec().getValueNode(), key);
        if (field == null) throw CommandError.problem("the host's " + key + " is merged from an anchor");
        return field;
    }

    private Node root() {
        return new Yaml().compose(new StringReader(text));
    }

    private DocumentEdit insert(int index, String more) {
        return splice(index, index, more);
    }

    private DocumentEdit splice(int start, int end, String with) {
        return new DocumentEdit(text.substring(0, start) + with + text.substring(end));
    }

    private int endOfLine(int index) {
        Matcher ends = LINE_END.matcher(text);
        return ends.find(index) ? ends.start() : text.length();
    }

    /** The span of a block scalar includes its final line ends, which are no part of what an edit replaces. */
    private int end(Node node) {
        int start = at(node.getStartMark());
        return start
                + text.substring(start, at(node.getEndMark())).stripTrailing().length();
    }

    private int at(Mark mark) {
        return text.offsetByCodePoints(0, mark.getIndex());
    }
}
