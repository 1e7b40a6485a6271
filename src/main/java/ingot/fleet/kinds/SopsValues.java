package ingot.fleet.kinds;

import ingot.fleet.SopsFile;
import ingot.fleet.syntax.KubeJson;
import ingot.fleet.syntax.Node;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the values of documents in the order in which sops hashes them. */
final class SopsValues {
    static final String MARK = "ENC[";
    private static final Pattern FLOAT = Pattern.compile("[-+]?[0-9]{1,30}(\\.[0-9]{1,30})?([eE][-+]?[0-9]{1,3})?");

    private SopsValues() {}

    /** Returns the values of documents that all have the same {@code sops} section. */
    static SopsFile of(Node.Mapping sops, List<Node.Mapping> documents) {
        List<SopsFile.Value> values = new ArrayList<>();
        for (int i = 0; i < documents.size(); i++) {
            for (var entry : documents.get(i).entries().entrySet()) {
                if (!entry.getKey().equals("sops"))
                    walk(i, List.of(entry.getKey()), entry.getValue().value(), values);
            }
        }
        return new SopsFile(
                dataKeys(sops),
                sops.text("lastmodified"),
                sops.text("mac"),
                sops.text("mac_only_encrypted").equalsIgnoreCase("true"),
                List.copyOf(values));
    }

    static List<Node.Mapping> keyGroups(Node.Mapping sops) {
        return mappings(sops.get("key_groups")).toList();
    }

    static List<String> dataKeys(Node.Mapping sops) {
        return Stream.concat(Stream.of(sops), keyGroups(sops).stream())
                .flatMap(group -> mappings(group.get("age")))
                .map(recipient -> recipient.text("enc"))
                .toList();
    }

    private static Stream<Node.Mapping> mappings(@Nullable Node list) {
        return list instanceof Node.Sequence sequence
                ? sequence.items().stream()
                        .filter(Node.Mapping.class::isInstance)
                        .map(Node.Mapping.class::cast)
                : Stream.of();
    }

    private static void walk(int document, List<String> path, Node node, List<SopsFile.Value> into) {
        if (node instanceof Node.Mapping mapping) {
            mapping.entries().forEach((key, entry) -> {
                List<String> below =
                        Stream.concat(path.stream(), Stream.of(key)).toList();
                walk(document, below, entry.value(), into);
            });
        } else if (node instanceof Node.Sequence sequence) {
            for (Node item : sequence.items()) walk(document, path, item, into);
        } else if (node instanceof Node.Scalar scalar && !(scalar.plain() && KubeJson.empty(scalar))) {
            String text = scalar.text();
            into.add(new SopsFile.Value(document, path, scalar.plain() ? hashed(text) : text, text.startsWith(MARK)));
        }
    }

    /**
     * Returns an unquoted scalar as sops hashes it. Booleans and floats are hashed in another spelling than sops writes
     * them in; whole numbers and times are not.
     */
    private static String hashed(String plain) {
        return switch (plain) {
            case "true", "TRUE" -> "True";
            case "false", "FALSE" -> "False";
            case ".inf" -> "+Inf";
            case "-.inf" -> "-Inf";
            case ".nan" -> "NaN";
            default ->
                FLOAT.matcher(plain).matches()
                        ? new BigDecimal(plain).stripTrailingZeros().toPlainString()
                        : plain;
        };
    }
}
