package ingot.boot;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A fixed number of places, of which no address can keep more than its share from the others. There is no limit for one
 * address, since behind a load balancer all hosts have the same.
 */
public final class FairSlots {
    private final Map<String, Set<Slot>> byAddress = new HashMap<>();
    private int free;

    public FairSlots(int size) {
        free = size;
    }

    public final class Slot {
        private final String address;
        private final Runnable evict;

        private Slot(String address, Runnable evict) {
            this.address = address;
            this.evict = evict;
        }

        /** Does nothing the second time, or after an eviction. */
        public void leave() {
            release(this);
        }
    }

    /**
     * When all are taken, the address that holds the most loses its oldest, unless that would only swap the two
     * addresses' shares. Then the result is absent.
     */
    public @Nullable Slot take(String address, Runnable evict) {
        var slot = new Slot(address, evict);
        Slot evicted = null;
        synchronized (this) {
            if (free == 0) {
                Set<Slot> most = Collections.max(byAddress.values(), Comparator.comparingInt(Set::size));
                if (most.size() < byAddress.getOrDefault(address, Set.of()).size() + 2) return null;
                evicted = most.iterator().next();
                release(evicted);
            }
            byAddress.computeIfAbsent(address, none -> new LinkedHashSet<>()).add(slot);
            free--;
        }
        if (evicted != null) evicted.evict.run();
        return slot;
    }

    private synchronized void release(Slot slot) {
        Set<Slot> held = byAddress.get(slot.address);
        if (held == null || !held.remove(slot)) return;
        if (held.isEmpty()) byAddress.remove(slot.address);
        free++;
    }
}
