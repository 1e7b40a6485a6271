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
 * What an object keeps alive, counted through ingot's own classes and through collections. The JDK's other classes are
 * closed to reflection, so what a future or an executor holds is not seen.
 */
public final class Retained {
    private record Held(Object value, String field) {}

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Deque<Held> unvisited = new ArrayDeque<>();
    private final SortedMap<String, Integer> entries = new TreeMap<>();

    private Retained() {}

    /** The instances of each of ingot's classes, and the entries of the collections in each field, as {@code Class.field}. */
    public static SortedMap<String, Integer> by(Object root) {
        var walk = new Retained();
        walk.reach(root, "");
        while (!walk.unvisited.isEmpty()) walk.visit(walk.unvisited.remove());
        return walk.entries;
    }

    private void reach(@Nullable Object value, String field) {
        if (value != null && seen.add(value)) unvisited.add(new Held(value, field));
    }

    private void visit(Held held) {
        if (held.value() instanceof Map<?, ?> map) {
            entries.merge(held.field(), map.size(), Integer::sum);
            map.forEach((key, value) -> {
                reach(key, held.field());
                reach(value, held.field());
            });
        } else if (held.value() instanceof Collection<?> items) {
            entries.merge(held.field(), items.size(), Integer::sum);
            items.forEach(item -> reach(item, held.field()));
        } else if (isProduct(held.value().getClass())) {
            visitFields(held.value());
        }
    }

    /** A test's stand-ins remember everything, and are left out. */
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
