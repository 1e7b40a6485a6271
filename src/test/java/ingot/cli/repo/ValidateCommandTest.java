package ingot.cli.repo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import ingot.fleet.source.SourceFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ValidateCommandTest {
    private static final String BAD_HOST = """
            apiVersion: ingot/v1
            kind: Host
            metadata: {name: n1}
            spec:
              bmc: {address: "ipmi://192.0.2.1", credentials: bmc}
              rak: r1
            """;

    @TempDir
    Path dir;

    private record Run(int status, String out, String err) {}

    private static Run validate(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = new CommandLine(new ValidateCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Run(status, out.toString(), err.toString());
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(dir.resolve(path).getParent());
        Files.writeString(dir.resolve(path), text);
    }

    @Test
    void theExampleRepositoryIsValid() {
        assertEquals(new Run(0, "Valid: 8 hosts, 4 profiles, 1 cluster.\n", ""), validate("example-repo"));
    }

    @Test
    void printsProblemsAsLines() throws IOException {
        write("hosts/n1.yaml", BAD_HOST);
        assertEquals(new Run(1, """
                hosts/n1.yaml:6: unknown key 'rak' in spec; did you mean 'rack'?
                Not valid: 1 problem, 1 of 1 host frozen.
                """, ""), validate(dir.toString()));
    }

    @Test
    void printsProblemsAsJson() throws IOException {
        write("n1.yaml", BAD_HOST);
        Run run = validate("--json", dir.toString());
        JsonNode expected = new ObjectMapper().readTree("""
                {"valid": false, "hosts": 1, "profiles": 0, "clusters": 0, "frozenHosts": ["n1"], "problems": [{"file": "n1.yaml",
                 "line": 6, "message": "unknown key 'rak' in spec; did you mean 'rack'?", "warning": false}]}""");
        assertEquals(expected, new ObjectMapper().readTree(run.out()));
        assertEquals(1, run.status());
    }

    @Test
    void aWarningDoesNotFail() throws IOException {
        write("n1.yaml", BAD_HOST.replace("rak", "rack"));
        write("chart.yaml", "{{ a");
        Run run = validate(dir.toString());
        assertEquals(0, run.status());
        assertTrue(run.out().endsWith("Valid: 1 host, 0 profiles, 1 warning.\n"), run.out());
    }

    @Test
    void anEmptyFolderIsAProblemAndAMissingOneIsWrongUsage() {
        Run empty = validate(dir.toString());
        assertEquals(1, empty.status());
        assertTrue(empty.out().contains("no ingot documents"), empty.out());
        Path gone = dir.resolve("gone");
        assertEquals(
                new Run(2, "", gone + " is not a directory; name the fleet's folder\n"), validate(gone.toString()));
    }

    @Test
    void noEscapeSequenceReachesTheTerminal() throws IOException {
        write("a\033[2J.yaml", BAD_HOST.replace("rak", "\"\\e[2J\""));
        for (Run run : List.of(validate(dir.toString()), validate("--json", dir.toString()))) {
            assertEquals(1, run.status());
            assertFalse(run.out().contains("\033"), run.out());
        }
    }

    @Test
    void aCheckoutHasStatusButNoDotFoldersAndFollowsNoLink() throws IOException {
        write("status/fleet.yaml", "a");
        write(".git/config", "b");
        write(".sops.yaml", "a");
        Files.createSymbolicLink(dir.resolve("link"), Path.of("status"));
        SortedMap<String, SourceFile> files = Checkout.read(dir);
        assertEquals(Set.of(".sops.yaml", "link", "status/fleet.yaml"), files.keySet());
        assertTrue(files.get("link").link());
        assertEquals("status", new String(files.get("link").bytes(), UTF_8));
        assertEquals(
                files.get(".sops.yaml").id(), files.get("status/fleet.yaml").id());
        assertEquals(Set.of("config"), Checkout.read(dir.resolve(".git")).keySet());
    }
}
