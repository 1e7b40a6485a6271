package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.document;
import static ingot.fleet.harness.Repo.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.Answer;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.SourceLocation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DecisionReaderTest {
    @Test
    void readsExclusionsAnswersAndConfirmations() {
        DesiredState state = small().with(
                        "exclusions/n1.yaml",
                        document(
                                "Exclusion",
                                "n1",
                                "formatVersion: 1\nstage: bmc\nreason: R\nevidence: |\n  a\n  b\ntime: 2026-01-01T00:00:00Z"))
                .with(
                        "exclusions/rack.yaml",
                        document("Exclusion", "n1", "") + "---\n" + document("Exclusion", "n2", ""))
                .with("answers/n2.yaml", document("Answer", "n2", "action: retry\ntime: 12:30"))
                .with("confirmations/a.yaml", document("Confirmation", "Any name", "digest: 0123e4\nnote: fine"))
                .read();
        assertEquals(List.of(), state.problems());
        assertEquals(
                Map.of(
                        "n1",
                                new Exclusion(
                                        "n1",
                                        new SourceLocation("exclusions/n1.yaml", 1),
                                        "bmc",
                                        "R",
                                        "a\nb",
                                        "2026-01-01T00:00:00Z"),
                        "n2",
                                new Exclusion(
                                        "n2", new SourceLocation("exclusions/rack.yaml", 7), null, null, null, null)),
                state.exclusions());
        assertEquals(
                Map.of("n2", new Answer("n2", new SourceLocation("answers/n2.yaml", 1), Answer.Choice.RETRY, "12:30")),
                state.answers());
        assertEquals(Set.of("0123e4"), state.confirmations());
    }

    static Stream<Arguments> brokenExclusions() {
        return Stream.of(
                arguments("exclusions/n1.yaml", ""),
                arguments("exclusions/n1.yml", "bad fan"),
                arguments("exclusions/n1.yaml", "{"),
                arguments("exclusions/n1.yaml", document("Exclusion", "N_1", "")),
                arguments("x.yaml", document("Exclusion", "n1", "why: fan")),
                arguments("x.yaml", document("Exclusion", "n1", "reason: fan: loud")),
                arguments("x.yaml", document("Exclusions", "n1", "")));
    }

    @ParameterizedTest
    @MethodSource("brokenExclusions")
    void aBrokenExclusionStillExcludes(String path, String text) {
        DesiredState state = small().with(path, text).read();
        assertEquals(Set.of("n1"), state.exclusions().keySet());
        assertEquals(
                1,
                state.problems().stream().filter(problem -> !problem.warning()).count());
        assertHosts(state, Set.of("n1", "n2"), Set.of());
    }

    @Test
    void aCopiedExclusionThatKeptItsOldNameExcludesBoth() {
        DesiredState state = small().with("exclusions/n2.yaml", document("Exclusion", "n1", ""))
                .read();
        assertEquals(Set.of("n1", "n2"), state.exclusions().keySet());
        assertOneProblem(state, "exclusions/n2.yaml:1: this file", "excludes 'n2'");
    }

    @Test
    void aNewerExclusionStillExcludes() {
        DesiredState state = small().with("x.yaml", document("Exclusion", "n1", "formatVersion: 2\nnew: {a: b}"))
                .read();
        assertEquals(Set.of("n1"), state.exclusions().keySet());
        assertOneProblem(state, "x.yaml:6: warning: ", "newer format");
    }

    @Test
    void anUndeclaredHostIsAWarning() {
        for (String text :
                List.of(document("Exclusion", "n9", ""), document("Answer", "n9", "action: cancel\ntime: a"))) {
            assertOneProblem(small().with("x.yaml", text).read(), "x.yaml:4: warning: ", "no Host 'n9'");
        }
    }

    @Test
    void inDoubtNothingIsPermitted() {
        DesiredState state = small().with("a.yaml", document("Answer", "n1", "action: retry\ntime: a"))
                .with("b.yaml", document("Answer", "n1", "action: cancel\ntime: b"))
                .with("c.yaml", document("Answer", "n2", "action: retry"))
                .with("d.yaml", document("Confirmation", "d", "digest: a\nonly: n1"))
                .read();
        assertEquals(
                Map.of("n1", new Answer("n1", new SourceLocation("b.yaml", 1), Answer.Choice.CANCEL, "b")),
                state.answers());
        assertEquals(Set.of(), state.confirmations());
        assertEquals(4, state.problems().size());
    }
}
