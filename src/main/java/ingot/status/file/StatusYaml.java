package ingot.status.file;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.MapperBuilder;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts records to and from YAML and JSON. The YAML is laid out by this class and not by a library, so that no
 * upgrade can change a signed file, and so that every text but a plain word is quoted.
 */
public final class StatusYaml {
    public static final ObjectMapper JSON = configured(JsonMapper.builder());
    private static final ObjectMapper YAML = configured(YAMLMapper.builder());
    private static final Pattern WORD = Pattern.compile("[A-Za-z][A-Za-z0-9/._-]*");
    private static final Set<String> KEYWORDS = Set.of("y", "n", "yes", "no", "on", "off", "true", "false", "null");

    private StatusYaml() {}

    private static ObjectMapper configured(MapperBuilder<?, ?> builder) {
        var noneIsEmpty = JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);
        return builder.addModule(new JavaTimeModule())
                .enumNamingStrategy(EnumNamingStrategies.LOWER_CAMEL_CASE)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
                .withConfigOverride(List.class, type -> type.setSetterInfo(noneIsEmpty))
                .withConfigOverride(Set.class, type -> type.setSetterInfo(noneIsEmpty))
                .build();
    }

    /** Returns the document that the text contains, or null if the text is not a document of that type. */
    public static <T> @Nullable T read(String text, Class<T> type) {
        try {
            return YAML.readValue(text, type);
        } catch (JsonProcessingException notOne) {
            return null;
        }
    }

    public static String write(Object document) {
        StringBuilder out = new StringBuilder(1024);
        mapping(JSON.valueToTree(document), "", "", out);
        return out.toString();
    }

    private static void mapping(JsonNode node, String firstIndent, String indent, StringBuilder out) {
        String lead = firstIndent;
        for (Map.Entry<String, JsonNode> field : node.properties()) {
            JsonNode value = field.getValue();
            out.append(lead).append(field.getKey()).append(':');
            lead = indent;
            if (!value.isContainerNode() || value.isEmpty()) {
                out.append(' ').append(scalar(value)).append('\n');
            } else if (value.isObject()) {
                mapping(value, "\n" + indent + "  ", indent + "  ", out);
            } else {
                out.append('\n');
                for (JsonNode item : value) {
                    if (item.isObject()) mapping(item, indent + "  - ", indent + "    ", out);
                    else out.append(indent).append("  - ").append(scalar(item)).append('\n');
                }
            }
        }
    }

    private static String scalar(JsonNode value) {
        if (value.isContainerNode()) return value.isArray() ? "[]" : "{}";
        String text = value.asText();
        if (!value.isTextual()) return text;
        if (WORD.matcher(text).matches() && !KEYWORDS.contains(text.toLowerCase(Locale.ROOT))) return text;
        StringBuilder out = new StringBuilder(text.length() + 2).append('"');
        text.codePoints().forEach(c -> {
            if (c == '"' || c == '\\') out.append('\\').append((char) c);
            else if (c >= ' ' && c <= '~') out.append((char) c);
            else out.append((c > 0xffff ? "\\U%08x" : "\\u%04x").formatted(c));
        });
        return out.append('"').toString();
    }
}
