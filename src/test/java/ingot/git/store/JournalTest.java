package ingot.git.store;

import static ingot.git.harness.Calls.await;
import static ingot.git.harness.Calls.deleting;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.filesIn;
import static ingot.git.harness.Calls.texts;
import static ingot.git.harness.Calls.writing;
import static ingot.git.harness.Programs.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.Changes;
import ingot.git.GitStore;
import ingot.git.Journal;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import ingot.git.harness.Writer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import org.eclipse.jgit.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class JournalTest extends WithOrigin {
    private Path journalDir() throws IOException {
        try (Stream<Path> dirs = Files.list(setup.dir)) {
            return dirs.filter(dir -> dir.getFileName().toString().matches("journal-.*\\.git"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    @Test
    void keepsWritesInTheirOrderAcrossARestart() {
        Journal journal = start().journal();
        journal.write(new Changes(Map.of("status/a", "1", "status/b", "1", ".git/ü x", "odd"), Set.of()));
        journal.write(deleting("status/a"));
        journal.write(deleting("status/b"));
        await(journal.write(writing("status/a", "2")));
        Map<String, String> expected = Map.of("status/a", "2", ".git/ü x", "odd");

        assertEquals(expected, journal.load());
        assertEquals(expected, restart().journal().load());
    }

    @Test
    void closingFinishesWritesAndRefusesLaterOnes() {
        Journal journal = start().journal();
        journal.write(writing("a", "1"));

        assertEquals(Map.of("a", "1"), restart().journal().load());
        assertThrows(CompletionException.class, () -> await(journal.write(writing("a", "2"))));
    }

    @Test
    void canBeEmptied() {
        Journal journal = start().journal();
        await(journal.write(writing("a", "1")));
        await(journal.write(deleting("a")));

        assertEquals(Map.of(), restart().journal().load());
    }

    @Test
    void doesNotGrowWithTheNumberOfWrites() throws IOException {
        Journal journal = start().journal();
        Map<String, String> expected = new HashMap<>();
        for (int i = 0; i < GitJournal.MAX_PACKS + 5; i++) {
            expected.put("host-" + i % 50, "write " + i);
            await(journal.write(writing("host-" + i % 50, "write " + i)));
        }

        assertEquals(expected, restart().journal().load());
        assertTrue(filesIn(journalDir(), ".pack").size() < 10);
    }

    @Test
    void aFailedWriteChangesNothingAndTheNextWorks() throws IOException {
        Journal journal = start().journal();
        await(journal.write(writing("a", "1")));
        Path obstacle = Files.createDirectory(journalDir().resolve("incoming_file"));

        assertThrows(CompletionException.class, () -> await(journal.write(writing("a", "2"))));
        assertEquals(Map.of("a", "1"), journal.load());

        Files.delete(obstacle);
        await(journal.write(writing("b", "3")));
        assertEquals(Map.of("a", "1", "b", "3"), restart().journal().load());
    }

    @Test
    void isWrittenAgainFromMemoryIfDeletedMeanwhile() throws IOException {
        Journal journal = start().journal();
        await(journal.write(writing("a", "1")));
        FileUtils.delete(journalDir().toFile(), FileUtils.RECURSIVE);

        await(journal.write(writing("b", "2")));

        assertEquals(Map.of("a", "1", "b", "2"), restart().journal().load());
    }

    @Test
    void isSetAsideWholeIfFoundDamaged() throws IOException {
        try (GitStore store = setup.open()) {
            await(store.journal().write(writing("a", "1")));
        }
        Path dir = journalDir();
        Files.delete(filesIn(dir, ".pack").get(0));

        Journal journal = start().journal();
        assertEquals(Map.of(), journal.load());
        assertTrue(Files.exists(Path.of(dir + ".damaged", "refs/ingot/journal")));

        await(journal.write(writing("b", "2")));
        assertEquals(Map.of("b", "2"), restart().journal().load());
    }

    @Test
    void aSecondStoreInOneProcessIsRefused() {
        start();

        var refusal = assertThrows(UncheckedIOException.class, setup::open);

        assertEquals("Can't use %s: another ingot is using it.".formatted(setup.dir), refusal.getMessage());
    }

    @Test
    void survivesKillsWithEveryAcknowledgedWriteWhole() throws IOException, InterruptedException {
        origin.commit("main", "a.yaml", "a");
        for (int round = 0; round < Integer.getInteger("ingot.kills", 2); round++) {
            Process writer = new ProcessBuilder(Programs.java(Writer.class, "count", setup.url, setup.dir.toString()))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            int acknowledged = 0;
            try (BufferedReader lines = writer.inputReader(UTF_8)) {
                try {
                    for (int i = 0; i < 10 + round * 37 % 90; i++) acknowledged = Integer.parseInt(lines.readLine());
                    assertTrue(assertThrows(UncheckedIOException.class, setup::open)
                            .getMessage()
                            .contains("another ingot"));
                } finally {
                    // Process.destroyForcibly would close the output too, which is still to be read.
                    writer.toHandle().destroyForcibly();
                    writer.waitFor();
                }
                for (String line = lines.readLine(); line != null; line = lines.readLine())
                    acknowledged = Integer.parseInt(line);
            }

            try (GitStore store = setup.open()) {
                Map<String, String> files = store.journal().load();
                int found = Integer.parseInt(files.get("first"));
                assertEquals(Writer.numbered(found).written(), files);
                assertTrue(found == acknowledged || found == acknowledged + 1, found + " after " + acknowledged);
                assertEquals("a", texts(fetch(store).desired()).get("a.yaml"));
            }
            assertEquals(
                    List.of(),
                    filesIn(setup.dir, "").stream()
                            .filter(file -> file.toString().contains(".damaged"))
                            .toList());
        }
    }

    @Test
    @Tag("outside")
    void aFullDiskFailsTheWriteAndLosesNothing() throws IOException {
        origin.commit("main", "a.yaml", "a");
        Files.createDirectories(setup.dir);
        List<String> command = new ArrayList<>(List.of(
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                "mount -t tmpfs -o size=1m tmpfs \"$0\" && exec \"$@\"",
                setup.dir.toString()));
        command.addAll(Programs.java(Writer.class, "fill", setup.url, setup.dir.toString()));

        String said = run(temp, command.toArray(String[]::new));

        assertTrue(said.contains("Can't write the journal") && said.contains("No space left on device"), said);
    }
}
