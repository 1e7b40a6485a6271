package ingot.fleet.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.fleet.TemplateValues;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Values;
import java.util.HashMap;
import java.util.Map;

/** Reads the field {@code vars} of a Host or a Profile. */
final class TemplateVars {
    static final Field<Values> FIELD = Field.optional(
            "vars",
            new Type.MapOf(TemplateVars::name, TemplateVars::value),
            "Values for the template's {{vars.NAME}}. A Host's win over hostDefaults, and those over the Profile's.");

    private TemplateVars() {}

    private static String name(String text) {
        if (text.matches("[\\w-]{1,63}")) return text;
        throw new InvalidValue(
                "can't have the name " + Spelling.quote(text) + "; write up to 63 letters, digits, '_' and '-'");
    }

    private static String value(String text) {
        if (text.indexOf(0) < 0 && UTF_8.newEncoder().canEncode(text)) return text;
        throw new InvalidValue("has a value that is not text; encode it in base64");
    }

    /** Returns the host's variables and labels by their tags. {@code host} must have the defaults filled in. */
    static Map<String, String> byTag(Values host, Values profile) {
        Map<String, String> all = new HashMap<>();
        host.section(FIELD)
                .over(profile.section(FIELD), FIELD)
                .all(String.class)
                .forEach((name, value) -> all.put(TemplateValues.VARS + name, value));
        host.section(HostFields.LABELS)
                .all(String.class)
                .forEach((key, value) -> all.put(TemplateValues.LABELS + key, value));
        return all;
    }
}
