package ingot.git;

import static ingot.git.Calls.await;
import static ingot.git.Calls.fetch;
import static ingot.git.Calls.push;
import static ingot.git.Calls.writing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import org.eclipse.jgit.util.FileUtils;

/** Prints what one changed file among 10,000 costs, with the remote on the same disk. */
final class Measure {
    private static final int FILES = 10_000;
    private static final int ROUNDS = 31;

    private Measure() {}

    public static void main(String[] arguments) throws IOException {
        for (int racks : new int[] {100, 1}) {
            Path temp = Files.createTempDirectory("ingot-git");
            try (Origin origin = new Origin(temp.resolve("origin.git"));
                    GitStore store = new Setup(origin.dir.toString(), temp.resolve("data")).open()) {
                origin.commit("main", "hosts.yaml", "hosts");
                measure(store, racks);
            } finally {
                FileUtils.delete(temp.toFile(), FileUtils.RECURSIVE);
            }
        }
    }

    private static void measure(GitStore store, int racks) {
        Map<String, String> files = new HashMap<>();
        for (int i = 0; i < FILES; i++)
            files.put("status/hosts/r%d/node-%05d.yaml".formatted(i % racks, i), ("host: " + i + "\n").repeat(60));
        Changes all = new Changes(files, Set.of());
        await(store.journal().write(all));
        await(store.remote().push(fetch(store), all, "Add all"));
        String file = "status/hosts/r0/node-00000.yaml";
        System.out.printf(
                "%d folders: journal %.1f ms, commit and push %.1f ms, idle fetch %.1f ms%n",
                racks,
                median(round -> await(store.journal().write(writing(file, "round " + round)))),
                median(round -> push(store, store.remote().cached(), file, "round " + round)),
                median(round -> fetch(store)));
    }

    private static double median(IntConsumer work) {
        long[] times = new long[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            work.accept(round);
            times[round] = System.nanoTime() - start;
        }
        Arrays.sort(times);
        return times[ROUNDS / 2] / 1e6;
    }
}
