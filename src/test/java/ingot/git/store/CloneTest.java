package ingot.git.store;

import static ingot.git.GitException.Kind.UNREACHABLE;
import static ingot.git.harness.Calls.await;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.filesIn;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.texts;
import static ingot.git.harness.Calls.writing;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.git.GitException;
import ingot.git.GitSettings;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import ingot.git.transport.GitTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.eclipse.jgit.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CloneTest extends WithOrigin {
    private Path cloneDir() {
        return setup.dir.resolve("clone.git");
    }

    private void damage(String how) throws IOException {
        switch (how) {
            case "deleted" -> FileUtils.delete(cloneDir().toFile(), FileUtils.RECURSIVE);
            case "packs deleted" -> {
                for (Path pack : filesIn(cloneDir(), ".pack")) Files.delete(pack);
            }
            case "packs cut short" -> overwrite(filesIn(cloneDir(), ".pack"), "PACK");
            case "indexes empty" -> overwrite(filesIn(cloneDir(), ".idx"), "");
            case "refs empty" -> overwrite(filesIn(cloneDir().resolve("refs"), ""), "");
            case "refs garbled" -> overwrite(filesIn(cloneDir().resolve("refs"), ""), "garbage");
            case "config garbled" -> overwrite(List.of(cloneDir().resolve("config")), "[core");
            default -> throw new IllegalArgumentException(how);
        }
    }

    private static void overwrite(List<Path> files, String text) throws IOException {
        assertFalse(files.isEmpty());
        for (Path file : files) {
            Files.deleteIfExists(file);
            Files.writeString(file, text);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "deleted",
                "packs deleted",
                "packs cut short",
                "indexes empty",
                "refs empty",
                "refs garbled",
                "config garbled"
            })
    void aCloneFoundDamagedIsClonedAgainAndTheJournalKept(String how) throws IOException {
        origin.commit("main", "a.yaml", "a");
        try (GitStore store = setup.open()) {
            fetch(store);
            await(store.journal().write(writing("record", "not pushed yet")));
        }
        damage(how);

        GitStore store = start();

        assertEquals(
                Map.of("a.yaml", "a", "status/s", "s"),
                texts(push(store, fetch(store), "status/s", "s").desired()));
        assertEquals(Map.of("record", "not pushed yet"), store.journal().load());
    }

    @ParameterizedTest
    @ValueSource(strings = {"deleted", "packs deleted", "packs cut short", "refs garbled"})
    void damageUnderARunningDaemonCostsAtMostOneRound(String how) throws IOException {
        origin.commit("main", "a.yaml", "a");
        GitStore store = start();
        fetch(store);
        damage(how);
        origin.commit("main", "b.yaml", "b");

        try {
            texts(push(store, fetch(store), "status/s", "s").desired());
        } catch (CompletionException | GitException e) {
            assertEquals(UNREACHABLE, GitException.of(e).kind());
        }

        Map<String, String> all = Map.of("a.yaml", "a", "b.yaml", "b", "status/s", "s");
        assertEquals(all, texts(push(store, fetch(store), "status/s", "s").desired()));
        assertEquals(all, origin.files("main"));
    }

    @Test
    void aFileThatCannotBeReadIsAnErrorAndIsFetchedAgain() throws IOException {
        origin.commit("main", "a.yaml", "a");
        try (GitStore store = setup.open()) {
            fetch(store);
        }
        List<Path> withTheFile = filesIn(cloneDir(), ".pack");
        origin.commit("main", "b.yaml", "b");
        try (GitStore store = setup.open()) {
            push(store, fetch(store), "status/s", "s");
        }
        for (Path pack : withTheFile) Files.delete(pack);

        GitStore store = start();
        try {
            texts(fetch(store).desired());
        } catch (GitException e) {
            assertEquals(UNREACHABLE, e.kind());
        }

        assertEquals(
                Map.of("a.yaml", "a", "b.yaml", "b", "status/s", "s"),
                texts(fetch(store).desired()));
    }

    @Test
    void garbageIsCollectedUnaskedAndSnapshotsInUseSurvive() throws IOException, InterruptedException {
        origin.commit("main", "a.yaml", "forced away");
        Files.createDirectories(setup.dir);
        GitSettings settings = setup.settings();
        try (var remote = new GitRemote(settings, GitTransport.to(settings), 4, null)) {
            Tips pinned = await(remote.fetch());
            origin.move("main", origin.make(Map.of("b.yaml", "b")));
            Tips tips = await(remote.fetch());
            for (int i = 0; i < 2; i++) tips = await(remote.push(tips, writing("status/s", "s" + i), "Update"));

            Programs.until(() -> cloneDir().resolve("objects/pack").toFile().list().length == 2);

            assertEquals(Map.of("a.yaml", "forced away"), texts(pinned.desired()));
            await(remote.push(tips, writing("status/s", "after"), "Update"));
        }
        assertEquals(
                Map.of("b.yaml", "b", "status/s", "after"),
                texts(start().remote().cached().desired()));
    }
}
