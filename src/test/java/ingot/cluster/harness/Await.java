package ingot.cluster.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits for a condition, with a deadline that only a failing test reaches. */
public final class Await {
    private static final Duration LIMIT = Duration.ofSeconds(Long.getLong("ingot.patience", 180));

    private Await() {}

    public static void until(String what, BooleanSupplier condition, Supplier<?> evidence) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertTrue(
                    System.nanoTime() - start < LIMIT.toNanos(),
                    () -> "Waited in vain for " + what + ".\n" + evidence.get());
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
    }
}
