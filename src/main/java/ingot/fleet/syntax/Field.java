package ingot.fleet.syntax;

/**
 * A key of a mapping, and the type of its value.
 *
 * @param description the line that an editor shows for this field, through {@code ingot schema}
 */
public record Field<T>(String name, Type<T> type, boolean required, String description) {
    public static <T> Field<T> optional(String name, Type<T> type, String description) {
        return new Field<>(name, type, false, description);
    }

    public static <T> Field<T> required(String name, Type<T> type, String description) {
        return new Field<>(name, type, true, description);
    }

    /** Returns this field as described for another place. {@link Values} goes by name, so either reads the value. */
    public Field<T> withDescription(String description) {
        return new Field<>(name, type, required, description);
    }

    /** Returns this field for a place where it is not allowed. Any value there is an error, with that reason. */
    public Field<Node> refused(String why) {
        return optional(name, new Type.Refused(why), description);
    }
}
