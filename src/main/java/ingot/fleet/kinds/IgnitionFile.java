package ingot.fleet.kinds;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Type;
import java.util.List;
import java.util.regex.Pattern;

/** Checks the outline of a Profile's Ignition config. No message quotes its values, which may be secret. */
public final class IgnitionFile {
    public static final Field<String> FIELD = Field.optional(
            "ignition",
            new Type.Text<>(Formats::line),
            "In place of userData: the file of an Ignition template in JSON, for Flatcar or Fedora CoreOS.");

    private static final Pattern BUTANE = Pattern.compile("(?m)^variant *:");
    private static final Pattern VERSION = Pattern.compile("3\\.(0|[1-9][0-9]?)\\.0");
    private static final List<String> SECTIONS = List.of("ignition", "kernelArguments", "passwd", "storage", "systemd");
    private static final String TRANSPILE =
            "this is Butane, which Ignition can't read; transpile it with 'butane --strict --pretty', and name the JSON";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private IgnitionFile() {}

    static void checkTemplate(String text) {
        if (BUTANE.matcher(text).find()) throw new InvalidValue(TRANSPILE);
        if (text.startsWith("#cloud-config") || text.startsWith("#!")) {
            throw new InvalidValue("this is for cloud-init; name it in userData, not in ignition");
        }
        if (!text.stripLeading().startsWith("{")) {
            throw new InvalidValue("an Ignition config is a JSON object; if this is Butane, transpile it first");
        }
    }

    static void checkRendered(String text) {
        JsonNode config;
        try {
            config = JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new InvalidValue(
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr()),
                    "not valid JSON; check the commas, quotes and brackets, and that no key is repeated");
        }
        if (config.has("variant")) throw new InvalidValue(TRANSPILE);
        if (!VERSION.matcher(config.at("/ignition/version").asText()).matches()) {
            throw new InvalidValue("ignition.version must be a stable version of spec 3; write one like \"3.3.0\"");
        }
        config.fieldNames().forEachRemaining(key -> {
            if (!SECTIONS.contains(key)) {
                throw new InvalidValue("Ignition would ignore the key " + Spelling.quote(key) + "; use one of "
                        + String.join(", ", SECTIONS));
            }
            if (!config.get(key).isObject()) throw new InvalidValue(key + " must be a JSON object; put it in { }");
        });
    }
}
