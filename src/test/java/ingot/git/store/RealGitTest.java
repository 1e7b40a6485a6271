package ingot.git.store;

import static ingot.git.GitException.Kind.LOST_RACE;
import static ingot.git.GitException.Kind.REFUSED;
import static ingot.git.harness.Calls.fails;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.filesIn;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.pushing;
import static ingot.git.harness.Calls.writing;
import static ingot.git.harness.Programs.git;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.GitException;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.checkout.WorkTree;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests a remote on this machine that the {@code git} program uses too. */
@Tag("outside")
public class RealGitTest extends WithOrigin {
    public static final String PROTECT_MAIN =
            "if grep -q refs/heads/main; then echo 'main is protected' >&2; exit 1; fi";

    private Path checkout;

    @BeforeEach
    void checkOut() throws IOException {
        origin.commit("main", "a.yaml", "a");
        git(temp, "clone", "-q", "origin.git", "checkout");
        checkout = temp.resolve("checkout");
    }

    private void commit(String file) throws IOException {
        Files.writeString(checkout.resolve(file), file);
        git(checkout, "add", file);
        git(checkout, "commit", "-qm", "Add " + file);
    }

    @Test
    void aHookRefusesMainWhileTheStatusBranchWorks() throws IOException {
        String main = origin.tip("main");
        Programs.hook(origin.dir, "pre-receive", PROTECT_MAIN);
        GitStore store = start();

        fails(REFUSED, "pre-receive hook declined. main is protected", pushing(store, fetch(store), "status/s", "s"));

        setup.statusBranch = "status";
        store = restart();
        push(store, fetch(store), "status/s", "s");
        assertEquals(main, origin.tip("main"));
        assertEquals(Map.of("status/s", "s"), origin.files("status"));
    }

    @Test
    void aPushOvertakenAtTheLastMomentIsALostRace() throws IOException {
        String theirs = origin.make(Map.of("b.yaml", "b"), origin.tip("main"));
        Programs.hook(origin.dir, "pre-receive", "echo %s > refs/heads/main".formatted(theirs));
        GitStore store = start();

        fails(LOST_RACE, "pushed first", pushing(store, fetch(store), "status/s", "s"));

        assertEquals(theirs, origin.tip("main"));
    }

    @Test
    void aCheckedOutBranchIsNotMovedUnderItsWorkTree() {
        setup.url = checkout.toString();
        GitStore store = start();

        fails(REFUSED, "the branch 'main' is checked out there", pushing(store, fetch(store), "status/s", "s"));
    }

    @Test
    void namesAnObjectFormatThatItCannotRead() throws IOException {
        git(temp, "init", "-q", "--bare", "--object-format=sha256", "newer.git");
        setup.url = temp.resolve("newer.git").toString();

        fails(
                GitException.Kind.UNREACHABLE,
                "is a SHA-256 repository",
                start().remote().fetch());
    }

    /** Makes enough pushes for the clone and the remote to collect their garbage meanwhile. */
    @Test
    void aPersonRacingTheDaemonLosesNothing() throws Exception {
        GitStore store = start();
        FutureTask<List<String>> person = new FutureTask<>(() -> {
            List<String> pushed = new ArrayList<>();
            for (int i = 0; i < 25; i++) {
                commit("person-" + i);
                while (Programs.attempt(checkout, "git", "push", "-q").status() != 0)
                    git(checkout, "pull", "-q", "--rebase");
                pushed.add(git(checkout, "rev-parse", "HEAD"));
            }
            return pushed;
        });
        GitThreads.named("person").newThread(person).start();
        List<String> landed = new ArrayList<>();
        while (landed.size() < 130) {
            try {
                landed.add(push(store, fetch(store), "status/" + landed.size(), "s")
                        .desired()
                        .commit());
            } catch (CompletionException e) {
                assertEquals(LOST_RACE, GitException.of(e).kind(), e.getMessage());
            }
        }
        landed.addAll(person.get());

        assertTrue(git(origin.dir, "rev-list", "main").lines().toList().containsAll(landed));
        assertEquals(1 + landed.size(), fetch(store).desired().files().size());
        git(origin.dir, "fsck", "--strict");
        assertTrue(filesIn(origin.dir, ".pack").size() < 100);
    }

    @Test
    void seesThroughARealPullAndRevert() throws IOException {
        GitStore store = start();
        commit("b.yaml");
        String change = git(checkout, "rev-parse", "HEAD");
        String written = push(store, fetch(store), "status/s", "s").desired().commit();
        git(checkout, "pull", "-q", "--no-rebase", "--no-edit");
        git(checkout, "revert", "--no-edit", written);
        git(checkout, "push", "-q");
        git(origin.dir, "gc", "-q");

        Tips tips = fetch(store);

        assertEquals(change, tips.revision());
        assertEquals(written, tips.lastWritten().commit());
        assertEquals(Set.of("a.yaml", "b.yaml"), tips.desired().files().keySet());
    }

    @Test
    void aDecisionLeavesACheckoutThatGitFindsClean() throws IOException {
        GitStore store = start();
        push(store, fetch(store), "status/s", "s");
        git(checkout, "config", "user.name", "operator");

        try (WorkTree tree = WorkTree.find(checkout)) {
            tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");
            tree.push("main");
        }

        assertEquals("## main...origin/main", git(checkout, "status", "--short", "--branch"));
        assertEquals("operator: Exclude a", git(origin.dir, "log", "-1", "--format=%an: %s"));
        git(checkout, "fsck", "--strict");
    }

    @Test
    void decidesFromALinkedWorkTree() throws IOException {
        git(checkout, "switch", "-q", "--detach");
        git(checkout, "worktree", "add", "-q", "../linked", "main");
        origin.commit("main", "b.yaml", "b");

        try (WorkTree tree = WorkTree.find(temp.resolve("linked"))) {
            tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");
            tree.push("main");
        }

        assertEquals("## main...origin/main", git(temp.resolve("linked"), "status", "--short", "--branch"));
        assertEquals(
                Set.of("a.yaml", "b.yaml", "exclusions/a.yaml"),
                origin.files("main").keySet());
    }

    @Test
    void decidesFromAShallowClone() throws IOException {
        origin.commit("main", "b.yaml", "b");
        git(temp, "clone", "-q", "--depth=1", origin.dir.toUri().toString(), "shallow");
        origin.commit("main", "c.yaml", "c");

        try (WorkTree tree = WorkTree.find(temp.resolve("shallow"))) {
            assertNull(tree.statusBranch());
            tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");
            tree.push("main");
        }

        assertEquals(
                Set.of("a.yaml", "b.yaml", "c.yaml", "exclusions/a.yaml"),
                origin.files("main").keySet());
    }
}
