package ingot.cli;

import static ingot.cli.harness.Run.ingot;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cli.harness.Run;
import ingot.cli.repo.Checkout;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the commands on a clone that no daemon has seen. */
class CommandsTest {
    private static final String HOSTS = host(1) + "---\n" + host(2);

    private Path dir;
    private WorkTree clone;

    private static String host(int number) {
        return """
                apiVersion: ingot/v1
                kind: Host
                metadata: {name: n%1$d}
                spec:
                  rack: r%1$d
                  bmc: {address: "ipmi://192.0.2.9:62%1$d", credentials: bmc}
                  bootMac: "52:54:00:00:00:0%1$d"
                  address: 192.0.2.10%1$d
                """.formatted(number);
    }

    private static String exclusion(String host) {
        return "---\napiVersion: ingot/v1\nkind: Exclusion\nmetadata: {name: " + host + "}\n";
    }

    @BeforeEach
    void declareTwoHosts(@TempDir Path root) {
        dir = root.resolve("fleet");
        clone = WorkTree.create(dir, root.resolve("origin.git"));
        push(Map.of("hosts.yaml", HOSTS));
    }

    @AfterEach
    void close() {
        clone.close();
    }

    private void push(Map<String, String> files) {
        clone.commit(new Changes(files, Set.of()), "Change the fleet");
        clone.push("main");
    }

    @Test
    void plansTheExampleFromAPlainFolder(@TempDir Path plain) throws IOException {
        for (var file : Checkout.read(Path.of("example-repo")).entrySet()) {
            Files.createDirectories(plain.resolve(file.getKey()).getParent());
            Files.write(plain.resolve(file.getKey()), file.getValue().bytes());
        }
        ingot("plan", plain, "--fail-on-wipe").expect(0, "may install", "There is no status here");
        Path hosts = plain.resolve("hosts/r1.yaml");
        Files.writeString(hosts, Files.readString(hosts).replaceFirst("\nspec:\n", "\nspec:\n  reinstall: 1\n"));
        ingot("plan", plain, "--markdown", "--fail-on-wipe").expect(1, "| may WIPE |", "destroy data on 1 host");
    }

    @Test
    void planAndStatusShowProblems() throws IOException {
        Files.writeString(dir.resolve("hosts.yaml"), HOSTS.replace("rack: r2", "rak: r2"));
        ingot("plan", dir).expect(1, "hosts.yaml:14:", "will hold", "The repository has problems.");
        assertFalse(ingot("plan", dir, "--json").expect(1).json().get("valid").asBoolean());
        ingot("status", dir).expect(1, "hosts.yaml:14:", "1 Pending, 1 Invalid");
        Files.delete(dir.resolve("hosts.yaml"));
        ingot("plan", dir).expect(1, "no ingot documents here");
    }

    @Test
    void statusListsAndFiltersHostsWithoutARecord() throws IOException {
        ingot("status", dir).expect(0, "no   unknown  no  -       n1    Pending  NoStatusYet", "No daemon has written");
        assertEquals(List.of("n2"), listed("--rack", "r2"));
        assertEquals(List.of("n1"), listed("--host", "n1,n9"));
        assertEquals(List.of("n1", "n2"), listed("--phase", "ready,pending"));
        assertEquals(List.of(), listed("--reason", "DiskNotEmpty"));
    }

    @Test
    void statusShowsTheHostsThatFollowTheFolder() throws IOException {
        for (String host : List.of("n2", "52:54:00:00:00:02", "192.0.2.102")) assertEquals(List.of("n2"), listed(host));
        assertEquals(List.of("n1", "n2"), listed("n2", "n1"));
    }

    /** A process of its own is the only way to another working directory. */
    private Run statusInTheClone(String argument) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Main.class.getName(), "status", argument)
                .directory(dir.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output, "");
    }

    @Test
    void statusTakesAWordThatIsNoFolderForAHost() throws Exception {
        assertFalse(statusInTheClone("n2").expect(0, " n2 ").out().contains("n1"));
        statusInTheClone("n7").expect(2, "'n7' is neither a directory nor the name, MAC or address of a host");
        Files.createDirectory(dir.resolve("n2"));
        statusInTheClone("n2").expect(1, "no ingot documents here");
    }

    private List<String> listed(String... filters) throws IOException {
        return ingot(Stream.concat(Stream.of("status", dir, "--json"), Stream.of(filters))
                        .toArray())
                .json()
                .get("hosts")
                .findValuesAsText("name");
    }

    @Test
    void textFromAFileStaysText() {
        push(Map.of("exclusions/n1.yaml", exclusion("n1") + "spec: {reason: \"a | b\\n<img> \\e[2J \\x9b\"}\n"));
        Run markdown = ingot("plan", dir, "--markdown").expect(0, "a \\| b \\<img\\>");
        for (Run run : List.of(markdown, ingot("plan", dir), ingot("plan", dir, "--json")))
            assertTrue(run.out().chars().noneMatch(c -> c != '\n' && Character.isISOControl(c)), run.out());
    }

    @ParameterizedTest
    @ValueSource(strings = {"n2", "N2", "5254.0000.0002", "192.0.2.102"})
    void excludeFindsAHostByNameMacOrAddress(String given) {
        ingot("exclude", "-C", dir, given).expect(0, "Committed \"Exclude n2\" to main, and pushed it.");
        assertTrue(clone.fetched("main").files().containsKey("exclusions/n2.yaml"));
        ingot("validate", dir).expect(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"n1 n2 N2", "--rack r1 --rack r2", "n2 --rack r1", "--all"})
    void severalHostsAreExcludedAndReadmittedInOneCommit(String choice) {
        for (String command : List.of("exclude", "readmit")) {
            // A person's exclusions end only by name.
            String hosts = command.equals("exclude") ? choice : "n1 n2";
            Run run = ingot((Object[]) (command + " -C " + dir + " " + hosts).split(" ", -1))
                    .expect(0, "ed: n1, n2\n");
            assertEquals(
                    1,
                    run.out()
                            .lines()
                            .filter(line -> line.startsWith("Committed"))
                            .count());
            assertEquals(
                    command.equals("exclude")
                            ? Set.of("hosts.yaml", "exclusions/n1.yaml", "exclusions/n2.yaml")
                            : Set.of("hosts.yaml"),
                    clone.fetched("main").files().keySet());
        }
    }

    @Test
    void aRackGivesOnlyItsOwnHostsAndOnlyThoseToWhichTheCommandApplies() {
        ingot("exclude", "-C", dir, "--rack", "r2").expect(0, "Excluded: n2\n");
        ingot("readmit", "-C", dir, "--rack", "r1").expect(1, "No host is left to readmit.");
        ingot("readmit", "-C", dir, "n2", "n1").expect(1, "n1 is not excluded.");
        ingot("exclude", "-C", dir, "--all").expect(0, "Excluded: n1\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exclude", "readmit", "retry", "forget", "trust"})
    void aMistypedNameOrRackChangesNothing(String command) {
        String before = clone.head().commit();
        ingot(command, "-C", dir, "n7", "n1", "n8").expect(1, "'n7' or 'n8'", "nothing was changed");
        ingot(command, "-C", dir, "--rack", "r1", "--rack", "r9").expect(1, "'r9'", "The racks are r1, r2.");
        ingot(command, "-C", dir).expect(2, "Either name the hosts");
        ingot(command, "-C", dir, "--all", "--rack", "r1").expect(2, "not both");
        assertEquals(before, clone.head().commit());
    }

    @Test
    void aDecisionPushesNothingElse() {
        ingot("exclude", "-C", dir, "n1", "--no-push").expect(0, "once you push");
        ingot("exclude", "-C", dir, "n2").expect(1, "but did not push it", "Push it yourself.");
        assertNull(clone.fetched("main").files().get("exclusions/n1.yaml"));
    }

    @Test
    void readmitTakesOutEveryExclusionOfTheHostAndNothingElse() throws IOException {
        push(Map.of(
                "hosts.yaml", HOSTS + exclusion("n1"),
                "exclusions/rack.yaml", exclusion("n1") + exclusion("n2"),
                "exclusions/n1.yaml", ""));
        ingot("readmit", "-C", dir, "n1").expect(0);
        assertEquals(HOSTS, Files.readString(dir.resolve("hosts.yaml")));
        assertEquals(exclusion("n2"), Files.readString(dir.resolve("exclusions/rack.yaml")));
        assertEquals(
                Set.of("hosts.yaml", "exclusions/rack.yaml"),
                clone.fetched("main").files().keySet());
    }

    @Test
    void aDecisionTakesNoOtherHostsAnswerAlong() {
        String cancel = "---\napiVersion: ingot/v1\nkind: Answer\nmetadata: {name: %s}\nspec: {action: cancel}\n";
        push(Map.of("answers/n1.yaml", cancel.formatted("n1") + cancel.formatted("n2")));
        ingot("exclude", "-C", dir, "n1").expect(1, "answers/n1.yaml contains the Answer for n2");
    }

    @Test
    void readmitLetsNoOtherHostIn() {
        push(Map.of("exclusions/n1.yaml", exclusion("n2")));
        ingot("readmit", "-C", dir, "n1").expect(1, "Edit that file.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            exclude -C DIR n7                      | 1 | No declared host
            exclude -C DIR 192.0.2.9               | 1 | fits n1, n2
            retry -C DIR n1                        | 1 | has no status yet
            retry -C DIR --all                     | 1 | No host waits
            retry -C DIR                           | 2 | Either name the hosts
            readmit -C DIR/absent n1               | 2 | is not a directory
            confirm DIR --digest abc               | 2 | 64 hex digits
            plan DIR --json --markdown             | 2 | not both
            status DIR --server http://127.0.0.1:1 | 2 | not both
            status --server 127.0.0.1:1            | 2 | takes the URL
            status --server http://127.0.0.1:99999 | 2 | takes the URL
            status DIR/absent                      | 2 | is not a directory
            status DIR n7                          | 2 | No host has
            status DIR --phase Redy                | 2 | is not a phase
            watch DIR --revision nonsense          | 2 | names no commit
            watch DIR --timeout soon               | 2 | is not a duration
            """)
    void refusesWithASentence(String line, int status, String words) {
        Run run = ingot((Object[]) line.replace("DIR", dir.toString()).split(" ", -1));
        run.expect(status, words);
        assertEquals("", run.out());
    }

    @Test
    void theReferenceNamesEveryCommandAndEveryFlagOfServe() throws IOException {
        String page = Files.readString(Path.of("docs/reference/commands.md"));
        var commands = Main.commandLine().getSubcommands();
        commands.keySet().forEach(name -> assertTrue(page.contains("`" + name), name));
        for (var option : commands.get("serve").getCommandSpec().options()) {
            assertTrue(
                    option.inherited()
                            || option.usageHelp()
                            || option.versionHelp()
                            || page.contains("`" + option.longestName()),
                    option.longestName());
        }
    }
}
