package ingot.fleet.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import ingot.fleet.Host;
import ingot.fleet.SecretValues;
import ingot.fleet.TemplateValues;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A Profile's template for Ignition. Only its outline is checked, and no message quotes its values. */
public final class IgnitionTemplate implements FirstBootTemplate {
    private static final Pattern BUTANE = Pattern.compile("(?m)^variant *:");
    private static final Pattern VERSION = Pattern.compile("3\\.(0|[1-9][0-9]?)\\.0");
    private static final List<String> SECTIONS = List.of("ignition", "kernelArguments", "passwd", "storage", "systemd");
    private static final String TRANSPILE =
            "this is Butane, which Ignition can't read; transpile it with 'butane --strict --pretty', and name the JSON";
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
    private static final Pattern PERCENT_ENCODED = Pattern.compile("data:[^,]*+(?<!;base64),");

    private final String template;
    private final MustacheText mustache;

    /** Checks the template by itself. Throws an {@link InvalidValue} with the template's line if it can't be used. */
    public IgnitionTemplate(String text) {
        if (BUTANE.matcher(text).find()) throw new InvalidValue(TRANSPILE);
        if (text.startsWith("#cloud-config") || text.startsWith("#!")) {
            throw new InvalidValue("this is for cloud-init; name it in userData, not in ignition");
        }
        if (!text.stripLeading().startsWith("{")) {
            throw new InvalidValue("an Ignition config is a JSON object; if this is Butane, transpile it first");
        }
        template = text;
        mustache = new MustacheText(text, false);
    }

    @Override
    public TemplateValues check(Host host, Map<String, String> declared) {
        var marks = new Marks(declared, null);
        render(host, marks);
        return marks.read();
    }

    /** Renders the config of a valid host. */
    public String render(Host host, SecretValues secrets) {
        return render(host, new Marks(host.templateValues().values(), secrets));
    }

    private String render(Host host, Marks marks) {
        String draft = mustache.draft(host, marks);
        JsonNode config = read(draft);
        try {
            return Marks.in(draft) ? fill(config, marks).toString() : draft;
        } catch (Marks.Misplaced e) {
            throw new InvalidValue(e.lineIn(template, draft), e.why);
        }
    }

    private static JsonNode fill(JsonNode node, Marks marks) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(field -> {
                if (Marks.in(field.getKey())) throw new InvalidValue("a value's tag can't stand in a key of Ignition");
                field.setValue(fill(field.getValue(), marks));
            });
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) array.set(i, fill(array.get(i), marks));
        }
        return node.isTextual() ? TextNode.valueOf(fill(node.asText(), marks)) : node;
    }

    private static String fill(String text, Marks marks) {
        if (!PERCENT_ENCODED.matcher(text).lookingAt()) return marks.fill(text);
        if (text.matches("(?s)data:[^,]*+,(#|%23)(!|%21).*"))
            return marks.fill(
                    text,
                    (mark, index) -> encoded(mark.unquoted(
                            "in a script",
                            "give it a file of its own, with \"source\": \"data:,TAG\", and read that")));
        return marks.fill(text, (mark, index) -> encoded(mark.value()));
    }

    private static String encoded(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }

    private static JsonNode read(String text) {
        JsonNode config;
        try {
            config = JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new InvalidValue(
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr()),
                    "not valid JSON; check the commas, quotes and brackets, and that no key is repeated"
                            + (Marks.in(text) ? " and each value's tag stands inside quotes" : ""));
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
        return config;
    }
}
