package ingot.fleet.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@link Node}s and JSON. Unquoted scalars get the types that kubectl gives them, which are those of
 * YAML 1.1 without dates and base-60 numbers.
 */
public final class KubeJson {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final int MAX_DEPTH = NodeComposer.Limits.MANIFEST.depth();
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
    private static final Pattern NUMBER_START = Pattern.compile("[-+.0-9]");
    private static final Pattern WHOLE = Pattern.compile(
            "([-+]?)(?:0[xX]([0-9a-fA-F]{1,16})|0[bB]([01]{1,64})|0[oO]?([0-7]{1,22})|(0|[1-9][0-9]{0,18}))");
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.[0-9]++|[0-9]++(\\.[0-9]*+)?)([eE][-+]?[0-9]++)?");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};

    private KubeJson() {}

    /** Returns the node as JSON, or throws an {@link InvalidValue} if it is too large or has no form in JSON. */
    public static String write(Node node) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(node, out, text.getBuffer(), 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void write(Node node, JsonGenerator out, CharSequence written, int depth) throws IOException {
        if (depth > MAX_DEPTH || written.length() > DocumentText.MAX_FILE_BYTES) {
            throw new InvalidValue(
                    node.line(), "the object is too large or too deep with its aliases expanded; split it");
        }
        if (node instanceof Node.Mapping mapping) {
            out.writeStartObject();
            for (Map.Entry<String, Node.Entry> entry : mapping.entries().entrySet()) {
                out.writeFieldName(entry.getKey());
                write(entry.getValue().value(), out, written, depth + 1);
            }
            out.writeEndObject();
        } else if (node instanceof Node.Sequence sequence) {
            out.writeStartArray();
            for (Node item : sequence.items()) write(item, out, written, depth + 1);
            out.writeEndArray();
        } else if (node instanceof Node.Scalar scalar) {
            String literal = literal(scalar);
            if (literal == null) out.writeString(scalar.text());
            else out.writeRawValue(literal);
        }
    }

    /** Returns whether the node is missing, null or empty. */
    public static boolean empty(@Nullable Node node) {
        if (node instanceof Node.Mapping mapping) return mapping.entries().isEmpty();
        if (node instanceof Node.Sequence sequence) return sequence.items().isEmpty();
        return !(node instanceof Node.Scalar scalar)
                || scalar.text().isEmpty()
                || (scalar.plain() && NULL.contains(scalar.text()));
    }

    /** Returns the JSON of a scalar that is a null, a boolean or a number, or null if the scalar is text. */
    public static @Nullable String literal(Node.Scalar scalar) {
        String text = scalar.text();
        if (!scalar.plain()) return null;
        if (NULL.contains(text)) return "null";
        if (TRUE.contains(text)) return "true";
        if (FALSE.contains(text)) return "false";
        if (NOT_FINITE.matcher(text).matches()) {
            throw new InvalidValue(scalar.line(), "Kubernetes has no number " + text + "; put it in quotes");
        }
        return NUMBER_START.matcher(text).lookingAt() ? number(text.replace("_", "")) : null;
    }

    private static @Nullable String number(String text) {
        Matcher whole = WHOLE.matcher(text);
        if (whole.matches()) {
            int group = 2;
            while (whole.group(group) == null) group++;
            return new BigInteger(whole.group(1) + whole.group(group), RADIX_OF_GROUP[group]).toString();
        }
        if (!FLOAT.matcher(text).matches()) return null;
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value)) return null;
        // 2.0 and 1e3 are written as integers, so that they fit a field that takes a whole number.
        return Math.abs(value) < 1e21
                ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
                : Double.toString(value);
    }

    /** Returns the top-level values of a JSON file, or throws an {@link InvalidValue} that quotes none of the file. */
    static List<Node> read(String text) {
        List<Node> values = new ArrayList<>();
        try (JsonParser in = FACTORY.createParser(text)) {
            try {
                while (in.nextToken() != null) values.add(node(in, 1));
            } catch (IOException e) {
                throw new InvalidValue(
                        in.currentLocation().getLineNr(),
                        "not valid JSON near column " + in.currentLocation().getColumnNr()
                                + "; check the commas, quotes and brackets, and that no key is repeated");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return values;
    }

    private static Node node(JsonParser in, int depth) throws IOException {
        int line = in.currentTokenLocation().getLineNr();
        if (depth > MAX_DEPTH) throw new InvalidValue(line, "nested deeper than " + MAX_DEPTH + " levels; flatten it");
        if (in.isExpectedStartObjectToken()) {
            Map<String, Node.Entry> entries = new LinkedHashMap<>();
            for (String key = in.nextFieldName(); key != null; key = in.nextFieldName()) {
                in.nextToken();
                Node value = node(in, depth + 1);
                entries.put(key, new Node.Entry(value.line(), value));
            }
            return new Node.Mapping(line, entries);
        }
        if (!in.isExpectedStartArrayToken())
            return new Node.Scalar(line, in.getText(), !in.hasToken(JsonToken.VALUE_STRING));
        List<Node> items = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) items.add(node(in, depth + 1));
        return new Node.Sequence(line, items);
    }
}
