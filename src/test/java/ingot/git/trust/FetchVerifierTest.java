package ingot.git.trust;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.git.GitStore;
import ingot.git.Signing;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.git.VerifiedTips.Memory;
import ingot.git.harness.Author;
import ingot.git.harness.Calls;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests which changes a signed commit makes trusted. */
class FetchVerifierTest extends WithOrigin {
    private static final DaemonSigningKey DAEMON = Author.keyOf("daemon");
    private static final String HOST = "host.yaml";

    private Author person;
    private Author stranger;
    private Path signers;
    private GitStore store;
    private @Nullable Memory memory;
    private Tips tips;
    private String first;

    @BeforeEach
    void begin() throws IOException {
        person = new Author(origin.dir, "person", Author.keyOf("person"));
        stranger = new Author(origin.dir, "stranger", null);
        // The daemon's key is listed, as it is where the same file serves git verify-commit.
        signers = Files.writeString(
                temp.resolve("signers"), "person " + person.key().publicKey() + "\n" + DAEMON.allowedSigner());
        open();
        first = person.commit(List.of(), "Begin", HOST, "0", "exclusions/a.yaml", "a");
    }

    private void open() {
        if (store != null) store.close();
        store = GitStore.open(setup.settings(), new Signing(List.of(signers), DAEMON));
    }

    @AfterEach
    void close() {
        store.close();
    }

    private VerifiedTips push(String tip) throws IOException {
        origin.move("main", tip);
        tips = Calls.fetch(store);
        VerifiedTips verified = store.remote().verify(tips, memory, Memory.NONE);
        memory = verified.watched().memory();
        return verified;
    }

    private String daemonCommits(String file, String text) {
        tips = Calls.push(store, tips, file, text);
        return tips.desired().commit();
    }

    private void assertTaken(String tip) throws IOException {
        assertStopsAt(tip, tip);
    }

    private void assertStopsAt(String tip, @Nullable String trusted, String... refused) throws IOException {
        VerifiedTips verified = push(tip);
        assertEquals(
                List.of(refused),
                verified.refusals().stream().map(VerifiedTips.Refusal::commit).toList(),
                verified.refusals()::toString);
        Snapshot taken = verified.watched().trusted();
        assertEquals(trusted, taken == null ? null : taken.commit());
    }

    @Test
    void aSignatureDoesNotCoverEarlierCommits() throws IOException {
        assertTaken(first);
        String unsigned = stranger.on(first, HOST, "1");
        assertStopsAt(unsigned, first, unsigned);
        String status = daemonCommits("status/fleet.yaml", "x");
        assertStopsAt(status, first, unsigned);
        String signed = person.on(person.on(status, "other.yaml", "x"), HOST, "1, edited");
        assertStopsAt(signed, first, unsigned);
        String asked = stranger.says(signed, "Ingot-Accept: " + unsigned);
        String byDaemon = new Author(origin.dir, "someone", DAEMON).says(asked, "Ingot-Accept: " + unsigned);
        String shortId = person.says(byDaemon, "Ingot-Accept: " + unsigned.substring(0, 12));
        assertStopsAt(shortId, first, unsigned);

        assertTaken(person.says(shortId, "Ingot-Accept: " + unsigned));
    }

    @Test
    void onlyASignedCommitUndoesAChangeAndOnlyInTheFilesThatItPutsBack() throws IOException {
        assertTaken(first);
        String both = stranger.on(first, HOST, "1", "exclusions/a.yaml", null);
        String half = person.on(both, HOST, "0");
        assertStopsAt(half, first, both);
        String back = stranger.on(half, "exclusions/a.yaml", "a");
        assertStopsAt(back, first, back, both);
        assertTaken(person.on(person.on(back, "exclusions/a.yaml", "b"), "exclusions/a.yaml", "a"));
    }

    @Test
    void aRevertCountsThoughTheFileWasEditedMeanwhile() throws IOException {
        assertTaken(first);
        String unsigned = stranger.on(first, HOST, "0 1");
        String edited = person.on(unsigned, HOST, "0 1 2");
        assertTaken(person.commit(List.of(edited), "Revert\n\nThis reverts commit " + unsigned + ".", HOST, "0 2"));
    }

    @Test
    void revertsInTheWrongOrderDoNotBringAChangeBack() throws IOException {
        assertTaken(first);
        String change = stranger.on(first, HOST, "1", "other.yaml", "x");
        String back = stranger.on(change, HOST, "0");
        String revert = "Revert\n\nThis reverts commit %s.";
        String older = person.commit(List.of(back), revert.formatted(change), "other.yaml", null);
        String newer = person.commit(List.of(older), revert.formatted(back), HOST, "1");
        assertStopsAt(newer, first, change);
        assertTaken(person.commit(List.of(newer), revert.formatted(change), HOST, "0"));
    }

    @Test
    void trustCoversWhatWasReviewedAndNotWhatARebaseSlipsBeneath() throws IOException {
        assertTaken(first);
        String reviewed = stranger.on(stranger.on(first, HOST, "1"), HOST, "2");
        String later = stranger.on(reviewed, HOST, "3");
        assertStopsAt(person.says(later, "Ingot-Trust: " + reviewed), first, later);
    }

    @Test
    void whatIsNoDesiredStateNeedsNoSignatureAndMovesNothing() throws IOException {
        assertTaken(first);
        assertTaken(stranger.on(first, "README.md", "x", ".github/ci.yaml", "x", "status/hosts/a.yaml", "x"));
        assertEquals(first, memory.commit());
    }

    @Test
    void aSignedMergeCoversABranchButAPullDoesNot() throws IOException {
        assertTaken(first);
        String branch = stranger.on(first, HOST, "1");
        String merge = person.commit(List.of(first, branch), "Merge branch 'feature'", HOST, "1");
        assertTaken(merge);

        String local = person.on(merge, "other.yaml", "x");
        String unseen = stranger.on(merge, HOST, "2");
        assertStopsAt(person.commit(List.of(local, unseen), "Merge branch 'main' of forge", HOST, "2"), merge, unseen);

        assertStopsAt(unseen, merge, unseen);
        String reworded = person.commit(List.of(local, unseen), "Catch up", HOST, "2");
        assertStopsAt(reworded, merge, unseen);
        assertStopsAt(person.on(reworded, "other.yaml", "y"), merge, unseen);
    }

    @Test
    void anUnsignedMergeBringsBackNoOldStateAndTakesNoSignedProposal() throws IOException {
        String second = person.on(first, HOST, "1");
        assertTaken(second);
        String rollback = stranger.commit(List.of(first, second), "Merge");
        assertStopsAt(rollback, second, rollback);
        String proposal = stranger.commit(List.of(person.on(second, HOST, "2"), second), "Merge");
        assertStopsAt(proposal, second, proposal);

        String prose = stranger.on(first, "README.md", "x");
        assertTaken(stranger.commit(List.of(second, prose), "Merge", "README.md", "x"));
    }

    @Test
    void nobodyPassesForTheDaemonByName() throws IOException {
        assertTaken(first);
        String own = daemonCommits("status/fleet.yaml", "x");
        String forged = new Author(origin.dir, "ingot", Author.keyOf("stranger"))
                .commit(List.of(own), "Update\n\nIngot-Path: .", "exclusions/a.yaml", null);
        assertStopsAt(forged, own, forged);
        assertEquals(own, tips.lastWritten().commit());
    }

    @Test
    void aSignatureThatIsMovedAboveTheParentsIsNone() throws IOException {
        String raw = new String(origin.parse(person.on(first, HOST, "1")).getRawBuffer(), ISO_8859_1);
        String header = raw.substring(raw.indexOf("\ngpgsig "), raw.indexOf("\n\n"));
        String moved = raw.replace(header, "").replace("\nparent ", header + "\nparent ");
        assertTrue(person.key().signed(raw.getBytes(ISO_8859_1)));
        assertNull(CommitSignature.of(moved.getBytes(ISO_8859_1)));
    }

    @Test
    void aRewindIsRefusedAcrossARestartUntilASignedCommitNamesWhatItReplaces() throws IOException {
        String second = person.on(first, HOST, "1");
        assertTaken(second);
        assertStopsAt(first, second, first);
        String rewritten = person.on(first, HOST, "2");
        open();
        assertStopsAt(rewritten, second, rewritten);
        for (String vain : List.of(
                person.says(rewritten, "Ingot-Trust: " + rewritten),
                person.says(rewritten, "Ingot-Trust: " + rewritten, "Ingot-Replaces: " + first),
                stranger.says(rewritten, "Ingot-Trust: " + rewritten, "Ingot-Replaces: " + second)))
            assertStopsAt(vain, second, vain);
        String slipped = stranger.on(rewritten, HOST, "3");
        assertStopsAt(person.says(slipped, "Ingot-Trust: " + rewritten, "Ingot-Replaces: " + second), second, slipped);

        String restart = person.says(first, "Ingot-Trust: " + first, "Ingot-Replaces: " + second);
        assertTaken(restart);
        assertStopsAt(second, restart, second);
        String third = person.on(restart, HOST, "4");
        assertTaken(third);
        assertStopsAt(restart, third, restart);
    }

    @Test
    void atTheFirstLookTheOldestSignedCommitCoversThePast() throws IOException {
        String signed = person.on(stranger.commit(List.of(), "Begin", HOST, "0"), HOST, "1");
        String unsigned = stranger.on(signed, HOST, "2");
        assertStopsAt(person.on(unsigned, "other.yaml", "x"), signed, unsigned);
    }

    @Test
    void aFleetThatRanWithoutSignaturesIsNotTakenBackToItsLastSignedCommit() throws IOException {
        String unsigned = stranger.on(first, HOST, "1", "status/fleet.yaml", "x");
        assertStopsAt(unsigned, null, unsigned);
        String signed = person.on(unsigned, "other.yaml", "x");
        assertStopsAt(signed, null, unsigned);
        assertTaken(person.says(signed, "Ingot-Trust: " + signed));
    }

    @Test
    void theSignersAreReadAtEachFetchAndABadLineStopsAll() throws IOException {
        assertTaken(first);
        var newcomer = new Author(origin.dir, "newcomer", Author.keyOf("newcomer"));
        String second = newcomer.on(first, HOST, "1");
        assertStopsAt(second, first, second);

        String line = "newcomer " + newcomer.key().publicKey() + "\n";
        Files.writeString(signers, line + "nonsense\n");
        List<VerifiedTips.Refusal> refusals = push(second).refusals();
        assertEquals(
                Arrays.asList(null, second),
                refusals.stream().map(VerifiedTips.Refusal::commit).toList());
        assertTrue(refusals.get(0).message().startsWith(signers + ":2: "), refusals::toString);

        Files.writeString(signers, line);
        assertTaken(second);
    }
}
