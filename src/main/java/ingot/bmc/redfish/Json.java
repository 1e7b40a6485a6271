package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Redfish JSON, in which anything may be missing, null or of the wrong type. */
public final class Json {
    public static final JsonNode MISSING = MissingNode.getInstance();

    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");
    private static final int LONGEST_TEXT = 500;

    private Json() {}

    static JsonNode parse(byte[] bytes) {
        try {
            return MAPPER.readTree(bytes);
        } catch (IOException e) {
            return MISSING;
        }
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    /** Returns the link in a reference, or an empty string if it has none. */
    public static String link(JsonNode reference) {
        return reference.path("@odata.id").asText("");
    }

    /** Returns the last segment of a reference's link. */
    public static String id(JsonNode reference) {
        String link = withoutSlash(link(reference));
        return link.substring(link.lastIndexOf('/') + 1);
    }

    public static String withoutSlash(String path) {
        return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
    }

    public static List<JsonNode> elements(JsonNode array) {
        return array.isArray() ? array.valueStream().toList() : List.of();
    }

    public static List<String> strings(JsonNode array) {
        return elements(array).stream().map(JsonNode::asText).toList();
    }

    /**
     * Returns the start of the text in lower case. The text is cut first, because the JDK takes quadratic time to
     * change the case of some letters.
     */
    public static String lowerCase(String text) {
        return text.substring(0, Math.min(text.length(), LONGEST_TEXT)).toLowerCase(Locale.ROOT);
    }

    /** Returns the first of these fields that isn't blank, as one short line, or null if all are blank. */
    static @Nullable String text(JsonNode node, String... fields) {
        for (String field : fields) {
            String text = UNPRINTABLE
                    .matcher(node.path(field).asText(""))
                    .replaceAll(" ")
                    .strip();
            if (!text.isEmpty()) return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
        }
        return null;
    }
}
