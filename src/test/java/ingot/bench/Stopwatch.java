package ingot.bench;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Seconds since it was made. */
final class Stopwatch {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private final long start = System.nanoTime();

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /** The time at which it was first seen to hold. */
    double until(String what, int everyMillis, Callable<Boolean> holds) throws Exception {
        while (!holds.call()) {
            if (seconds() > PATIENCE.toSeconds()) throw new TimeoutException(what);
            Thread.sleep(everyMillis);
        }
        return seconds();
    }

    void runTo(double seconds) throws InterruptedException {
        Thread.sleep(Math.max(0, (long) ((seconds - seconds()) * 1000)));
    }
}
