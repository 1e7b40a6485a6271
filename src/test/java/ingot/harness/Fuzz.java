package ingot.harness;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/**
 * Tests a parser on random input, with consecutive seeds that start at {@code -Dfuzz.from}. With {@code
 * -Dfuzz.seconds}, a run continues past its usual number of cases until it has used that much CPU time.
 */
public final class Fuzz {
    private static final long MAX_ALLOCATED = 32L << 20;
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /**
     * Checks one random case. An implementation catches the parser's own refusal of the input, so anything that it
     * throws is a failure.
     */
    public interface Property {
        /** Returns whether the parser accepted the input. */
        boolean check(Random random) throws Exception;
    }

    private Fuzz() {}

    public static void run(String parser, int cases, Property property) {
        long from = Long.getLong("fuzz.from", 0);
        long seconds = Long.getLong("fuzz.seconds", 0);
        long until = THREAD.getCurrentThreadCpuTime() + TimeUnit.SECONDS.toNanos(seconds);
        long done = 0;
        long taken = 0;
        for (; done < cases || THREAD.getCurrentThreadCpuTime() < until; done++) {
            // The seed is scrambled, because Random's first numbers are alike for consecutive seeds.
            long seed = new SplittableRandom(from + done).nextLong();
            try {
                if (inBoundedMemory(() -> property.check(new Random(seed)))) taken++;
            } catch (Exception | AssertionError | StackOverflowError e) {
                throw new AssertionError(parser + " fails with -Dfuzz.from=" + (from + done) + ": " + e, e);
            }
        }
        String summary = "%s: %d cases, %d taken".formatted(parser, done, taken);
        assertTrue(taken > 0 && taken < done, "The cases try only one side. " + summary);
        if (seconds > 0) System.out.println(summary);
    }

    public static <T> T inBoundedMemory(Callable<T> work) throws Exception {
        // Work that allocates too much gets a second try, because the first try may have loaded classes.
        for (int tries = 1; ; tries++) {
            long before = THREAD.getCurrentThreadAllocatedBytes();
            T result = work.call();
            long allocated = THREAD.getCurrentThreadAllocatedBytes() - before;
            if (allocated <= MAX_ALLOCATED) return result;
            assertTrue(tries == 1, "The work allocated " + (allocated >> 20) + " MiB.");
        }
    }
}
