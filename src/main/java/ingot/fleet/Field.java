package ingot.fleet;

/** A key of a mapping, and the type of its value. */
record Field<T>(String name, Type<T> type, boolean required) {
    static <T> Field<T> optional(String name, Type<T> type) {
        return new Field<>(name, type, false);
    }

    static <T> Field<T> required(String name, Type<T> type) {
        return new Field<>(name, type, true);
    }
}
