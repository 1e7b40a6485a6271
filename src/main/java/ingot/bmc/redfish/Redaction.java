package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the serials, addresses and secrets in a recording. Equal values get equal stand-ins of the same form, also
 * inside links, so that the driver reads the recording as it would read the BMC.
 */
final class Redaction {
    private static final Pattern PRIVATE_FIELD = Pattern.compile(
            "(?i).*(serial(number|no)?$|service.?tag|asset|^sku$|uuid|guid|wwn|wwp|durable|identifier$|nqn|iqn|initiator"
                    + "|hostname|fqdn|domain|dns|nameserver|ntp|user|account|passw|pwd|secret|token|community|licen[cs]e|key$"
                    + "|certificate|contact|postal|placement|^image(name)?$|ur[il]$|bootfile|proxy|admin|mail|phone|chap"
                    + "|(server|target)name|identificationnumber).*");

    /** These say nothing of a site, and the driver may depend on them. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?i)[\\s0:-]*|[f:-]+|(en|dis)abled?|on|off|none|auto|n/?a|not \\w+|unknown|/redfish/.*");

    /** A shorter value would match inside ordinary words, so it is replaced only in its own field. */
    private static final int SHORTEST_SOUGHT = 5;

    private record Form(Pattern pattern, IntFunction<String> standIn) {}

    private static final List<Form> FORMS = List.of(
            new Form(
                    Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
                    number -> "00000000-0000-4000-8000-%012d".formatted(number)),
            new Form(
                    Pattern.compile("\\p{XDigit}{2}([:-])\\p{XDigit}{2}(\\1\\p{XDigit}{2}){4,}"),
                    number -> "02:00:00:00:%02x:%02x".formatted(number >> 8, number & 255)),
            // This is a MAC or a WWN without separators, as it stands in ids and in the names of BIOS attributes.
            new Form(
                    Pattern.compile("(?<!\\p{XDigit})(?<!-4000-8000-)\\p{XDigit}{12,}"),
                    number -> "02000000%04x".formatted(number)),
            new Form(
                    Pattern.compile(
                            "(?<![\\w:])(?=[\\p{XDigit}:]*(::|(:\\p{XDigit}+){7}))[\\p{XDigit}:]{3,}(?![\\w:])"),
                    number -> "2001:db8::%x".formatted(number)),
            new Form(
                    Pattern.compile("(?<![\\d.])(?!255\\.)\\d{1,3}(\\.\\d{1,3}){3}(?![\\d.])"),
                    number -> "192.0.2." + number % 255));

    private final Set<String> sought =
            new TreeSet<>(Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));
    private final Map<String, String> standIns = new HashMap<>();

    private Redaction() {}

    /** Returns the recording without private values. {@code known} are further values to take out, such as the login. */
    static JsonNode of(ObjectNode recording, List<String> known) {
        var redaction = new Redaction();
        known.forEach(redaction::seek);
        redaction.collect(recording, false);
        return redaction.copy(recording, "", false);
    }

    private void seek(String value) {
        if (value.strip().length() >= SHORTEST_SOUGHT
                && !HARMLESS.matcher(value).matches()) sought.add(value.strip());
    }

    private static boolean isPrivate(String field) {
        return !field.startsWith("/")
                && !field.contains("@")
                && PRIVATE_FIELD.matcher(field).matches();
    }

    private void collect(JsonNode node, boolean hidden) {
        if (hidden && node.isTextual()) seek(node.asText());
        if (node.isArray()) node.forEach(item -> collect(item, hidden));
        node.properties().forEach(field -> collect(field.getValue(), isPrivate(field.getKey())));
    }

    private JsonNode copy(JsonNode node, String name, boolean hidden) {
        if (node.isTextual()) return TextNode.valueOf(text(node.asText(), name, hidden));
        if (node.isArray()) {
            ArrayNode items = Json.object().arrayNode();
            node.forEach(item -> items.add(copy(item, name, hidden)));
            return items;
        }
        if (!node.isObject()) return node;
        ObjectNode fields = Json.object();
        for (var field : node.properties()) {
            String key = field.getKey();
            boolean within = hidden && !key.contains("@");
            fields.set(
                    key.startsWith("/") ? text(key, "", false) : withoutForms(key),
                    copy(field.getValue(), key, within || isPrivate(key)));
        }
        return fields;
    }

    private String text(String value, String name, boolean hidden) {
        if (HARMLESS.matcher(value).matches() && !value.startsWith("/")) return value;
        // A version such as 7.10.30.00 looks like an address, and decides how the driver treats an iDRAC.
        if (name.contains("Version")) return value;
        for (Form form : FORMS) {
            if (form.pattern().matcher(value).matches()) return standIn(value, form.standIn());
        }
        if (hidden && !value.startsWith("/redfish/")) return standIn(value.strip(), Redaction::plain);
        String text = withoutForms(value);
        for (String secret : sought) {
            if (text.contains(secret)) text = text.replace(secret, standIn(secret, Redaction::plain));
        }
        return text;
    }

    private String withoutForms(String value) {
        String text = value;
        for (Form form : FORMS)
            text = form.pattern()
                    .matcher(text)
                    .replaceAll(found -> HARMLESS.matcher(found.group()).matches()
                            ? Matcher.quoteReplacement(found.group())
                            : standIn(found.group(), form.standIn()));
        return text;
    }

    private static String plain(int number) {
        return "REPLACED%04d".formatted(number);
    }

    private String standIn(String value, IntFunction<String> form) {
        int number = standIns.size() + 1;
        return standIns.computeIfAbsent(value.toLowerCase(Locale.ROOT), same -> form.apply(number));
    }
}
