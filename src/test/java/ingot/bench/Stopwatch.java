package ingot.bench;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;

/** Measures the seconds since its creation. */
final class Stopwatch {
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    private final long start = System.nanoTime();

    double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /** Polls the condition, and returns the stopwatch's reading when the condition is first true. */
    double until(String what, int everyMillis, Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            if (seconds() > PATIENCE.toSeconds()) throw new TimeoutException(what);
            Thread.sleep(everyMillis);
        }
        return seconds();
    }

    void runTo(double seconds) throws InterruptedException {
        Thread.sleep(Math.max(0, (long) ((seconds - seconds()) * 1000)));
    }
}
