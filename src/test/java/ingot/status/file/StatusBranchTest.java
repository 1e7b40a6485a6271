package ingot.status.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Whoever may push to the status branch must not get round the watched branch's reviews. */
class StatusBranchTest {
    private static final String HOST = """
            {apiVersion: ingot/v1, kind: Host, metadata: {name: n1}, spec: {bmc: {address: "ipmi://192.0.2.1", credentials: b}}}
            """;

    private static SortedMap<String, SourceFile> branch(String path, String text) {
        return new TreeMap<>(Map.of(path, SourceFiles.of(text.getBytes(UTF_8))));
    }

    @Test
    void itDeclaresNothingAndConfirmsNothing() {
        var status =
                branch("exclusions/n1.yaml", """
                {apiVersion: ingot/v1, kind: Exclusion, metadata: {name: n1}}
                ---
                {apiVersion: ingot/v1, kind: Confirmation, metadata: {name: c}, spec: {digest: 3f9a1c0e7b2d4a65}}
                ---
                {apiVersion: ingot/v1, kind: Fleet, metadata: {name: f}, spec: {confirmAbove: 999}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: b}}
                ---
                """ + HOST.replace("1\"", "2\"").replace("n1", "n2"));

        DesiredState state = FleetReader.read(StatusFiles.sources(branch("hosts.yaml", HOST), status));

        assertEquals(Set.of("n1"), state.hosts().keySet());
        assertEquals(Set.of("n1"), state.exclusions().keySet());
        assertEquals(List.of(), List.copyOf(state.confirmations()));
        assertEquals(List.of(), state.secrets());
        assertEquals(10, state.policy().confirmAbove());
        assertEquals(
                Collections.nCopies(4, true),
                state.problems().stream()
                        .map(problem -> problem.message().contains("move this to the watched branch"))
                        .toList());
    }

    @Test
    void theWatchedBranchKeepsAnyLayout() {
        var watched = branch("exclusions/hosts.yaml", HOST);

        assertEquals(
                Set.of("n1"),
                FleetReader.read(StatusFiles.sources(watched, watched)).hosts().keySet());
    }
}
