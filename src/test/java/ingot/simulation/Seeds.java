package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** The seeds that {@code -Dsimulation.from} and {@code -Dsimulation.seeds} choose. */
final class Seeds {
    private static final int REPORT_EVERY = 500;

    private Seeds() {}

    /** Tells every story, fails if any did, and gives how many there were. */
    static long run(long byDefault, LongConsumer story) {
        long from = Long.getLong("simulation.from", 0);
        long seeds = Long.getLong("simulation.seeds", byDefault);
        List<String> failures = new ArrayList<>();
        long reportedAt = 0;
        for (long seed = from; seed < from + seeds; seed++) {
            try {
                story.accept(seed);
            } catch (AssertionError | RuntimeException broken) {
                if (seeds == 1) throw broken;
                failures.add("seed " + seed + ": " + broken);
                System.out.println(failures.get(failures.size() - 1));
            }
            if ((seed - from) % REPORT_EVERY == REPORT_EVERY - 1) {
                long used = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                System.out.printf(
                        "Past seed %d, at %d ms of CPU each%n", seed, (used - reportedAt) / REPORT_EVERY / 1_000_000);
                reportedAt = used;
            }
        }
        assertTrue(failures.isEmpty(), () -> String.join("\n", failures));
        return seeds;
    }
}
