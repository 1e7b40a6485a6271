package ingot.git.checkout;

import static ingot.git.harness.Calls.deleting;
import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.texts;
import static ingot.git.harness.Calls.writing;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.GitException;
import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.harness.Programs;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.Status;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class WorkTreeTest extends WithOrigin {
    private Path root;
    private Git person;
    private WorkTree tree;

    @BeforeEach
    void checkOut() throws IOException, GitAPIException {
        origin.commit("main", "fleet/hosts.yaml", "kind: Host", "notes.txt", "notes");
        setup.path = "fleet";
        root = temp.resolve("checkout");
        person = Git.cloneRepository()
                .setURI(origin.dir.toString())
                .setDirectory(root.toFile())
                .call();
        tree = WorkTree.find(root.resolve("fleet"));
    }

    @AfterEach
    void close() {
        tree.close();
        person.close();
    }

    private static void refused(String saying, Executable action) {
        String message = assertThrows(GitException.class, action).getMessage();
        assertTrue(message.contains(saying), message);
    }

    @Test
    void findsTheCheckoutAroundAFolder() {
        assertEquals("fleet", tree.path());
        assertEquals("main", tree.branch());
        assertNull(tree.statusBranch());
        assertNull(WorkTree.find(root.resolve("missing")));
    }

    @Test
    void createsARepositoryThatTheDaemonCanWatch() {
        setup.url = temp.resolve("new.git").toString();
        setup.path = "";
        try (WorkTree created = WorkTree.create(temp.resolve("new"), temp.resolve("new.git"))) {
            assertTrue(created.commit(writing("hosts/a.yaml", "a"), "Start the fleet"));
            created.push("main");
        }

        assertEquals(Map.of("hosts/a.yaml", "a"), texts(fetch(start()).desired()));
    }

    @Test
    void commitsItsFilesAloneAndOnlyOnce() throws IOException, GitAPIException {
        Files.writeString(root.resolve("notes.txt"), "staged");
        person.add().addFilepattern("notes.txt").call();
        Files.writeString(root.resolve("fleet/hosts.yaml"), "unstaged");

        assertTrue(tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a"));
        assertFalse(tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a"));
        tree.push("main");

        assertEquals(
                Map.of("fleet/hosts.yaml", "kind: Host", "fleet/exclusions/a.yaml", "a", "notes.txt", "notes"),
                origin.files("main"));
        Status status = person.status().call();
        assertEquals(Set.of("notes.txt"), status.getChanged());
        assertEquals(Set.of("notes.txt", "fleet/hosts.yaml"), status.getUncommittedChanges());

        assertTrue(tree.commit(deleting("exclusions/a.yaml"), "Readmit a"));
        assertFalse(Files.exists(root.resolve("fleet/exclusions/a.yaml")));
    }

    @Test
    void overwritesNoUncommittedEditToAFileThatItCommits() throws IOException, GitAPIException {
        tree.commit(writing("exclusions/all.yaml", "a, b"), "Exclude a and b");
        String before = tree.head().commit();
        Path edited = Files.writeString(root.resolve("fleet/exclusions/all.yaml"), "a, b, unsaved");
        Path untracked = Files.writeString(root.resolve("fleet/exclusions/c.yaml"), "draft");

        refused("all.yaml", () -> tree.commit(writing("exclusions/all.yaml", "b"), "Readmit a"));
        refused("all.yaml", () -> tree.commit(deleting("exclusions/all.yaml"), "Readmit a and b"));
        refused("c.yaml", () -> tree.commit(writing("exclusions/c.yaml", "c"), "Exclude c"));
        person.add().addFilepattern("fleet/exclusions/all.yaml").call();
        refused("all.yaml", () -> tree.commit(writing("exclusions/all.yaml", "b"), "Readmit a"));

        assertEquals("a, b, unsaved", Files.readString(edited));
        assertEquals("draft", Files.readString(untracked));
        assertEquals(before, tree.head().commit());
    }

    @Test
    void commitsAChangeThatThePersonHasAlreadyMadeByHand() throws IOException, GitAPIException {
        Files.writeString(root.resolve("fleet/hosts.yaml"), "edited");
        Files.writeString(root.resolve("fleet/new.yaml"), "new");
        assertTrue(tree.commit(writing("hosts.yaml", "edited"), "Edit"));
        assertTrue(tree.commit(writing("new.yaml", "new"), "Add"));
        Files.delete(root.resolve("fleet/new.yaml"));
        assertTrue(tree.commit(deleting("new.yaml"), "Delete"));
        assertTrue(person.status().call().isClean());

        Files.writeString(root.resolve("fleet/hosts.yaml"), "only staged");
        person.add().addFilepattern("fleet/hosts.yaml").call();
        Files.writeString(root.resolve("fleet/hosts.yaml"), "again");
        refused("hosts.yaml", () -> tree.commit(writing("hosts.yaml", "again"), "Edit again"));
        assertEquals("only staged", Programs.git(root, "show", ":fleet/hosts.yaml"));
    }

    @Test
    void changesNothingWhileAnotherGitHasLockedTheIndex() throws IOException {
        Files.createFile(root.resolve(".git/index.lock"));

        refused("index", () -> tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a"));

        assertFalse(Files.exists(root.resolve("fleet/exclusions")));
        assertEquals(origin.tip("main"), tree.head().commit());
    }

    @Test
    void namesAPersonAfterTheirLoginIfGitHasNoNameForThem() throws IOException {
        Programs.git(root, "config", "user.name", "");
        Programs.git(root, "config", "user.email", "");

        tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");

        assertEquals(
                "%1$s <%1$s@localhost.localdomain>".formatted(System.getProperty("user.name")),
                Programs.git(root, "log", "-1", "--format=%cn <%ce>"));
    }

    @Test
    void pushesWithThePersonsGitEvenToALocalPath() throws IOException {
        Programs.hook(root.resolve(".git"), "pre-push", "echo 'not on Fridays'; exit 1");
        tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");

        refused("not on Fridays", () -> tree.push("main"));
    }

    @Test
    void keepsTheAuthorOfAnEarlierDecisionThatItRedoes() throws IOException {
        origin.commit("status", "fleet/status/fleet.yaml", "1");
        tree.fetch();
        Programs.git(root, "config", "user.name", "earlier");
        try (WorkTree earlier = WorkTree.find(root.resolve("fleet"))) {
            earlier.commitOn("status", writing("exclusions/a.yaml", "a"), "Exclude a");
        }
        Programs.git(root, "config", "user.name", "later");
        String theirs = origin.commit("status", "fleet/status/fleet.yaml", "2");

        tree.push("status");

        assertEquals(theirs, origin.parse("status^").name());
        assertEquals("earlier", origin.parse("status").getAuthorIdent().getName());
    }

    /** Does what {@code ingot demo} and the read-only commands do, and then tries what a decision does. */
    static final class WithoutGit {
        private WithoutGit() {}

        public static void main(String[] arguments) throws IOException {
            Path dir = Path.of("demo");
            try (WorkTree created = WorkTree.create(dir, Path.of("demo.git"))) {
                created.commit(writing("a.yaml", "a"), "Start the fleet");
                created.push(created.branch());
            }
            assertEquals("a", Files.readString(dir.resolve("a.yaml")));
            try (WorkTree found = WorkTree.find(dir)) {
                assertEquals(Map.of("a.yaml", "a"), texts(found.fetched(found.watchedBranch())));
                assertNull(found.statusBranch());
                assertNull(found.lastWritten(found.head()));
                assertTrue(found.contains(found.head().commit(), found.resolve("HEAD")));

                refused("needs the git program", found::fetch);
                refused("needs the git program", () -> found.commit(writing("b.yaml", "b"), "Add b"));
            }
        }
    }

    @Test
    void createsAndReadsACloneWithoutTheGitProgram() throws IOException {
        List<String> command = new ArrayList<>(List.of("env", "PATH=" + temp.resolve("no-programs")));
        command.addAll(Programs.java(WithoutGit.class));

        Programs.run(temp, command.toArray(String[]::new));

        assertEquals("## main...origin/main", Programs.git(temp.resolve("demo"), "status", "--short", "--branch"));
    }

    @Test
    void redoesItsCommitWhenTheDaemonPushedFirst() throws IOException, GitAPIException {
        GitStore store = start();
        tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");
        Tips daemons = push(store, fetch(store), "status/fleet.yaml", "status");

        tree.push("main");

        assertEquals(daemons.desired().commit(), origin.parse("main^").name());
        assertEquals("a", origin.files("main").get("fleet/exclusions/a.yaml"));
        assertEquals("status", Files.readString(root.resolve("fleet/status/fleet.yaml")));
        assertTrue(person.status().call().isClean());
    }

    @Test
    void stopsAtAConflict() throws IOException {
        tree.commit(writing("exclusions/a.yaml", "mine"), "Exclude a");
        String theirs = origin.commit("main", "fleet/exclusions/a.yaml", "theirs");

        refused("does not fit", () -> tree.push("main"));

        assertEquals(theirs, origin.tip("main"));
        assertEquals("mine", Files.readString(root.resolve("fleet/exclusions/a.yaml")));
    }

    @Test
    void keepsUncommittedWorkThatCatchingUpWouldOverwrite() throws IOException {
        tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");
        Files.writeString(root.resolve("notes.txt"), "unsaved");
        origin.commit("main", "notes.txt", "theirs");

        refused("notes.txt", () -> tree.push("main"));

        assertEquals("unsaved", Files.readString(root.resolve("notes.txt")));
        assertFalse(Files.exists(root.resolve(".git/index.lock")));
    }

    @Test
    void doesNotPushThePersonsOtherCommits() throws IOException, GitAPIException {
        String before = origin.tip("main");
        person.commit().setMessage("Not ready").call();
        tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a");

        refused("Push it yourself", () -> tree.push("main"));

        assertEquals(before, origin.tip("main"));
    }

    @Test
    void readsAndDecidesOnTheStatusBranch() throws IOException, GitAPIException {
        setup.statusBranch = "ingot/status";
        GitStore store = start();
        Tips tips = push(store, fetch(store), "status/fleet.yaml", "1");
        origin.commit("topic", "fleet/hosts.yaml", "kind: Host", "fleet/status/fleet.yaml", "a copy");

        tree.fetch();
        assertEquals("ingot/status", tree.statusBranch().name());
        assertEquals(Map.of("status/fleet.yaml", "1"), texts(tree.statusBranch().snapshot()));

        assertTrue(tree.commitOn("ingot/status", writing("exclusions/a.yaml", "a"), "Exclude a"));
        push(store, tips, "status/fleet.yaml", "2");
        tree.push("ingot/status");

        assertEquals(
                Map.of("status/fleet.yaml", "2", "exclusions/a.yaml", "a"),
                texts(fetch(store).status()));
        assertEquals("main", tree.branch());
        assertTrue(person.status().call().isClean());
        refused("no branch 'absent'", () -> tree.commitOn("absent", writing("a", "a"), "Nothing"));
    }

    @Test
    void writesNothingThroughALink() throws IOException {
        Path elsewhere = Files.createDirectory(temp.resolve("elsewhere"));
        Files.createSymbolicLink(root.resolve("fleet/exclusions"), elsewhere);

        refused("is a link", () -> tree.commit(writing("exclusions/a.yaml", "a"), "Exclude a"));

        assertFalse(Files.exists(elsewhere.resolve("a.yaml")));
    }

    @Test
    void needsABranchToCommitOn() throws IOException, GitAPIException {
        person.checkout().setName(origin.tip("main")).call();

        refused("No branch is checked out", () -> tree.commit(writing("a", "a"), "Nothing"));
    }
}
