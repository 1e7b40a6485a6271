package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The memory, files and threads that a daemon's process uses, measured from outside.
 *
 * @param heap the bytes of each class that are left after a full garbage collection
 * @param ownObjects the number of live instances of ingot's classes
 * @param openFiles the number of open files and sockets, without Git's packs, which come and go with repacking
 */
public record Footprint(Map<String, Long> heap, long ownObjects, long openFiles, long threads) {
    private static final int SAMPLES = 5;

    /**
     * Measures the process. Files and threads are counted several times, with a pause between, and the lowest count is
     * kept, because a poll of Git opens a connection for a moment.
     */
    public static Footprint of(long pid, Runnable pause) throws IOException {
        long files = Long.MAX_VALUE;
        long threads = Long.MAX_VALUE;
        for (int sample = 0; sample < SAMPLES; sample++) {
            pause.run();
            files = Math.min(files, count(pid, "fd", file -> !target(file).endsWith(".pack")));
            threads = Math.min(threads, count(pid, "task", task -> true));
        }
        Map<String, Long> heap = new HashMap<>();
        long own = 0;
        for (String line : histogram(pid)) {
            String[] cells = line.strip().split(" +", -1);
            if (!cells[0].matches("\\d+:") || cells.length < 4) continue;
            heap.merge(cells[3], Long.parseLong(cells[2]), Long::sum);
            if (cells[3].startsWith("ingot.")) own += Long.parseLong(cells[1]);
        }
        assertTrue(own > 0, "jcmd gave no histogram");
        return new Footprint(heap, own, files, threads);
    }

    public long heapKiB() {
        return heap.values().stream().mapToLong(Long::longValue).sum() / 1024;
    }

    /** Returns the 15 classes whose instances have grown most, with the growth in bytes. */
    public List<Map.Entry<String, Long>> growthSince(Footprint earlier) {
        return heap.entrySet().stream()
                .map(each -> Map.entry(each.getKey(), each.getValue() - earlier.heap.getOrDefault(each.getKey(), 0L)))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(15)
                .toList();
    }

    @Override
    public String toString() {
        return "%d KiB, %d own objects, %d files, %d threads".formatted(heapKiB(), ownObjects, openFiles, threads);
    }

    private static long count(long pid, String folder, Predicate<Path> counts) throws IOException {
        try (Stream<Path> entries = Files.list(Path.of("/proc/" + pid, folder))) {
            return entries.filter(counts).count();
        }
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static List<String> histogram(long pid) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process process = new ProcessBuilder(jcmd, String.valueOf(pid), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        try (InputStream out = process.getInputStream()) {
            return new String(out.readAllBytes(), UTF_8).lines().toList();
        }
    }
}
