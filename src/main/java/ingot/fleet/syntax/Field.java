package ingot.fleet.syntax;

import org.jspecify.annotations.Nullable;

/**
 * A key of a mapping, and the type of its value.
 *
 * @param description the line that an editor shows for this field, through {@code ingot schema}
 * @param metal3Name the key that Metal3 has for the same purpose, if that is no mere misspelling of this one. The key
 *     is not accepted, but its error suggests this field
 */
public record Field<T>(
        String name,
        Type<T> type,
        boolean required,
        String description,
        @Nullable String metal3Name) {
    public static <T> Field<T> optional(String name, Type<T> type, String description) {
        return new Field<>(name, type, false, description, null);
    }

    public static <T> Field<T> required(String name, Type<T> type, String description) {
        return new Field<>(name, type, true, description, null);
    }

    /** Returns a copy for a place that needs another description. Either copy reads the same {@link Values}. */
    public Field<T> withDescription(String description) {
        return new Field<>(name, type, required, description, metal3Name);
    }

    public Field<T> inMetal3(String key) {
        return new Field<>(name, type, required, description, key);
    }

    /** Returns this field for a place where it is not allowed. Any value there is an error, with that reason. */
    public Field<Node> refused(String why) {
        return optional(name, new Type.Refused(why), description);
    }
}
