package ingot.git.store;

import static ingot.git.GitException.Kind.EMPTY;
import static ingot.git.GitException.Kind.LOST_RACE;
import static ingot.git.GitException.Kind.REFUSED;
import static ingot.git.GitException.Kind.UNREACHABLE;
import static ingot.git.harness.Calls.await;
import static ingot.git.harness.Calls.deleting;
import static ingot.git.harness.Calls.fails;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.pushing;
import static ingot.git.harness.Calls.texts;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteTest extends WithOrigin {
    @Test
    void readsAndWritesBelowThePathOnly() throws IOException {
        String first =
                origin.commit("main", "site/a/hosts.yaml", "hosts", "site/a.txt", "beside", "other.yaml", "other");
        setup.url = origin.dir.toUri().toString();
        setup.path = "./site/a/";
        GitStore store = start();

        Tips tips = fetch(store);
        assertEquals(Map.of("hosts.yaml", "hosts"), texts(tips.desired()));
        assertNull(tips.lastWritten());
        Tips pushed = push(store, tips, "status/hosts/r1/ü.yaml", "prêt");

        assertEquals(
                Map.of(
                        "site/a/hosts.yaml",
                        "hosts",
                        "site/a/status/hosts/r1/ü.yaml",
                        "prêt",
                        "site/a.txt",
                        "beside",
                        "other.yaml",
                        "other"),
                origin.files("main"));
        assertEquals(origin.tip("main"), pushed.desired().commit());
        assertEquals(first, origin.parse("main^").name());
        assertSame(pushed, fetch(store));

        await(store.remote().push(pushed, deleting("status/hosts/r1/ü.yaml"), "Forget a host"));
        assertEquals(origin.parse(first).getTree(), origin.parse("main").getTree());
    }

    @Test
    void losesARaceAndWinsOnTheNewTip() throws IOException {
        origin.commit("main", "a.yaml", "a");
        GitStore store = start();
        Tips stale = fetch(store);
        String theirs = origin.commit("main", "b.yaml", "b");

        fails(LOST_RACE, "pushed first", pushing(store, stale, "status/s", "s"));
        assertEquals(theirs, origin.tip("main"));

        Tips fresh = fetch(store);
        fails(LOST_RACE, "pushed first", pushing(store, stale, "status/s", "s"));
        push(store, fresh, "status/s", "s");
        assertEquals(Map.of("a.yaml", "a", "b.yaml", "b", "status/s", "s"), origin.files("main"));
    }

    @Test
    void doesNotUndoARewindThoughThatWouldBeAFastForward() throws IOException {
        String good = origin.commit("main", "a.yaml", "good");
        origin.commit("main", "a.yaml", "mistake");
        GitStore store = start();
        Tips stale = fetch(store);
        origin.move("main", good);

        fails(LOST_RACE, "pushed first", pushing(store, stale, "status/s", "s"));

        assertEquals(good, origin.tip("main"));
        assertEquals(Map.of("a.yaml", "good"), texts(fetch(store).desired()));
    }

    @Test
    void followsAForcePushToAnUnrelatedHistory() throws IOException {
        origin.commit("main", "a.yaml", "a", "x", "file", "y/z", "in a folder");
        GitStore store = start();
        Tips old = push(store, fetch(store), "status/s", "s");
        assertEquals(4, old.desired().files().size());
        Map<String, String> files = Map.of("b.yaml", "b", "x/z", "in a folder", "y", "file");
        String unrelated = origin.move("main", origin.make(files));

        Tips tips = fetch(store);

        assertEquals(files, texts(tips.desired()));
        assertEquals(unrelated, tips.revision());
        assertNull(tips.lastWritten());
    }

    @Test
    void makesNoEmptyCommitButStillNoticesAMovedBranch() throws IOException {
        origin.commit("main", "a.yaml", "a");
        GitStore store = start();
        Tips tips = push(store, fetch(store), "status/s", "s");

        assertSame(tips, push(store, tips, "status/s", "s"));
        assertSame(tips, await(store.remote().push(tips, deleting("status/never/there"), "Nothing")));
        assertEquals(tips.desired().commit(), origin.tip("main"));

        origin.commit("main", "b.yaml", "b");
        fails(LOST_RACE, "pushed first", pushing(store, tips, "status/s", "s"));
    }

    @Test
    void startsTheStatusBranchAsAnOrphan() throws IOException {
        String main = origin.commit("main", "a.yaml", "a");
        setup.statusBranch = "ingot/status";
        GitStore store = start();
        Tips tips = fetch(store);
        assertNull(tips.status());

        tips = push(store, tips, "status/s", "s");

        assertEquals(0, origin.parse("ingot/status").getParentCount());
        assertEquals(Map.of("status/s", "s"), origin.files("ingot/status"));
        assertEquals(main, origin.tip("main"));
        assertEquals(Map.of("a.yaml", "a"), texts(tips.desired()));
        assertEquals(Map.of("status/s", "s"), texts(restart().remote().cached().status()));
    }

    @Test
    void onlyOneOfTwoDaemonsStartsTheStatusBranch() throws IOException {
        origin.commit("main", "a.yaml", "a");
        setup.statusBranch = "status";
        GitStore first = start();
        setup.dir = temp.resolve("second");
        GitStore second = start();
        Tips seen = fetch(second);

        push(first, fetch(first), "status/owner", "first");

        fails(LOST_RACE, "pushed first", pushing(second, seen, "status/owner", "second"));
        assertEquals(Map.of("status/owner", "first"), origin.files("status"));
    }

    @Test
    void startsADeletedStatusBranchAfresh() throws IOException {
        origin.commit("main", "a.yaml", "a");
        setup.statusBranch = "status";
        GitStore store = start();
        Tips stale = push(store, fetch(store), "status/old", "old");
        origin.move("status", null);

        fails(LOST_RACE, "pushed first", pushing(store, stale, "status/s", "s"));
        push(store, fetch(store), "status/new", "new");

        assertEquals(Map.of("status/new", "new"), origin.files("status"));
    }

    @Test
    void refusesAStatusBranchWhoseNameAnotherBranchBlocks() throws IOException {
        origin.commit("main", "a.yaml", "a");
        origin.commit("ingot", "b.yaml", "b");
        setup.statusBranch = "ingot/status";
        GitStore store = start();

        fails(REFUSED, "the branch 'ingot'", pushing(store, fetch(store), "status/s", "s"));
    }

    @Test
    void waitsForAnEmptyRemoteToGetABranch() throws IOException {
        GitStore store = start();
        fails(EMPTY, "no branch to watch yet", store.remote().fetch());
        assertNull(store.remote().cached());

        String first = origin.commit("master", "a.yaml", "a");
        assertEquals(first, fetch(store).revision());

        origin.commit("topic", "b.yaml", "b");
        fails(EMPTY, "--branch", store.remote().fetch());
    }

    @Test
    void keepsTheLastGoodStateWhenTheBranchGoes() throws IOException {
        origin.commit("main", "a.yaml", "main");
        origin.commit("prod", "a.yaml", "prod");
        setup.branch = "prod";
        GitStore store = start();
        fetch(store);
        origin.move("prod", null);

        fails(EMPTY, "has no branch 'prod'", store.remote().fetch());

        assertEquals(Map.of("a.yaml", "prod"), texts(restart().remote().cached().desired()));
    }

    @Test
    void aMissingPathIsAnErrorAndNotAnEmptyFleet() throws IOException {
        origin.commit("main", "README.md", "read me");
        setup.path = "fleet";
        GitStore store = start();
        fails(
                EMPTY,
                "has no folder 'fleet' on the branch 'main'",
                store.remote().fetch());
        fails(
                EMPTY,
                "has no folder 'fleet' on the branch 'main'",
                store.remote().fetch());

        origin.commit("main", "fleet/a.yaml", "a");
        Tips good = fetch(store);
        origin.commit("main", "fleet/a.yaml", null, "moved/a.yaml", "a");

        fails(
                EMPTY,
                "has no folder 'fleet' on the branch 'main'",
                store.remote().fetch());
        assertSame(good, store.remote().cached());
        setup.path = "misspelt";
        assertNull(restart().remote().cached());
    }

    @Test
    void servesTheLastFetchAfterARestartWhileTheRemoteIsAway() throws IOException {
        String first = origin.commit("main", "a.yaml", "a");
        fetch(start());
        Files.move(origin.dir, temp.resolve("away"));

        GitStore store = restart();
        Tips cached = store.remote().cached();
        assertEquals(Map.of("a.yaml", "a"), texts(cached.desired()));
        fails(UNREACHABLE, "There is no repository at", store.remote().fetch());
        fails(UNREACHABLE, "There is no repository at", pushing(store, cached, "status/s", "s"));

        Files.move(temp.resolve("away"), origin.dir);
        assertEquals(first, fetch(store).revision());
    }

    @Test
    void takesNothingCachedFromAnotherRemote() throws IOException {
        origin.commit("main", "a.yaml", "a");
        fetch(start());
        setup.url = temp.resolve("another.git").toString();

        assertNull(restart().remote().cached());
    }

    @ParameterizedTest
    @ValueSource(strings = {"../outside", "status/.git/config", "/absolute", "a.yaml/below", "folder"})
    void refusesAFileThatCannotGoThere(String file) throws IOException {
        String tip = origin.commit("main", "a.yaml", "a", "folder/b.yaml", "b");
        GitStore store = start();

        fails(REFUSED, file.replace("/below", ""), pushing(store, fetch(store), file, "text"));

        assertEquals(tip, origin.tip("main"));
    }

    @Test
    void clearsOnlyTheLockThatAKilledDaemonLeftOnAFileRemote() throws IOException {
        String persons = origin.commit("main", "a.yaml", "a");
        GitStore store = start();
        Tips tips = push(store, fetch(store), "status/s", "1");
        Path lock = origin.dir.resolve("refs/heads/main.lock");
        FileTime longAgo = FileTime.from(Instant.now().minusSeconds(60));

        Files.setLastModifiedTime(Files.writeString(lock, persons + "\n"), longAgo);
        for (int i = 0; i < 4; i++) fails(LOST_RACE, "pushed first", pushing(store, tips, "status/s", "2"));
        fails(REFUSED, "lock", pushing(store, tips, "status/s", "2"));

        Files.setLastModifiedTime(Files.writeString(lock, tips.desired().commit() + "\n"), longAgo);
        push(store, tips, "status/s", "2");
        assertEquals("2", origin.files("main").get("status/s"));
    }
}
