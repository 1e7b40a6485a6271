package ingot.simulator.flash;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps an update at a step for as long as a test wants. Any thread may use it. */
public final class FlashHolds {
    private final Map<FlashStep, Hold> holds = new ConcurrentHashMap<>();

    private record Hold(CompletableFuture<Void> reached, CompletableFuture<Void> released) {}

    /** Holds every update that comes to this step. The future completes once the first has. */
    public CompletableFuture<Void> hold(FlashStep step) {
        return holds.computeIfAbsent(step, same -> new Hold(new CompletableFuture<>(), new CompletableFuture<>()))
                .reached()
                // The test's own code must not run under the simulator's locks.
                .thenRunAsync(() -> {});
    }

    public void release(FlashStep step) {
        Hold hold = holds.remove(step);
        if (hold != null) hold.released().complete(null);
    }

    public boolean has(FlashStep step) {
        return holds.containsKey(step);
    }

    /** Notes that an update has come to this step. The future completes once the update may go on. */
    public CompletableFuture<Void> arrive(FlashStep step) {
        Hold hold = holds.get(step);
        if (hold == null) return CompletableFuture.completedFuture(null);
        hold.reached().complete(null);
        return hold.released();
    }
}
