package ingot.fleet.syntax;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.fleet.SourceLocation;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The values that were read from one mapping, by key. */
public record Values(SourceLocation place, Map<String, Slot> slots) {
    /**
     * The value of one key. {@code value} is null if the key was set to null, or if it is {@code bad}, which means that
     * an error has been reported for it.
     */
    public record Slot(SourceLocation place, @Nullable Object value, boolean bad) {}

    public static Values none(SourceLocation place) {
        return new Values(place, Map.of());
    }

    @SuppressWarnings("unchecked") // The field's own type produced the value.
    public <T> @Nullable T get(Field<T> field) {
        Slot slot = slots.get(field.name());
        return slot == null ? null : (T) slot.value();
    }

    public <T> T get(Field<T> field, T fallback) {
        return requireNonNullElse(get(field), fallback);
    }

    /** Returns the value of a field that a valid document must have. Call this only for a valid document. */
    public <T> T require(Field<T> field) {
        return requireNonNull(get(field));
    }

    /** Returns the values of a nested mapping, which are empty if the mapping is missing or bad. */
    public Values section(Field<Values> field) {
        return get(field, none(placeOf(field)));
    }

    /** Returns all values of that type by key, for a mapping whose keys are freely chosen. */
    public <T> SortedMap<String, T> all(Class<T> type) {
        SortedMap<String, T> all = new TreeMap<>();
        slots.forEach((key, slot) -> {
            Object value = slot.value();
            if (value != null && type.isInstance(value)) all.put(key, type.cast(value));
        });
        return all;
    }

    public boolean bad(Field<?> field) {
        Slot slot = slots.get(field.name());
        return slot != null && slot.bad();
    }

    /** Returns whether the document gives the field a value, even a bad one. */
    public boolean given(Field<?> field) {
        return get(field) != null || bad(field);
    }

    public SourceLocation placeOf(Field<?> field) {
        Slot slot = slots.get(field.name());
        return slot == null ? place : slot.place();
    }

    /**
     * Returns these values with the gaps filled from {@code defaults}. Nested mappings are merged in the same way,
     * except for the field {@code whole}, which replaces its default entirely.
     */
    public Values over(Values defaults, Field<Values> whole) {
        if (defaults.slots.isEmpty()) return this;
        Map<String, Slot> merged = new HashMap<>(defaults.slots);
        slots.forEach((name, own) -> {
            Slot base = merged.put(name, own);
            if (base != null
                    && !name.equals(whole.name())
                    && own.value() instanceof Values inner
                    && base.value() instanceof Values innerDefaults) {
                merged.put(name, new Slot(own.place(), inner.over(innerDefaults, whole), false));
            }
        });
        return new Values(place, merged);
    }
}
