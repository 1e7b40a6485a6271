package ingot.boot;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shares a fixed number of slots among client addresses, so that no address can shut the others out. There is no fixed
 * limit for one address, since all hosts behind a load balancer have the same one.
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

        /** Frees the slot. A second call does nothing, and nor does a call after the slot was evicted. */
        public void leave() {
            release(this);
        }
    }

    /**
     * Returns a slot for this address, or null if it can't have one. When all slots are taken, the address with the
     * most slots loses its oldest, provided that it has at least two more than this address.
     *
     * @param evict runs if the new slot is later taken away for another address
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
        Set<Slot> taken = byAddress.get(slot.address);
        if (taken == null || !taken.remove(slot)) return;
        if (taken.isEmpty()) byAddress.remove(slot.address);
        free++;
    }
}
