package ingot.git.store;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Digests;
import ingot.git.Changes;
import ingot.git.GitStore;
import ingot.git.harness.Calls;
import ingot.git.harness.WithOrigin;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests the clone and the journal of 1,000 hosts through four weeks of 30 status commits a day. */
@Tag("outside")
@Tag("endurance")
class CloneMonthTest extends WithOrigin {
    private static final int HOSTS = 1000;
    private static final int COMMITS_A_WEEK = 7 * 30;

    /** One week's measurements. The sizes are those just after a repack, so that weeks can be compared. */
    private record Week(long cloneKiB, long journalKiB, long peakKiB, int mostPacks, long mostOpenFiles) {}

    private final Random random = new Random(1);

    @Test
    void theCloneGrowsWithItsHistoryAloneAndTheJournalNotAtAll() throws IOException {
        origin.commit("main", "fleet.yaml", "fleet");
        GitStore store = start();
        Map<String, String> all = new HashMap<>();
        for (int host = 0; host < HOSTS; host++) all.put(path(host), record(host));
        save(store, all);

        List<Week> weeks = new ArrayList<>();
        for (int number = 1; number <= 4; number++) {
            weeks.add(week(store));
            System.out.println("Week " + number + ": " + weeks.get(number - 1));
        }

        Week second = weeks.get(1);
        Week last = weeks.get(3);
        long bytesPerCommit = (last.cloneKiB() - second.cloneKiB()) * 1024 / (2 * COMMITS_A_WEEK);
        System.out.println("The clone grows by " + bytesPerCommit + " bytes a commit.");
        assertAll(
                () -> assertTrue(bytesPerCommit < 2048, "The clone"),
                () -> assertTrue(last.journalKiB() <= second.journalKiB() * 1.05, "The journal"),
                () -> assertTrue(last.mostPacks() < 2 * GarbageCollection.MAX_PACKS, "Packs"),
                () -> assertTrue(last.mostOpenFiles() <= second.mostOpenFiles() * 1.1, "Open files"));
    }

    private Week week(GitStore store) throws IOException {
        Path clone = setup.dir.resolve("clone.git");
        long cloneBytes = Long.MAX_VALUE;
        long journalBytes = Long.MAX_VALUE;
        long peak = 0;
        int packs = 0;
        long openFiles = 0;
        for (int commit = 0; commit < COMMITS_A_WEEK; commit++) {
            int host = random.nextInt(HOSTS);
            save(store, Map.of(path(host), record(host), "status/fleet.yaml", record(-1)));
            long ofClone = bytes(clone.toFile());
            long ofAll = bytes(setup.dir.toFile());
            if (commit >= COMMITS_A_WEEK - GitJournal.MAX_PACKS) {
                cloneBytes = Math.min(cloneBytes, ofClone);
                journalBytes = Math.min(journalBytes, journalBytes());
            }
            peak = Math.max(peak, ofAll);
            packs = Math.max(
                    packs, clone.resolve("objects/pack").toFile().list((dir, name) -> name.endsWith(".pack")).length);
            openFiles = Math.max(openFiles, openFiles());
        }
        return new Week(cloneBytes / 1024, journalBytes / 1024, peak / 1024, packs, openFiles);
    }

    private static void save(GitStore store, Map<String, String> files) {
        var changes = new Changes(files, Set.of());
        Calls.await(store.journal().write(changes));
        Calls.await(store.remote().push(Calls.fetch(store), changes, "Update the status"));
    }

    private static String path(int host) {
        return "status/hosts/r%d/node-%04d.yaml".formatted(host / 40, host);
    }

    /** Returns a record about as long as a real one, with a signature that differs each time. */
    private String record(int host) {
        String lines = IntStream.range(0, 60)
                .mapToObj(line -> "  field" + line + ": of host " + host + "\n")
                .collect(Collectors.joining());
        return lines + "  signature: " + Digests.sha256(String.valueOf(random.nextLong())) + "\n";
    }

    private long openFiles() throws IOException {
        String own = setup.dir.toRealPath().toString();
        long count = 0;
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                if (Files.readSymbolicLink(descriptor.toPath()).startsWith(own)) count++;
            } catch (NoSuchFileException closedMeanwhile) {
                // A file that was closed meanwhile does not count.
            }
        }
        return count;
    }

    private long journalBytes() {
        return bytes(setup.dir.toFile().listFiles((dir, name) -> name.startsWith("journal"))[0]);
    }

    /** Returns the size of a tree. It uses {@link File}, to which a file that a repack has just deleted is empty. */
    private static long bytes(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(CloneMonthTest::bytes).sum();
    }
}
