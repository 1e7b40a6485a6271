package ingot.simulation.story;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Runs a story for each seed that {@code -Dsimulation.from} and {@code -Dsimulation.seeds} choose, on {@code
 * -Dsimulation.threads} threads.
 */
public final class Seeds {
    private static final int REPORT_EVERY = 1000;

    private final LongConsumer story;
    private final AtomicLong next;
    private final long end;
    private final SortedMap<Long, String> failures = new ConcurrentSkipListMap<>();

    private Seeds(LongConsumer story, long from, long seeds) {
        this.story = story;
        this.next = new AtomicLong(from);
        this.end = from + seeds;
    }

    /** Runs the story for every seed, and returns the number of seeds. The test fails if any story failed. */
    public static long run(long byDefault, LongConsumer story) {
        long from = Long.getLong("simulation.from", 0);
        long count = Long.getLong("simulation.seeds", byDefault);
        if (count == 1) {
            story.accept(from);
            return 1;
        }
        Seeds seeds = new Seeds(story, from, count);
        List<CompletableFuture<Void>> others = IntStream.range(1, Integer.getInteger("simulation.threads", 1))
                .mapToObj(number -> CompletableFuture.runAsync(seeds::work, task -> new Thread(task).start()))
                .toList();
        seeds.work();
        others.forEach(CompletableFuture::join);
        assertTrue(seeds.failures.isEmpty(), () -> String.join("\n", seeds.failures.values()));
        return count;
    }

    private void work() {
        long told = 0;
        long reportedAt = cpuMillis();
        for (long seed = next.getAndIncrement(); seed < end; seed = next.getAndIncrement()) {
            try {
                story.accept(seed);
            } catch (AssertionError | RuntimeException broken) {
                failures.put(seed, "seed " + seed + ": " + broken);
                System.out.println(failures.get(seed));
            }
            if (++told % REPORT_EVERY != 0) continue;
            System.out.printf("Past seed %d, at %d ms of CPU each%n", seed, (cpuMillis() - reportedAt) / REPORT_EVERY);
            reportedAt = cpuMillis();
        }
    }

    private static long cpuMillis() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1_000_000;
    }
}
