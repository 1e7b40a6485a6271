package ingot.fleet.read;

import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.document;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static ingot.fleet.harness.Repo.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.DesiredState;
import ingot.fleet.Policy;
import ingot.fleet.harness.Repo;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import ingot.fleet.syntax.Formats;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tests which hosts are frozen by duplicate values, and by files that can't be read. */
class FreezingTest {
    private static final Set<String> BOTH = Set.of("n1", "n2");

    static Stream<Arguments> duplicates() {
        String redfish = host(1).replace("ipmi://bmc-1", "redfish://bmc-1/redfish/v1/Systems/1");
        String sameMac = host(3).replace("52:54:00:00:00:03", "52-54-00-00-00-01");
        return Stream.of(
                arguments("MAC", host(1), sameMac),
                arguments("address", host(1, "address: 192.0.2.1"), host(3, "address: 192.0.2.1")),
                arguments("BMC", host(1), host(3).replace("bmc-3", "BMC-1:623")),
                arguments("BMC by another protocol", redfish, host(3).replace("bmc-3", "bmc-1")),
                arguments("BMC and its only system", redfish, host(3).replace("ipmi://bmc-3", "redfish://bmc-1")),
                arguments(
                        "address of a host and of a BMC",
                        host(1, "address: 192.0.2.77"),
                        host(3).replace("bmc-3", "192.0.2.77")),
                arguments("MAC of an invalid host", host(1), sameMac + "  power: up"),
                arguments("MAC of an unparsable host", host(1), sameMac + "  a: b: c"),
                arguments(
                        "BMC of an unparsable host", host(1), host(3, "a: b: c").replace("bmc-3", "bmc-1")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("duplicates")
    void bothPartiesOfADuplicateFreeze(String what, String first, String second) {
        DesiredState state =
                small().with("n1.yaml", first).with("n3.yaml", second).read();
        assertHosts(state, Set.of("n2"), Set.of("n1", "n3"));
        assertTrue(state.invalidHosts().get("n1").message().contains("is also used at n3.yaml:"), what);
    }

    @Test
    void systemsAndPortsOfOneBmcAreNoDuplicates() {
        Repo repo = small();
        List<String> addresses =
                List.of("redfish://a/Systems/1", "redfish://a/Systems/2", "ipmi://a:9001", "redfish://a:9001");
        for (int n = 1; n <= 4; n++)
            repo.with("n" + n + ".yaml", host(n).replace("ipmi://bmc-" + n, addresses.get(n - 1)));
        assertEquals(List.of(), repo.read().problems());
    }

    @Test
    void aPathAboveAFleetFreezesItsHostsAndSaysWhy() {
        DesiredState state = small().with("site/fleet.yaml", fleet(""))
                .with("site/status/fleet.yaml", "apiVersion: ingot/v1\nkind: FleetStatus\n")
                .with("site/status/hosts/n1.yaml", "apiVersion: ingot/v1\nkind: HostStatus\n")
                .read();
        assertHosts(state, Set.of(), BOTH);
        Repo.assertOneProblem(state, "site/status/fleet.yaml:1:", "use that folder as --path");
    }

    @Test
    void aFleetInSomeOtherFolderCalledStatusIsRead() {
        DesiredState state =
                small().with("site/status/fleet.yaml", fleet("retries: 7")).read();
        assertHosts(state, BOTH, Set.of());
        assertEquals(7, state.policy().retries());
    }

    @Test
    void duplicateNames() {
        assertHosts(small().with("x.yaml", host(3).replace("n3", "n1")).read(), Set.of("n2"), Set.of("n1"));
        assertHosts(
                small().with("x.yaml", host(3, "a: b: c").replace("n3", "n1")).read(), Set.of("n2"), Set.of("n1"));
        assertHosts(small().with("x.yaml", profile("")).read(), Set.of(), BOTH);
        assertHosts(
                small().with("a.yaml", fleet(""))
                        .with("b.yaml", document("Fleet", "b", ""))
                        .read(),
                Set.of(),
                BOTH);
    }

    @Test
    void aSyntaxErrorSparesTheOtherDocumentsOfItsFile() {
        DesiredState state = small().with(
                        "x.yaml", String.join("---\n", host(3), host(4, "rack: 'open\n# kind: Fleet"), host(5)))
                .read();
        assertOneProblem(state, "x.yaml:22: ", "not valid YAML");
        assertHosts(state, Set.of("n1", "n2", "n3", "n5"), Set.of("n4"));
        assertEquals(Map.of("x.yaml", state.problems().get(0)), state.brokenFiles());
    }

    @Test
    void aMissingSeparatorFreezesEverythingItJoined() {
        assertHosts(small().with("x.yaml", host(3) + host(4)).read(), BOTH, Set.of("n3", "n4"));
        assertHosts(small().with("x.yaml", host(3) + fleet("")).read(), Set.of(), Set.of("n1", "n2", "n3"));
        assertHosts(
                small().with("x.yaml", "apiVersion: a.io/v1\nkind: A\n" + host(3))
                        .read(),
                BOTH,
                Set.of("n3"));
    }

    @Test
    void aNameThatIsNoSafePathBreaksItsFile() {
        for (String name : List.of("../n3", "Node_3", "a".repeat(64), "a.".repeat(125) + "a")) {
            DesiredState state =
                    small().with("x.yaml", host(3).replace("n3", name)).read();
            assertOneProblem(state, "x.yaml:4: ", "DNS name");
            assertHosts(state, BOTH, Set.of());
            assertEquals(Set.of("x.yaml"), state.brokenFiles().keySet());
        }
    }

    @Test
    void aNearMissOfAHostIsAWarningAndNoRemoval() {
        for (String text : List.of(
                host(3).replace("ingot/v1", "ingot/v2"),
                host(3).replace("ingot/v1", "Ingot/v1"),
                host(3).replace("ingot/v1", "v1"),
                host(3).replace("Host", "Hosts"),
                host(3).replace("apiVersion: ingot/v1\n", ""))) {
            DesiredState state = small().with("x.yaml", text).read();
            assertOneProblem(state, "x.yaml:1: warning: ", "write 'apiVersion: ingot/v1' and 'kind: Host'");
            assertHosts(state, BOTH, Set.of());
            assertEquals(Set.of("x.yaml"), state.brokenFiles().keySet());
        }
    }

    @Test
    void someoneElsesUnparsableFileIsOneWarning() {
        String helm = "apiVersion: agones.dev/v1\nkind: Fleet\n{{- if .Values.a }}\nspec: {}\n{{- end }}\n";
        DesiredState state =
                small().with("chart/fleet.yaml", helm + "---\n" + helm).read();
        assertOneProblem(state, "chart/fleet.yaml:3: warning: ", "not valid YAML");
        assertHosts(state, BOTH, Set.of());
        assertEquals(Set.of("chart/fleet.yaml"), state.brokenFiles().keySet());
    }

    static Stream<Arguments> unreadableFiles() {
        return Stream.of(
                arguments(new Repo.Unread(RevisionFiles.MAX_YAML_BYTES + 1, false), "larger than"),
                arguments(new Repo.Unread(1, true), "symbolic link"),
                arguments(SourceFiles.of("ingot \u00ff".getBytes(StandardCharsets.ISO_8859_1)), "not UTF-8"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("unreadableFiles")
    void anUnreadableFileIsJudgedByItsName(SourceFile file, String message) {
        DesiredState other = small().with("x.yaml", file).read();
        assertOneProblem(other, "x.yaml:1: the file ", message);
        assertHosts(other, BOTH, Set.of());
        assertEquals(Set.of("x.yaml"), other.brokenFiles().keySet());
        assertHosts(small().with("site/fleet.yml", file).read(), Set.of(), BOTH);
        assertEquals(
                Set.of("n1"),
                small().with("exclusions/n1.yaml", file).read().exclusions().keySet());
    }

    @Test
    void aFileInAnotherEncodingStillFreezesItsHosts() {
        for (var charset : List.of(StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16LE)) {
            for (String comment : List.of("# caf\u00e9\n", "# caf\u00e9\n# \u00e8\n")) {
                SourceFile file = SourceFiles.of((comment + host(1)).getBytes(charset));
                assertHosts(small().with("n1.yaml", file).read(), Set.of("n2"), Set.of("n1"));
            }
        }
    }

    @Test
    void randomDamageNeverThrowsAndNeverLetsAHostRunWithoutItsFleet() {
        Map<String, String> clean = new TreeMap<>(Map.of(
                "site.yaml",
                fleet("retries: 7\nnetworks:\n- {cidr: 192.0.2.0/24, dns: [192.0.2.2]}\nconfirmAbove: 1"),
                "n1.yaml",
                host(1, "address: 192.0.2.9\nrootDisk: &a {serial: \"a\"}") + "---\n" + host(3),
                "debian.yaml",
                profile("userData: u\nsshKeys: [ssh-rsa AAAA]"),
                "u",
                "#cloud-config\na: '{{name}}{{#rack}}{{rack}}{{/rack}}'\n{{=<% %>=}}\n",
                "x.yaml",
                document("Confirmation", "a", "digest: a") + "---\n"
                        + document("Answer", "n1", "action: retry\ntime: a")));
        List<String> paths = List.copyOf(clean.keySet());
        String noise = " \n\t:-#{}[]&*!|>'\"%@,?~<=\\/^$0a\0\u2028";
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            String path = paths.get(round % paths.size());
            StringBuilder text = new StringBuilder(clean.get(path));
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), String.valueOf(noise.charAt(random.nextInt(noise.length()))));
            Repo repo = small();
            clean.forEach(repo::with);
            DesiredState state = repo.with(path, text.toString()).read();
            assertTrue(state.hosts().isEmpty() || !state.policy().equals(Policy.DEFAULT), text::toString);
            assertTrue(
                    state.hosts().size() + state.invalidHosts().size() >= 3
                            || !state.brokenFiles().isEmpty(),
                    text::toString);
            assertTrue(state.invalidHosts().keySet().stream().allMatch(Formats::isHostName), text::toString);
        }
    }

    @Test
    void theAddressInAnUnparsableHostDoesNotClashWithItself() {
        DesiredState state = small().with("x.yaml", host(3, "address: 192.0.2.77") + "  a: b: c")
                .read();
        assertOneProblem(state, "x.yaml:", "not valid YAML");
    }
}
