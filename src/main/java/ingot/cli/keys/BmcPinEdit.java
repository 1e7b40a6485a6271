package ingot.cli.keys;

import ingot.cli.CommandError;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Puts a certificate's fingerprint into the text of a Host's document. The text is edited in place, since a YAML writer
 * would lose the comments and the layout of the rest.
 */
final class BmcPinEdit {
    private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");
    private static final Pattern NEXT_DOCUMENT = Pattern.compile("(?<=[\r\n])\uFEFF?(---|\\.\\.\\.)(?=\\s|\\z)");
    private static final String TLS = "/spec/bmc/tls";

    private final String text;
    private final String quoted;

    private BmcPinEdit(String text, String fingerprint) {
        this.text = text;
        this.quoted = '"' + fingerprint + '"';
    }

    /**
     * Returns the file's text with the fingerprint set in the document that begins on that line.
     *
     * @throws CommandError if the edit is unsafe; the message is a clause that can follow "as"
     */
    static String pin(String file, int line, String fingerprint) {
        Matcher ends = LINE_END.matcher(file);
        int start = 0;
        for (int i = 1; i < line && ends.find(); i++) start = ends.end();
        if (file.startsWith("\uFEFF", start)) start++;
        Matcher next = NEXT_DOCUMENT.matcher(file);
        int end = start < file.length() && next.find(start + 1) ? next.start() : file.length();
        String before = file.substring(start, end);
        try {
            String after = new BmcPinEdit(before, fingerprint).edited();
            if (!allButTls(before).equals(allButTls(after)))
                throw CommandError.problem("the edit would change more than bmc.tls");
            return file.substring(0, start) + after + file.substring(end);
        } catch (YAMLException e) {
            throw CommandError.problem("the host's document is laid out in a way that can't be edited");
        }
    }

    private String edited() {
        NodeTuple spec = own(compose(text), "spec");
        NodeTuple bmc = spec == null ? null : own(spec.getValueNode(), "bmc");
        if (bmc == null
                || !(bmc.getValueNode() instanceof MappingNode fields)
                || fields.getValue().isEmpty())
            throw CommandError.problem("the host's document has no bmc section of its own");
        NodeTuple tls = own(fields, "tls");
        if (tls == null) return added(fields, bmc.getKeyNode().getStartMark().getColumn());
        Node section = tls.getValueNode();
        NodeTuple old = Stream.of("fingerprint", "ca", "insecure")
                .map(key -> own(section, key))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (old != null) return replaced(replaced(text, old.getValueNode(), quoted), old.getKeyNode(), "fingerprint");
        if (section instanceof MappingNode merged && !merged.getValue().isEmpty())
            throw CommandError.problem("the host's bmc.tls is merged from an anchor");
        boolean blank = at(section.getStartMark()) == at(section.getEndMark());
        return replaced(text, section, (blank ? " " : "") + "{fingerprint: " + quoted + "}");
    }

    /**
     * Returns the text with a new {@code tls} field. The field goes after the last field whose end is certain, or
     * before the first field if there is no such field.
     */
    private String added(MappingNode bmc, int outerColumn) {
        List<NodeTuple> fields = bmc.getValue();
        Mark first = fields.get(0).getKeyNode().getStartMark();
        Node last = fields.stream()
                .map(NodeTuple::getValueNode)
                .filter(value -> value instanceof ScalarNode scalar
                        && scalar.getAnchor() == null
                        && scalar.getScalarStyle() != ScalarStyle.LITERAL
                        && scalar.getScalarStyle() != ScalarStyle.FOLDED)
                .reduce((one, other) -> other)
                .orElse(null);
        if (bmc.getFlowStyle() == FlowStyle.FLOW) {
            String tls = "tls: {fingerprint: " + quoted + "}";
            return last == null ? inserted(at(first), tls + ", ") : inserted(at(last.getEndMark()), ", " + tls);
        }
        Matcher ends = LINE_END.matcher(text);
        String newLine = (ends.find() ? ends.group() : "\n") + " ".repeat(first.getColumn());
        String tls =
                "tls:" + newLine + " ".repeat(Math.max(1, first.getColumn() - outerColumn)) + "fingerprint: " + quoted;
        if (last == null) return inserted(at(first), tls + newLine);
        return inserted(ends.find(at(last.getEndMark())) ? ends.start() : text.length(), newLine + tls);
    }

    /**
     * Returns the mapping's entry for that key, or null if it has none. Anchors and aliases are refused: the parser
     * gives an alias the position of its anchor, so an edit would change text that other fields share.
     */
    private static @Nullable NodeTuple own(Node parent, String key) {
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

    private String inserted(int index, String more) {
        return text.substring(0, index) + more + text.substring(index);
    }

    /** Replaces a node's text. The span of a block scalar includes its final line ends, which must stay. */
    private String replaced(String in, Node node, String with) {
        int start = at(node.getStartMark());
        int length =
                text.substring(start, at(node.getEndMark())).stripTrailing().length();
        return in.substring(0, start) + with + in.substring(start + length);
    }

    private int at(Mark mark) {
        return text.offsetByCodePoints(0, mark.getIndex());
    }

    private static Node compose(String document) {
        return new Yaml().compose(new StringReader(document));
    }

    private static List<String> allButTls(String document) {
        List<String> values = new ArrayList<>();
        flatten("", compose(document), values);
        return values;
    }

    private static void flatten(String path, Node node, List<String> into) {
        if (path.equals(TLS)) return;
        into.add(path + (node instanceof ScalarNode scalar ? "=" + scalar.getValue() : ""));
        if (node instanceof SequenceNode sequence)
            sequence.getValue().forEach(item -> flatten(path + "/-", item, into));
        if (!(node instanceof MappingNode mapping)) return;
        for (NodeTuple entry : mapping.getValue()) {
            String key = entry.getKeyNode() instanceof ScalarNode name ? name.getValue() : "?";
            flatten(path + "/" + key, entry.getValueNode(), into);
        }
    }
}
