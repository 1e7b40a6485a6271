package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import ingot.fleet.HardwareSpec;
import ingot.status.Text;
import ingot.status.report.BiosReading.Attribute;
import ingot.status.report.BiosReading.State;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compares declared BIOS attributes with the BMC's. A declared value is text, and takes the type of the current value.
 *
 * @param pending the attributes of the settings resource, where some BMCs list only the changes and others list every
 *     attribute
 */
record BiosValues(JsonNode current, JsonNode pending) {
    private static final Pattern NUMBER = Pattern.compile("[-+]?\\d{1,30}(\\.\\d{1,30})?");
    private static final int LONGEST_SHOWN = 64;

    List<Attribute> compare(Map<String, String> declared) {
        return new TreeMap<>(declared)
                .entrySet().stream()
                        .map(each -> compare(each.getKey(), each.getValue()))
                        .toList();
    }

    /** Returns the declared values that the next boot would not have. */
    ObjectNode changes(Map<String, String> declared) {
        ObjectNode changes = Json.object();
        declared.forEach((name, text) -> {
            if (compare(name, text).state() == State.DIFFERS) changes.set(name, typed(text, value(current, name)));
        });
        return changes;
    }

    private Attribute compare(String name, String text) {
        if (!current.has(name)) return new Attribute(name, State.UNKNOWN, null, null, null);
        JsonNode now = value(current, name);
        JsonNode next = isPlain(value(pending, name)) ? value(pending, name) : now;
        // Redfish shows a password as null, whatever its name.
        if (!isPlain(now)
                || Stream.of(text, now.asText(), next.asText())
                        .anyMatch(value -> HardwareSpec.mayBePassword(name, value)))
            return new Attribute(name, State.HIDDEN, null, null, null);
        JsonNode wanted = typed(text, now);
        State state = wanted.isMissingNode()
                ? now.isBoolean() ? State.NEEDS_BOOLEAN : State.NEEDS_NUMBER
                : !same(wanted, next) ? State.DIFFERS : same(wanted, now) ? State.AS_DECLARED : State.STAGED;
        return new Attribute(
                name, state, text, shown(now), state == State.DIFFERS && !same(now, next) ? shown(next) : null);
    }

    /** Returns an attribute's value. Cray wraps each value in an object that describes it. */
    private static JsonNode value(JsonNode attributes, String name) {
        JsonNode value = attributes.path(name);
        return value.isObject() ? value.path("current_value") : value;
    }

    private static boolean isPlain(JsonNode value) {
        return value.isTextual() || value.isNumber() || value.isBoolean();
    }

    /**
     * Returns the text as a value of the same type as {@code like}, or a missing node if it is not valid for that type.
     */
    private static JsonNode typed(String text, JsonNode like) {
        if (like.isTextual()) return TextNode.valueOf(text);
        if (like.isNumber())
            return NUMBER.matcher(text).matches() ? DecimalNode.valueOf(new BigDecimal(text)) : Json.MISSING;
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> BooleanNode.TRUE;
            case "false", "no", "off" -> BooleanNode.FALSE;
            default -> Json.MISSING;
        };
    }

    private static boolean same(JsonNode one, JsonNode other) {
        return (one.isNumber() && other.isNumber())
                ? one.decimalValue().compareTo(other.decimalValue()) == 0
                : one.asText().strip().equals(other.asText().strip());
    }

    private static String shown(JsonNode value) {
        String text = Text.plain(value.asText());
        return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    }
}
