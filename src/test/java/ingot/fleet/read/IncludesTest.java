package ingot.fleet.read;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.document;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.DesiredState;
import ingot.fleet.GitSecret;
import ingot.fleet.harness.Repo;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests a fleet in sites/a, whose host n1 uses an included profile, and whose host n2 uses the site's own. */
class IncludesTest {
    private static final Set<String> BOTH = Set.of("n1", "n2");

    private final Repo outside = new Repo().with("shared/debian.yaml", profile(""));
    private final Repo site = new Repo()
            .with("fleet.yaml", fleet("include: [../../shared]"))
            .with("n1.yaml", host(1))
            .with("n2.yaml", host(2).replace("debian", "own"))
            .with("own.yaml", profile("").replace("debian", "own"));
    private final OutsideFiles around = new OutsideFiles("sites/a", path -> {
        SortedMap<String, SourceFile> found = new TreeMap<>(outside.files);
        found.entrySet()
                .removeIf(file -> !OutsideFiles.within(file.getKey(), path)
                        && !(file.getValue().link() && OutsideFiles.within(path, file.getKey())));
        return found;
    });

    private DesiredState read() {
        return FleetReader.read(site.files, around);
    }

    private void assertOnlyItsUserIsFrozen(String start, String part) {
        DesiredState state = read();
        assertOneProblem(state, start, part);
        assertHosts(state, Set.of("n2"), Set.of("n1"));
        assertEquals(Map.of(), state.brokenFiles());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../../shared",
                "../../shared/",
                "./../..//shared/debian.yaml",
                "../a/../../shared, ../../shared/debian.yaml"
            })
    void aProfileComesWithItsTemplate(String include) {
        site.with("fleet.yaml", fleet("include: [" + include + "]"));
        outside.with("shared/debian.yaml", profile("userData: ../templates/motd"))
                .with("templates/motd", "#!/bin/sh\n");

        DesiredState state = read();

        assertEquals(List.of(), state.problems());
        assertHosts(state, BOTH, Set.of());
        assertEquals("#!/bin/sh\n", state.profiles().get("debian").userData());
        assertEquals(
                "../../shared/debian.yaml",
                state.profiles().get("debian").place().file());
        assertTrue(Includes.reach(site.files, around).contains("../../templates/motd"));
    }

    @Test
    void aPathIsRelativeToTheFleetsFile() {
        site.files.remove("fleet.yaml");
        site.with("deep/fleet.yaml", fleet("include: [../../../shared]"));
        assertHosts(read(), BOTH, Set.of());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ../../missing | does not exist
            ../../shared/*.yaml | no wildcard
            ../../../shared | outside the repository
            /shared | outside the repository
            .. | contains the fleet's own folder
            ../.. | contains the fleet's own folder
            ../../link | symbolic link
            ../../link/debian.yaml | symbolic link
            ../../.git/config | dot folder
            ../../.hidden | dot folder
            ../b/status | status/
            """)
    void aBadIncludeFreezesOnlyTheHostsThatLackAProfile(String include, String why) {
        outside.with("link", new Repo.Unread(6, true)).with(".hidden/debian.yaml", profile(""));
        site.with("fleet.yaml", fleet("include:\n  - " + include));
        assertOnlyItsUserIsFrozen("fleet.yaml:7: the include", why);
    }

    @ParameterizedTest
    @ValueSource(strings = {"apiVersion: ingot/v1\nkind: Profile\nmetadata: {name: debian", "ingot: ["})
    void aBrokenFileFreezesOnlyThemToo(String text) {
        outside.with("shared/debian.yaml", text);
        assertOnlyItsUserIsFrozen("../../shared/debian.yaml:", "not valid YAML");
    }

    @Test
    void aBrokenFleetIsTheOnlyProblem() {
        site.with("fleet.yaml", fleet("include: [../../shared"));
        assertOneProblem(read(), "fleet.yaml:", "not valid YAML");
        assertHosts(read(), Set.of(), BOTH);
    }

    @Test
    void aNameThatIsDefinedTwiceFreezesItsUsers() {
        site.with("debian.yaml", profile(""));
        DesiredState state = read();
        assertHosts(state, Set.of("n2"), Set.of("n1"));
        assertTrue(state.problems().get(0).message().contains("also used at debian.yaml:4"));
        assertTrue(state.problems().get(1).message().contains("also used at ../../shared/debian.yaml:4"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Host | {bmc: {address: bmc-1, credentials: bmc}}
            Cluster | {external: {kubeconfig: prod}}
            Fleet | {include: [../more], retries: 9}
            Exclusion | {reason: Smoke}
            Answer | {action: cancel, time: now}
            Confirmation | {digest: 3f9a1c0e7b2d4a65}
            """)
    void nothingButProfilesAndSecretsIsTaken(String kind, String spec) {
        DesiredState without = read();
        outside.with("shared/x.yaml", "# Shared\n" + document(kind, "n1", spec));

        DesiredState state = read();

        assertOneProblem(state, "../../shared/x.yaml:2: this " + kind, "only Profiles and Secrets");
        assertEquals(without.hosts(), state.hosts());
        assertEquals(without.policy(), state.policy());
        assertEquals(without.documents(), state.documents());
        assertEquals(Map.of(), state.exclusions());
    }

    @Test
    void aSecretIsBroughtAndChecked() {
        outside.with("shared/bmc.yaml", "apiVersion: v1\nkind: Secret\nmetadata: {name: bmc}\nstringData: {a: b}\n");
        assertOneProblem(read(), "../../shared/bmc.yaml:1:", "plain-text Secret");
        assertEquals(
                List.of("bmc"), read().secrets().stream().map(GitSecret::name).toList());
    }

    @Test
    void theSitesOwnDocumentsMayNameOnlyWhatIsIncluded() {
        outside.with("shared/motd", "#!/bin/sh\n").with("other/motd", "#!/bin/sh\n");
        site.with("own.yaml", profile("userData: ../../shared/motd").replace("debian", "own"));
        assertHosts(read(), BOTH, Set.of());

        site.with("own.yaml", profile("userData: ../../other/motd").replace("debian", "own"));
        assertOneProblem(read(), "own.yaml:9:", "outside the fleet's folder");
    }

    @Test
    void theDigestFollowsIncludedFilesAndNoOthers() {
        String before = read().digest();
        outside.with("sites/b/n3.yaml", host(3))
                .with("shared/b/status/fleet.yaml", "apiVersion: ingot/v1\nkind: FleetStatus\n")
                .with("shared/b/exclusions/n1.yaml", document("Exclusion", "n1", "reason: Smoke"));
        site.with("../../shared/smuggled.yaml", profile("").replace("debian", "smuggled"));
        assertEquals(before, read().digest());
        assertEquals(List.of(), read().problems());

        outside.with("shared/debian.yaml", profile("maxUnavailable: 2"));
        assertNotEquals(before, read().digest());
    }

    @Test
    void aPathThatStaysInTheFolderGetsAWarning() {
        site.with("fleet.yaml", fleet("include: [../../shared, shared]"));
        assertOneProblem(read(), "fleet.yaml:6: warning:", "lead out with ../");
    }

    @Test
    void tooManyPathsAreRefused() {
        site.with("fleet.yaml", fleet("include: [" + "../x, ".repeat(Includes.MAX) + "../x]"));
        assertOneProblem(read(), "fleet.yaml:6:", "more than 100");
    }
}
