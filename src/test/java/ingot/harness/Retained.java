package ingot.harness;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts what an object keeps alive, by following references through ingot's own classes and through collections. The
 * JDK's other classes are closed to reflection, so objects behind a future or an executor are not counted.
 */
public final class Retained {
    private record Reference(Object value, String field) {}

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Reference> unvisited = new ArrayDeque<>();
    private final SortedMap<String, Integer> entries = new TreeMap<>();

    private Retained() {}

    /**
     * Returns the number of instances of each of ingot's classes that {@code root} keeps alive, and the number of
     * entries in each collection, under the key {@code Class.field}.
     */
    public static SortedMap<String, Integer> by(Object root) {
        var walk = new Retained();
        walk.reach(root, "");
        while (!walk.unvisited.isEmpty()) walk.visit(walk.unvisited.remove());
        return walk.entries;
    }

    private void reach(@Nullable Object value, String field) {
        if (value != null && seen.add(value)) unvisited.add(new Reference(value, field));
    }

    private void visit(Reference reference) {
        if (reference.value() instanceof Map<?, ?> map) {
            entries.merge(reference.field(), map.size(), Integer::sum);
            map.forEach((key, value) -> {
                reach(key, reference.field());
                reach(value, reference.field());
            });
        } else if (reference.value() instanceof Collection<?> items) {
            entries.merge(reference.field(), items.size(), Integer::sum);
            items.forEach(item -> reach(item, reference.field()));
        } else if (isProduct(reference.value().getClass())) {
            visitFields(reference.value());
        }
    }

    /** Returns whether the class is part of the product. The simulators remember everything, so they are left out. */
    private static boolean isProduct(Class<?> type) {
        return !type.isEnum()
                && type.getName().startsWith("ingot.")
                && !type.getName().startsWith("ingot.sim");
    }

    private void visitFields(Object value) {
        String name = value.getClass().getName().replaceFirst(".*\\.", "").replaceFirst("\\$\\$Lambda.*", "\\$lambda");
        entries.merge(name, 1, Integer::sum);
        for (Field field : value.getClass().getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) || field.getType().isPrimitive()) continue;
            field.setAccessible(true);
            try {
                reach(field.get(value), name + "." + field.getName());
            } catch (IllegalAccessException e) {
                throw new LinkageError(field.toString(), e);
            }
        }
    }
}
