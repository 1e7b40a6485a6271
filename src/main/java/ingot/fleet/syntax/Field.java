package ingot.fleet.syntax;

/** A key of a mapping, and the type of its value. */
public record Field<T>(String name, Type<T> type, boolean required) {
    public static <T> Field<T> optional(String name, Type<T> type) {
        return new Field<>(name, type, false);
    }

    public static <T> Field<T> required(String name, Type<T> type) {
        return new Field<>(name, type, true);
    }
}
