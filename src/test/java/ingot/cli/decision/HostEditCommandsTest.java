package ingot.cli.decision;

import static ingot.cli.harness.Run.ingot;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.cli.harness.Run;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.file.DecisionFiles;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.MachineId;
import ingot.status.host.Milestone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests {@code reboot}, {@code reinstall} and {@code rescue}, in a clone whose status the test writes. */
class HostEditCommandsTest {
    private static final String HEAD = "apiVersion: ingot/v1\nkind: Host\nmetadata: {name: n1} # 🙂\nspec:\n";
    private static final String BMC = "bmc: {address: \"ipmi://n1.test\", credentials: bmc}";
    private static final String BLOCK = HEAD + "  " + BMC + "\n  rack: r1\n  profile: debian # Stable.\n";
    private static final String FLOW = HEAD + "  {" + BMC + ", profile: debian";
    private static final String PROFILE = """
            apiVersion: ingot/v1
            kind: Profile
            metadata: {name: debian}
            spec:
              image: {url: "https://example.com/d.raw", checksum: "sha256:%s"}
            """.formatted("ab".repeat(32));
    private static final String KEYS = "  sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A".repeat(43) + "]\n";
    private static final String WAS_ACTIVE = " # before the rescue: active";
    private static final String WAS_ADOPTED = " # before the rescue: adopted";

    private final Map<String, String> unpushed = new HashMap<>();
    private Path dir;
    private WorkTree clone;

    @BeforeEach
    void declareProfiles(@TempDir Path root) {
        dir = root.resolve("fleet");
        clone = WorkTree.create(dir, root.resolve("origin.git"));
        unpushed.put("profiles.yaml", PROFILE + KEYS + "---\n" + PROFILE.replace("debian", "keyless"));
    }

    @AfterEach
    void close() {
        clone.close();
    }

    private void declare(String hosts) {
        unpushed.put("hosts.yaml", hosts);
        clone.commit(new Changes(Map.copyOf(unpushed), Set.of()), "Change the fleet");
        clone.push("main");
        unpushed.clear();
    }

    private void fleet(String spec) {
        unpushed.put("fleet.yaml", "apiVersion: ingot/v1\nkind: Fleet\nmetadata: {name: fleet}\nspec: " + spec + "\n");
    }

    /** Gives the host the record of a running install, with that number spent for both reboots and reinstalls. */
    private void installed(String name, int spent) {
        HostDraft draft = HostRecord.NEW.edit();
        draft.phase = Phase.READY;
        draft.reason = null;
        draft.power = Power.ON;
        draft.progress = Milestone.BOOTED;
        draft.machine = new MachineId("ipmi://" + name + ".test:623", null, null, null);
        draft.install = new Install(name, name, spent, null, "DISK-" + name, null, null, null, false, null);
        draft.reinstall = spent;
        draft.reboot = spent;
        var file = new HostFile(name, new RecordVersion(1, 1), draft.build());
        unpushed.put(file.path(), file.render(RecordSignature.of(text -> "0".repeat(64))));
    }

    /** Runs the command, and compares the hosts' file that the remote has afterwards. */
    private Run run(String command, String after) {
        Run run = ingot(Stream.concat(Stream.of(command.split(" ")), Stream.of("-C", dir))
                .toArray());
        assertEquals(
                after,
                new String(clone.fetched("main").files().get("hosts.yaml").bytes(), UTF_8),
                run::toString);
        return run;
    }

    private static String other(int number, String document) {
        return "---\n" + document.replace("n1", "n" + number);
    }

    static Stream<Arguments> layouts() {
        String added = BLOCK + "  reboot: 1\n";
        String json = "{\"apiVersion\": \"ingot/v1\", \"kind\": \"Host\", \"metadata\": {\"name\": \"n1\"},\n"
                + " \"spec\": {\"bmc\": {\"address\": \"ipmi://n1.test\", \"credentials\": \"bmc\"}, \"reboot\": %d}}";
        return Stream.of(
                arguments(BLOCK + "  # Last.\n", added + "  # Last.\n"),
                arguments(BLOCK.strip(), added.strip()),
                arguments("\uFEFF" + BLOCK.replace("\n", "\r\n"), "\uFEFF" + added.replace("\n", "\r\n")),
                arguments(BLOCK + "  'reboot':   \"0\"  # Why.\n", BLOCK + "  'reboot':   1  # Why.\n"),
                arguments(BLOCK + "  reboot: ~\n", added),
                arguments(BLOCK + "  <<: {reboot: 0}\n", added + "  <<: {reboot: 0}\n"),
                arguments(HEAD + "  " + BMC + "\n", HEAD + "  reboot: 1\n  " + BMC + "\n"),
                arguments(FLOW + "}\n", FLOW + ", reboot: 1}\n"),
                arguments(json.formatted(0), json.formatted(1)),
                arguments(
                        other(2, BLOCK) + "---\n" + BLOCK + "...\n# End.\n",
                        other(2, BLOCK) + "---\n" + added + "...\n# End.\n"));
    }

    @ParameterizedTest
    @MethodSource("layouts")
    void aRaiseChangesNothingElseAndIsMadeOnlyOnce(String before, String after) {
        installed("n1", 0);
        declare(before);
        run("reboot n1", after).expect(0, "\"Reboot n1\"", "n1: reboot is now 1.");
        run("reboot n1", after).expect(0, "reboot: 1 is already pending");
    }

    @ParameterizedTest
    @CsvSource({"reboot", "reinstall"})
    void theNumberPassesOneThatWasSpentAndReverted(String field) {
        installed("n1", 4);
        declare(BLOCK + "  " + field + ": 2\n");
        run(field + " n1", BLOCK + "  " + field + ": 5\n").expect(0);
    }

    @Test
    void theFleetsNumberCountsAsTheHostsOwn() {
        fleet("{hostDefaults: {reboot: 3}}");
        installed("n1", 3);
        installed("n2", 2);
        String others = other(2, BLOCK) + other(3, BLOCK);
        declare(BLOCK + others);
        run("reboot --all", BLOCK + "  reboot: 4\n" + others + "  reboot: 4\n")
                .expect(0, "\"Reboot n1, n3\"", "n2: left as it is", "no status yet", "before this commit: n3\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        reboot       | profile: debian, state: paused  | state: paused
        reboot       | profile: debian, state: retired | state: retired
        reboot       | profile: debian, power: off     | power: off
        reboot       | profile: debain                 | is not valid
        reboot       | reinstall: &n 0, reboot: *n     | an anchor or an alias
        reinstall    | power: on                       | no profile
        reinstall    | profile: debian, state: adopted | state: adopted
        reinstall    | profile: debian, state: paused  | state: paused
        reinstall    | profile: debian, state: retired | state: retired
        reinstall    | profile: debian, state: rescue  | in rescue
        reinstall    | profile: debian, power: off     | power: off
        rescue       | power: on                       | no profile
        rescue       | profile: keyless                | no sshKeys
        rescue       | profile: debian, state: paused  | state: paused
        rescue       | profile: debian, state: retired | state: retired
        rescue --end | profile: debian, state: adopted | not in rescue
        rescue --end | profile: debian, state: rescue  | whether the host was adopted or active
        """)
    void aNamedHostThatIsRefusedStopsTheOthersToo(String command, String spec, String cause) {
        String hosts = HEAD + "  {" + BMC + ", " + spec + "}\n" + other(2, BLOCK);
        declare(hosts);
        run(command + " n1 n2", hosts).expect(1, "n1: refused", cause, "Nothing was changed.");
    }

    @ParameterizedTest
    @CsvSource({"reboot", "reinstall", "rescue"})
    void anExcludedHostIsRefused(String command) {
        unpushed.put(
                DecisionFiles.exclusionPath("n1"),
                DecisionFiles.exclusion("n1", null, Reason.EXCLUDED_BY_HAND, "Fan", Instant.EPOCH));
        declare(BLOCK);
        run(command + " n1", BLOCK).expect(1, "ingot readmit n1");
        run(command + " --all", BLOCK).expect(1, "n1: skipped", "applies to none");
    }

    @Test
    void aDocumentThatCannotBeReadIsNotPassedOverInSilence() {
        String broken = other(2, BLOCK).replace("kind: Host", "kind: host");
        declare(BLOCK + broken);
        run("reboot --all", BLOCK + "  reboot: 1\n" + broken).expect(0, "may be left out", "hosts.yaml:9");
    }

    @Test
    void aRackIsReinstalledInOneCommitThatShowsTheDisks() {
        for (int i = 1; i <= 3; i++) installed("n" + i, 0);
        String adopted = other(2, BLOCK) + "  state: adopted\n";
        declare(BLOCK + adopted + other(3, BLOCK));
        String raised = BLOCK + "  reinstall: 1\n";
        run("reinstall --rack r1", raised + adopted + other(3, raised))
                .expect(0, "\"Reinstall n1, n3\"", "n2: skipped", "WIPE", "DISK-n1", "DISK-n3");
    }

    @Test
    void allAloneWipesNothingThatNoConfirmationGuards() {
        installed("n1", 0);
        installed("n2", 0);
        String hosts = BLOCK + other(2, BLOCK);
        declare(hosts);
        run("reinstall --all", hosts).expect(1, "DISK-n1", "without a confirmation: n1, n2\n");

        fleet("{confirmAbove: 1}");
        declare(hosts);
        String raised = BLOCK + "  reinstall: 1\n";
        run("reinstall --all", raised + other(2, raised)).expect(0, "WIPE (held)", "wait for a confirmation");
    }

    static Stream<Arguments> rescues() {
        String rescued = BLOCK + "  state: rescue" + WAS_ACTIVE + "\n";
        return Stream.of(
                arguments(BLOCK + "  # Last.\n", rescued + "  # Last.\n"),
                arguments(BLOCK.strip(), rescued.strip()),
                arguments(BLOCK.replace("\n", "\r\n"), rescued.replace("\n", "\r\n")),
                arguments(FLOW + "} # Old.\n", FLOW + ", state: rescue} # Old." + WAS_ACTIVE + "\n"),
                arguments(FLOW + ",\n   }\n", FLOW + ", state: rescue," + WAS_ACTIVE + "\n   }\n"),
                arguments(BLOCK + "  state: adopted\n", BLOCK + "  state: rescue" + WAS_ADOPTED + "\n"),
                arguments(
                        BLOCK + "  state: adopted # From MAAS.\n",
                        BLOCK + "  state: rescue # From MAAS." + WAS_ADOPTED + "\n"),
                arguments(FLOW + ", state: adopted}\n", FLOW + ", state: rescue}" + WAS_ADOPTED + "\n"));
    }

    @ParameterizedTest
    @MethodSource("rescues")
    void endingARescueRestoresTheDocument(String before, String during) {
        declare(before);
        run("rescue n1", during).expect(0, "\"Rescue n1\"");
        run("rescue n1", during).expect(0, "already has state: rescue");
        run("rescue --end --all", before).expect(0, "\"End the rescue of n1\"");
    }

    @Test
    void aHostThatAMergeAdoptsComesBackAdoptedAfterARebootInRescue() {
        String merge = "  <<: {state: adopted}\n";
        String rescued = BLOCK + "  state: rescue" + WAS_ADOPTED + "\n";
        declare(BLOCK + merge);
        run("rescue n1", rescued + merge).expect(0);
        run("reboot n1", rescued + "  reboot: 1\n" + merge).expect(0);
        run("rescue --end n1", BLOCK + "  state: adopted\n  reboot: 1\n" + merge)
                .expect(0, "state is now adopted");
    }

    @Test
    void aCommentFromAnEarlierRescueIsReplaced() {
        declare(BLOCK + "  state: adopted" + WAS_ACTIVE + "\n");
        run("rescue n1", BLOCK + "  state: rescue" + WAS_ADOPTED + "\n").expect(0);
    }

    @Test
    void aPersonsCommentOutlivesTheStateBesideIt() {
        declare(BLOCK + "  state: rescue" + WAS_ACTIVE + " # Bad disk.\n");
        run("rescue --end n1", BLOCK + "  # Bad disk.\n").expect(0);
    }

    @Test
    void anEditThatReadsBackOtherwiseIsNotCommitted() {
        String hiding = BLOCK + "  <<: {state: retired}\n  state: rescue" + WAS_ACTIVE + "\n";
        declare(hiding);
        run("rescue --end n1", hiding).expect(1, "n1 would have state: retired, not active");

        String highest = BLOCK + "  reboot: " + Integer.MAX_VALUE + "\n";
        declare(highest);
        run("reboot n1", highest).expect(1, "would make n1 invalid", "whole number");
    }

    @Test
    void anUncommittedEditIsNeitherPushedNorLost() throws IOException {
        declare(BLOCK);
        Path file = Files.writeString(dir.resolve("hosts.yaml"), BLOCK + "  takeover: true\n");
        Run run = run("reboot n1", BLOCK).expect(1, "hosts.yaml");
        assertFalse(run.out().contains("is now"), run::toString);
        assertTrue(Files.readString(file).endsWith("takeover: true\n"));
    }
}
