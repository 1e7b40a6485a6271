package ingot.git.trust;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.GitStore;
import ingot.git.Signing;
import ingot.git.VerifiedTips;
import ingot.git.VerifiedTips.Memory;
import ingot.git.harness.Author;
import ingot.git.harness.Calls;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests which commits count for the site in a/, which shares a repository with the site in b/. */
class SharedFilesTest extends WithOrigin {
    private static final String PROFILE = "shared/os.yaml";

    private Author person;
    private Author stranger;
    private Author neighbour;
    private GitStore store;
    private @Nullable Memory memory;
    private String first;

    @BeforeEach
    void begin() throws IOException {
        person = new Author(origin.dir, "person", Author.keyOf("person"));
        stranger = new Author(origin.dir, "stranger", null);
        neighbour = new Author(origin.dir, "ingot", Author.keyOf("b"));
        Path signers = Files.writeString(
                temp.resolve("signers"),
                String.join(
                        "\n",
                        "person " + person.key().publicKey(),
                        neighbour.key().allowedSigner(),
                        "site-c " + Author.keyOf("c").publicKey()));
        setup.path = "a";
        store = GitStore.open(setup.settings(), new Signing(List.of(signers), Author.keyOf("a")));
        first = person.commit(
                List.of(), "Begin", "a/fleet.yaml", including("../shared"), PROFILE, naming("../motd"), "motd", "0");
        assertTaken(first, first);
    }

    @AfterEach
    void close() {
        store.close();
    }

    private static String including(String paths) {
        return "{apiVersion: ingot/v1, kind: Fleet, metadata: {name: a}, spec: {include: [%s]}}".formatted(paths);
    }

    private static String naming(String template) {
        return "{apiVersion: ingot/v1, kind: Profile, metadata: {name: os}, spec: {userData: %s}}".formatted(template);
    }

    private VerifiedTips push(String tip) throws IOException {
        origin.move("main", tip);
        VerifiedTips verified = store.remote().verify(Calls.fetch(store), memory, Memory.NONE);
        memory = verified.watched().memory();
        return verified;
    }

    private void assertTaken(String tip, String revision) throws IOException {
        VerifiedTips verified = push(tip);
        assertEquals(List.of(), verified.refusals());
        assertEquals(tip, verified.watched().trusted().commit());
        assertEquals(
                List.of(revision, revision),
                List.of(verified.revision(), store.remote().cached().revision()));
    }

    private String assertRefused(String tip, String commit) throws IOException {
        List<VerifiedTips.Refusal> refusals = push(tip).refusals();
        assertEquals(
                List.of(commit),
                refusals.stream().map(VerifiedTips.Refusal::commit).toList());
        return refusals.get(0).message();
    }

    @Test
    void anotherSitesCommitsAreNoRevisionAndNeedNoSignature() throws IOException {
        String status = neighbour.on(first, "b/status/fleet.yaml", "x", "b/exclusions/n.yaml", "x");
        String tip = stranger.on(status, "b/host.yaml", "x", "shared/README.md", "x");
        assertTaken(tip, first);
        assertEquals(first, memory.commit());

        String shared = person.on(tip, "motd", "1");
        assertTaken(neighbour.on(shared, "b/status/fleet.yaml", "y"), shared);
    }

    @Test
    void whatIsIncludedNeedsASignature() throws IOException {
        for (String unsigned : List.of(
                stranger.on(first, PROFILE, "x"),
                stranger.on(first, PROFILE, null),
                stranger.on(first, "shared/more.yaml", "x"),
                stranger.on(first, "motd", "1"))) assertRefused(person.on(unsigned, "a/host.yaml", "x"), unsigned);
    }

    @Test
    void anotherSitesDaemonIsNoSignerThoughItsKeyIsListed() throws IOException {
        String unsigned = stranger.on(first, "motd", "1");
        for (Author daemon : List.of(
                neighbour,
                new Author(origin.dir, "someone", neighbour.key()),
                new Author(origin.dir, "ingot", Author.keyOf("c")))) {
            assertRefused(daemon.says(unsigned, "Ingot-Accept: " + unsigned), unsigned);
            String own = daemon.on(first, "a/host.yaml", "x");
            assertTrue(assertRefused(own, own).contains("made by a daemon"));
        }
    }

    @Test
    void toIncludeAFileLaundersNoEarlierChangeToIt() throws IOException {
        String unsigned = stranger.on(person.on(first, "more/os.yaml", "0", "good/os.yaml", "0"), "more/os.yaml", "1");
        String good = person.on(unsigned, "a/fleet.yaml", including("../shared, ../good"));
        assertTaken(good, good);

        String template = person.on(good, PROFILE, naming("../more/os.yaml"));
        assertRefused(template, template);
        String wider = person.on(good, "a/fleet.yaml", including("../shared, ../more"));
        assertTrue(assertRefused(wider, wider).contains(unsigned + ", which is not signed"));
        assertTaken(person.says(wider, "Ingot-Accept: " + wider), wider);
    }

    @Test
    void aPullThatMergesLaundersNoChangeToAnIncludedFile() throws IOException {
        String base = person.on(first, "more/os.yaml", "0");
        String local = person.on(base, "a/fleet.yaml", including("../shared, ../more"));
        String unsigned = stranger.on(base, "more/os.yaml", "1");
        assertTaken(unsigned, first);

        String pull = person.commit(List.of(local, unsigned), "Merge branch 'main' of forge", "more/os.yaml", "1");
        assertRefused(pull, pull);
    }

    @Test
    void aRewindIsRefusedOnlyIfItTakesAwayAChangeOfThisSites() throws IOException {
        String shared = person.on(first, "motd", "1");
        assertTaken(person.on(shared, "b/host.yaml", "x"), shared);
        assertTaken(shared, shared);
        assertTrue(assertRefused(first, first).contains("rewound"));

        String restart = person.says(
                first, "Ingot-Trust: " + first, "Ingot-Replaces: " + "b".repeat(40), "Ingot-Replaces: " + shared);
        assertTaken(restart, first);
    }
}
