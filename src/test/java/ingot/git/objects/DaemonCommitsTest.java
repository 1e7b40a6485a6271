package ingot.git.objects;

import static ingot.git.harness.Calls.fetch;
import static ingot.git.harness.Calls.push;
import static ingot.git.harness.Calls.texts;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.git.GitStore;
import ingot.git.Tips;
import ingot.git.harness.Setup;
import ingot.git.harness.WithOrigin;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DaemonCommitsTest extends WithOrigin {
    private GitStore store;
    private String start;

    @BeforeEach
    void watch() throws IOException {
        start = origin.commit("main", "fleet/a.yaml", "a");
        setup.path = "fleet";
        store = start();
    }

    private String write(String text) {
        return push(store, fetch(store), "status/s", text).desired().commit();
    }

    /** Checks both a running daemon, which builds on its last answer, and one that has just started. */
    private void expect(String revision, @Nullable String lastWritten) {
        Tips running = fetch(store);
        setup.dir = temp.resolve("fresh");
        try (GitStore fresh = setup.open()) {
            for (Tips tips : List.of(running, fetch(fresh))) {
                assertEquals(revision, tips.revision());
                assertEquals(
                        lastWritten,
                        tips.lastWritten() == null ? null : tips.lastWritten().commit());
            }
        }
    }

    @Test
    void theDaemonsCommitsAreNoRevision() {
        write("1");
        Tips excluded = push(store, fetch(store), "exclusions/a.yaml", "by the daemon");

        expect(start, excluded.desired().commit());
    }

    @ParameterizedTest
    @CsvSource({
        "fleet/b.yaml, true",
        "fleet/debian.cloud-config, true",
        "fleet/exclusions/a.yaml, true",
        "fleet/racks/status/a.yaml, true",
        "fleet/status/s, false",
        "fleet/README.md, false",
        "fleet/.github/ci.yaml, false",
        "outside.yaml, false"
    })
    void onlyDesiredStateMakesARevision(String file, boolean counts) throws IOException {
        String commit = origin.commit("main", file, "text");

        assertEquals(counts ? commit : start, fetch(store).revision());
    }

    @Test
    void aRevertLeavesWhatTheDaemonLastWroteInSight() throws IOException {
        write("1");
        String second = write("2");
        origin.commit("main", "fleet/status/s", "1");

        expect(start, second);
        assertEquals("2", texts(fetch(store).lastWritten()).get("status/s"));
        assertEquals("1", texts(fetch(store).status()).get("status/s"));
    }

    @ParameterizedTest(name = "the daemon's side first: {0}")
    @ValueSource(booleans = {true, false})
    void looksThroughBothSidesOfAMerge(boolean daemonFirst) throws IOException {
        String older = write("1");
        String change = origin.make(Map.of("fleet/a.yaml", "changed", "fleet/status/s", "1"), older);
        write("2");
        String newest = write("3");
        Map<String, String> merged = Map.of("fleet/a.yaml", "changed", "fleet/status/s", "3");

        origin.move("main", daemonFirst ? origin.make(merged, newest, change) : origin.make(merged, change, newest));

        expect(change, newest);
    }

    @Test
    void aMergeThatCombinesTwoChangesIsTheRevision() throws IOException {
        String left = origin.make(Map.of("fleet/a.yaml", "a", "fleet/b.yaml", "b"), start);
        String right = origin.make(Map.of("fleet/a.yaml", "a", "fleet/c.yaml", "c"), start);
        String merge = origin.make(Map.of("fleet/a.yaml", "a", "fleet/b.yaml", "b", "fleet/c.yaml", "c"), left, right);
        origin.move("main", merge);

        expect(merge, null);
    }

    @Test
    void aRewindTakesBothBack() throws IOException {
        String kept = write("1");
        String change = origin.commit("main", "fleet/a.yaml", "changed");
        expect(change, write("2"));

        origin.move("main", kept);
        expect(start, kept);

        origin.move("main", start);
        expect(start, null);
    }

    @Test
    void anotherFleetsDaemonIsNotOurs() throws IOException {
        origin.commit("main", "fleet-2/a.yaml", "a");
        String ours = write("1");
        Setup other = new Setup(setup.url, temp.resolve("other"));
        other.path = "fleet-2";
        try (GitStore neighbour = other.open()) {
            assertNull(fetch(neighbour).lastWritten());
            push(neighbour, fetch(neighbour), "status/s", "theirs");
        }

        expect(start, ours);
    }
}
