package ingot.fleet.kinds;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.fleet.read.Kind;
import ingot.fleet.read.YamlFile;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import java.util.stream.Stream;

/**
 * Writes each {@link Schema} as JSON Schema, for editors. The result covers keys, types and choices. Only
 * {@code ingot validate} checks the formats of values, and the rules that span documents.
 */
public final class JsonSchema {
    private JsonSchema() {}

    public static ObjectNode ofAllKinds() {
        ObjectNode root = object().put("$schema", "http://json-schema.org/draft-07/schema#")
                .put("title", Schema.API_VERSION);
        ObjectNode keys = root.putObject("properties");
        keys.putObject("apiVersion").putArray("examples").add(Schema.API_VERSION);

        // The rules apply only to ingot's documents, since a repository contains other programs' documents too.
        root.set("if", having("apiVersion", object().put("type", "string").put("pattern", "^[Ii]ngot")));
        ObjectNode ours = root.putObject("then");
        ours.putArray("required").add("kind");
        ObjectNode envelope = ours.putObject("properties");
        envelope.putObject("apiVersion").put("const", Schema.API_VERSION);
        ArrayNode kinds = envelope.putObject("kind").putArray("enum");
        ArrayNode cases = ours.putArray("allOf");
        for (Kind kind : Kind.values()) {
            kinds.add(kind.word);
            ObjectNode document = struct(Schema.of(kind).struct());
            document.putObject("patternProperties").putObject("^x-");
            ObjectNode each = cases.addObject();
            each.set("if", having("kind", object().put("const", kind.word)));
            each.set("then", document.put("title", kind.word));
        }
        YamlFile.STATUS_KINDS.stream().sorted().forEach(kinds::add);
        return root;
    }

    private static ObjectNode having(String key, ObjectNode value) {
        ObjectNode test = typed("object");
        test.putArray("required").add(key);
        test.putObject("properties").set(key, value);
        return test;
    }

    private static ObjectNode struct(Struct struct) {
        ObjectNode schema = typed("object").put("additionalProperties", false);
        ObjectNode properties = schema.putObject("properties");
        for (Field<?> field : struct.fields().values()) {
            if (field.type() instanceof Type.Refused) continue;
            ObjectNode property = of(field.type());
            if (field.required()) schema.withArrayProperty("required").add(field.name());
            else allowNull(property);
            property.put("description", field.description());
            properties.set(field.name(), property);
        }
        return schema;
    }

    private static ObjectNode of(Type<?> type) {
        if (type instanceof Struct struct) return struct(struct);
        if (type instanceof Type.ListOf<?> list) return typed("array").set("items", of(list.item()));
        if (type instanceof Type.OneOrList<?> list) {
            ObjectNode schema = of(list.item()).set("items", of(list.item()));
            schema.withArrayProperty("type").add("array");
            return schema;
        }
        if (type instanceof Type.Located<?, ?> located) return of(located.value());
        if (type instanceof Type.MapOf) return typed("object").set("additionalProperties", allowNull(scalar()));
        if (type instanceof Type.Named named)
            return typed("object").set("additionalProperties", allowNull(struct(named.each())));
        if (type instanceof Type.Whole whole) return typed("integer").put("minimum", whole.min());
        if (type instanceof Type.Flag) return oneOf(Stream.of("yes", "no", "on", "off"));
        if (type instanceof Type.Choice<?> choice)
            return oneOf(choice.constants().stream().map(Type.Choice::word));
        if (type instanceof Type.Either<?> either) {
            ObjectNode schema = struct(either.full());
            schema.withArrayProperty("type").add("string");
            return schema;
        }
        return type instanceof Type.Leaf ? scalar() : object();
    }

    /** Accepts any scalar, because ingot reads {@code serial: 0123} as text where an editor sees a number. */
    private static ObjectNode scalar() {
        return typed("string", "number", "boolean");
    }

    private static ObjectNode oneOf(Stream<String> words) {
        ObjectNode schema = object();
        ArrayNode choices = schema.putArray("enum");
        words.forEach(word -> {
            // An editor that reads YAML 1.1 sees these two words as booleans.
            if (word.equals("on") || word.equals("off")) choices.add(word.equals("on"));
            choices.add(word);
        });
        return schema;
    }

    private static ObjectNode allowNull(ObjectNode schema) {
        if (schema.get("type") instanceof ArrayNode types) types.add("null");
        if (schema.get("enum") instanceof ArrayNode choices) choices.addNull();
        return schema;
    }

    private static ObjectNode typed(String... types) {
        ObjectNode schema = object();
        Stream.of(types).forEach(schema.putArray("type")::add);
        return schema;
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
