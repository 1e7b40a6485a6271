package ingot.fleet.syntax;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.fleet.SourceLocation;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a {@link Struct} read from a mapping. */
public record Values(SourceLocation place, Map<String, Slot> slots) {
    /** Without a value, the key was either {@code bad}, which has been reported, or set to null. */
    public record Slot(SourceLocation place, @Nullable Object value, boolean bad) {}

    public static Values none(SourceLocation place) {
        return new Values(place, Map.of());
    }

    @SuppressWarnings("unchecked")
    public // The value came from this field's type.
    <T> @Nullable T get(Field<T> field) {
        Slot slot = slots.get(field.name());
        return slot == null ? null : (T) slot.value();
    }

    public <T> T get(Field<T> field, T fallback) {
        return requireNonNullElse(get(field), fallback);
    }

    /** For a field whose absence would have been reported. */
    public <T> T sure(Field<T> field) {
        return requireNonNull(get(field));
    }

    public Values section(Field<Values> field) {
        return get(field, none(placeOf(field)));
    }

    /** The values of that type, by key, where the keys are the writer's choice. */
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

    /** Whether someone wrote a value, good or bad. */
    public boolean given(Field<?> field) {
        return get(field) != null || bad(field);
    }

    public SourceLocation placeOf(Field<?> field) {
        Slot slot = slots.get(field.name());
        return slot == null ? place : slot.place();
    }

    /** Fills the gaps from {@code defaults}, in nested mappings too, except in the one called {@code whole}. */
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
