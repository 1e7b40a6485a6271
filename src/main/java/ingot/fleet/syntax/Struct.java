package ingot.fleet.syntax;

import ingot.fleet.SourceLocation;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The type of a mapping with a fixed set of keys. */
public record Struct(Map<String, Field<?>> fields) implements Type<Values> {
    public static Struct of(Field<?>... fields) {
        return new Struct(Map.of()).with(fields);
    }

    /** Returns a copy with more fields, which replace any that have the same names. */
    public Struct with(Field<?>... more) {
        Map<String, Field<?>> all = new LinkedHashMap<>(fields);
        for (Field<?> field : more) all.put(field.name(), field);
        return new Struct(all);
    }

    @Override
    public @Nullable Values read(Node node, String path, SourceLocation place, DocumentProblems problems) {
        if (node instanceof Node.Mapping mapping) return read(mapping, path + ".", place, problems);
        problems.error(place, path + " must be a mapping; give it the keys it needs from " + allowed());
        return null;
    }

    public Values read(Node.Mapping mapping, String prefix, SourceLocation place, DocumentProblems problems) {
        Map<String, Values.Slot> slots = new HashMap<>();
        mapping.entries().forEach((key, entry) -> {
            SourceLocation at = new SourceLocation(place.file(), entry.line());
            Field<?> field = fields.get(key);
            if (field != null) {
                slot(field, entry.value(), prefix, at, problems, slots);
            } else if (!prefix.isEmpty() || !key.startsWith("x-")) {
                unknown(key, prefix, at, problems, slots);
            }
        });
        Values values = new Values(place, slots);
        for (Field<?> field : fields.values()) {
            if (field.required() && !values.given(field)) {
                problems.error(place, prefix + field.name() + " is missing; add it");
            }
        }
        return values;
    }

    /** Reads the value of one field into {@code slots}. */
    static void slot(
            Field<?> field,
            Node node,
            String prefix,
            SourceLocation at,
            DocumentProblems problems,
            Map<String, Values.Slot> slots) {
        if (node instanceof Node.Scalar scalar) {
            // An optional section whose lines are all commented out is harmless. A blank scalar, such as a disk's
            // serial, is an error, which the field's type reports below.
            boolean takesScalar = field.type() instanceof Type.Leaf || field.type() instanceof Type.OneOrList;
            if (scalar.blank() && !takesScalar && !field.required()) return;
            if (scalar.blank() && field.required()) {
                String fix = field.type() instanceof Struct section
                        ? "put the keys it needs below it, from " + section.allowed()
                        : "give one";
                problems.error(at, prefix + field.name() + " has no value; " + fix);
                slots.put(field.name(), new Values.Slot(at, null, true));
                return;
            }
            if (scalar.saysNull()) {
                slots.put(field.name(), new Values.Slot(at, null, false));
                return;
            }
        }
        Object value = field.type().read(node, prefix + field.name(), at, problems);
        slots.put(field.name(), new Values.Slot(at, value, value == null));
    }

    private void unknown(
            String key, String prefix, SourceLocation at, DocumentProblems problems, Map<String, Values.Slot> slots) {
        String meant = meant(key);
        String where = prefix.isEmpty() ? "at the top level" : "in " + prefix.substring(0, prefix.length() - 1);
        String fix =
                meant == null ? "check its indentation, or use one of " + allowed() : "did you mean '" + meant + "'?";
        problems.error(at, "unknown key " + Spelling.quote(key) + " " + where + "; " + fix);
        // Marks the key that was meant as bad, so that one typo is not also reported as a missing key.
        if (meant != null) slots.putIfAbsent(meant, new Values.Slot(at, null, true));
    }

    /** Returns the name of the field that an unknown key probably stands for, or null if there is none. */
    private @Nullable String meant(String key) {
        for (Field<?> field : fields.values()) {
            if (key.equalsIgnoreCase(field.metal3Name())) return field.name();
        }
        String nearest = Spelling.nearest(key, fields.keySet());
        return nearest == null || Spelling.isAnotherWord(key, nearest) ? null : nearest;
    }

    private String allowed() {
        return fields.values().stream()
                .filter(field -> !(field.type() instanceof Type.Refused))
                .map(Field::name)
                .collect(Collectors.joining(", "));
    }
}
