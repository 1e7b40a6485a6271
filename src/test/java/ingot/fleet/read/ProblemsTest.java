package ingot.fleet.read;

import static ingot.fleet.harness.Repo.SHA256;
import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.document;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static ingot.fleet.harness.Repo.small;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.DesiredState;
import ingot.fleet.Problem;
import ingot.fleet.harness.Repo;
import ingot.fleet.syntax.DocumentText;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mistake is one problem, on its line, and freezes the hosts that depend on it. */
class ProblemsTest {
    private static final Set<String> BOTH = Set.of("n1", "n2");

    private static String bmc(String address) {
        return host(1).replace("ipmi://bmc-1", address);
    }

    private static String tls(String tls) {
        return host(1).replace("credentials: bmc", "credentials: bmc\n    tls: " + tls);
    }

    @Test
    void aRequiredValueIsNotToBeRemoved() {
        DesiredState state = Repo.small()
                .with("n1.yaml", host(1).replace("name: n1", "name:"))
                .read();
        assertEquals(
                List.of("n1.yaml:4: metadata.name has no value; give one"),
                state.problems().stream().map(Problem::toString).toList());
    }

    static Stream<Arguments> hostMistakes() {
        return Stream.of(
                arguments(host(1).replace("bootMac", "bootmac"), 9, "did you mean 'bootMac'?"),
                arguments(host(1).replace("spec", "sepc"), 5, "did you mean 'spec'?"),
                arguments(host(1).replace("bootMac", "bootMACAddress"), 9, "did you mean 'bootMac'?"),
                arguments(host(1, "rootDeviceHints: {serialNumber: a}"), 11, "did you mean 'rootDisk'?"),
                arguments(host(1, "online: true"), 11, "did you mean 'power'?"),
                arguments(host(1, "externallyProvisioned: true"), 11, "did you mean 'state'?"),
                arguments(host(1, "image: {url: a}"), 11, "did you mean 'profile'?"),
                arguments(host(1, "networkData: {name: a}"), 11, "did you mean 'interfaces'?"),
                arguments(host(1).replace("credentials", "credentialsName"), 8, "did you mean 'credentials'?"),
                arguments(bmc("ipmi://a\n    disableCertificateVerification: true"), 8, "did you mean 'tls'?"),
                arguments(host(1, "address: 2001:db8::5"), 11, "address is an IPv6 address, which ingot"),
                arguments(host(1, "interfaces: {boot0: {addresses: ['fd00::5/64']}}"), 11, "is an IPv6 address"),
                arguments(host(1, "address: 2001:db8::hunter2"), 11, "address is not valid; write an IPv4 address"),
                arguments(host(1, "address: https://root:hunter2@a"), 11, "address is not valid; write an IPv4"),
                arguments(bmc("redfish://root:hunter2@[2001:db8::5]"), 7, "contains a login"),
                arguments(host(1, "colour: red"), 11, "use one of rack, bmc,"),
                arguments(
                        host(1, "interfaces: {bond0: {members: ['52:54:00:00:09:01'], mode: 802.3ad}}")
                                .replace("bootMac", "#"),
                        11,
                        "add spec.bootMac"),
                arguments(host(1).replace("credentials", "#"), 6, "spec.bmc.credentials is missing"),
                arguments(host(1).replace(":00:01", ":01"), 9, "six pairs"),
                arguments(host(1).replace("debian", "debain"), 10, "did you mean 'debian'?"),
                arguments(host(1, "power: true"), 11, "one of on, off, unmanaged"),
                arguments(host(1, "power: \u043en"), 11, "a character outside ASCII"),
                arguments(host(1, "takeover: 1"), 11, "true or false"),
                arguments(host(1, "reinstall: 010"), 11, "leading zeros"),
                arguments(host(1, "reinstall: 9999999999"), 11, "whole number"),
                arguments(host(1, "address: 192.0.2.010"), 11, "IPv4"),
                arguments(host(1, "address: 192.0.2.1/24"), 11, "prefix length"),
                arguments(host(1, "rack: ../x"), 11, "not a valid name"),
                arguments(host(1, "rack: n2.yaml"), 11, "folder"),
                arguments(host(1, "rack: [a]"), 11, "one value"),
                arguments(host(1, "rootDisk: /dev/sda"), 11, "must be a mapping"),
                arguments(host(1, "rootDisk:\n  serial:"), 12, "has no value"),
                arguments(host(1, "rootDisk: {serial: ''}"), 11, "is empty"),
                arguments(host(1, "rootDisk: {serial: []}"), 11, "rootDisk.serial"),
                arguments(host(1, "rootDisk:\n  mirror: true\n  serial:\n  - a\n  -"), 15, "has no value"),
                arguments(host(1, "rootDisk: {serial: \"a\\e[2J\"}"), 11, "invisible"),
                arguments(host(1, "rootDisk: {deviceName: sda}"), 11, "/dev/"),
                arguments(host(1, "cluster: prod"), 11, "there is no Cluster 'prod'"),
                arguments(host(1, "role: worker"), 11, "spec.role needs a cluster"),
                arguments(bmc("https://a"), 7, "redfish://HOST"),
                arguments(bmc("ipmi://a:70000"), 7, "ipmi://HOST"),
                arguments(bmc("ipmi://a/path"), 7, "ipmi://HOST"),
                arguments(bmc("ipmi://192.0.2.010"), 7, "leading zeros"),
                arguments(bmc("ipmi://root:hunter2@a"), 7, "contains a login"),
                arguments(bmc("redfish://a?password=hunter2"), 7, "redfish://HOST"),
                arguments(host(1).replace("credentials: bmc", "credentials: root:hunter2"), 8, "not a valid name"),
                arguments(tls("{insecure: true, fingerprint: " + SHA256 + "}"), 9, "only one"),
                arguments(tls("{fingerprint: abc}"), 9, "64 hex digits"),
                arguments(tls("{ca: ../ca.pem}"), 9, "outside"),
                arguments(tls("{ca: /etc/ca.pem}"), 9, "outside"),
                arguments(tls("{ca: status/ca.pem}"), 9, "status/"),
                arguments(tls("{ca: ca.pem}"), 9, "does not exist"),
                arguments(tls("{ca: n2.yaml}"), 9, "not a PEM"),
                arguments(host(1, "profile: debian"), 11, "already on line 10"),
                arguments(host(1, "rack: !hunter2 a"), 11, "tags"),
                arguments(host(1, "rack: *hunter2"), 11, "anchor"),
                arguments(host(1, "rack: &a [*a]"), 11, "anchor"),
                arguments(host(1, "<<: a"), 11, "merges mappings"),
                arguments(host(1, "rack: \"hunter2\nstate: paused"), 11, "not valid YAML"),
                arguments(host(1, "rack: hunter2: b"), 11, "not valid YAML"),
                arguments(host(1, "rack: \"\\Uhunter2x\""), 11, "not valid YAML"),
                arguments("```yaml\n" + host(1) + "```", 1, "Markdown fence"),
                arguments(host(1).replace("kind: ", "kind:\u00a0"), 2, "(U+00A0) on line 2"),
                arguments(host(1) + "---\n".repeat(DocumentText.MAX_DOCUMENTS), 200_010, "documents or more"),
                arguments(host(1) + "\track: a", 11, "tabs"),
                arguments(host(1, "rack: \033[2J"), 11, "U+001B"),
                arguments(host(1, "rack: " + "[".repeat(100_000)), 11, "deeper than 64"),
                arguments(host(1, "rack: " + "a".repeat(1_000_000)), 11, "longer than"),
                arguments(host(1, "rack: " + aliasBomb()), 11, "aliases expanded"),
                arguments(
                        host(1, "rack: [&a " + "x".repeat(60_000) + ", *a".repeat(1000) + "]"), 11, "aliases expanded"),
                arguments(
                        host(1, "rack: [&a %1$sx%2$s, %1$s*a%2$s]".formatted("[".repeat(40), "]".repeat(40))),
                        11,
                        "deeper than 64"),
                arguments("- " + host(1).indent(2).stripLeading(), 1, "top level"));
    }

    private static String aliasBomb() {
        return IntStream.range(1, 30)
                .mapToObj(i -> "&a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]")
                .collect(Collectors.joining(", ", "[&a0 x, ", "]"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("hostMistakes")
    void aMistakeInAHostFreezesOnlyThatHost(String text, int line, String message) {
        DesiredState state = small().with("n1.yaml", text).read();
        assertOneProblem(state, "n1.yaml:" + line + ": ", message);
        assertHosts(state, Set.of("n2"), Set.of("n1"));
        assertFalse(state.toString().contains("hunter2"));
    }

    static Stream<Arguments> profileMistakes() {
        return Stream.of(
                arguments(profile("ignition: a.ign"), 9, "the file in spec.ignition does not exist"),
                arguments(profile("requires: {gpus: 1}"), 9, "'gpus' in spec.requires; check its indentation, or use"),
                arguments(profile("requires: {cpsu: 1}"), 9, "did you mean 'cpus'?"),
                arguments(profile("requires: {CPUs: 1}"), 9, "did you mean 'cpus'?"),
                arguments(profile("onChange: roll"), 9, "write one of hold, rolling"),
                arguments(profile("sshKeys: ssh-ed25519 AAAA"), 9, "must be a list"),
                arguments(profile("sshKeys:\n- ssh-ed25519 AAAA\n- hunter2"), 11, "sshKeys[1] is not a public"),
                arguments(profile("userData: gone"), 9, "does not exist"),
                arguments(profile("").replace("https", "ftp"), 7, "file:///PATH"),
                arguments(profile("").replace("//", "//me:hunter2@"), 7, "login"),
                arguments(profile("").replace(SHA256, "sha512:" + SHA256), 8, "neither"),
                arguments(profile("").replace(SHA256, "http://example.com/SUMS"), 8, "plain HTTP"),
                arguments(profile("").replace(SHA256, "HTTP://192.0.2.1/SUMS"), 8, "plain HTTP"),
                arguments(profile("").replace(SHA256, "http://127.0.0.1.example.com/SUMS"), 8, "plain HTTP"),
                arguments(profile("").replace(SHA256, "http://localhost.example.com/SUMS"), 8, "plain HTTP"),
                arguments(profile("").replace("checksum", "#"), 6, "checksum is missing"),
                arguments(
                        Repo.document("Profile", "debian", "image:"),
                        6,
                        "spec.image has no value; put the keys it needs below it, from url, checksum"),
                arguments(profile("a: b: c"), 9, "not valid YAML"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("profileMistakes")
    void aMistakeInAProfileFreezesItsUsers(String text, int line, String message) {
        DesiredState state = small().with("debian.yaml", text)
                .with("n2.yaml", host(2).replace("profile", "#"))
                .read();
        assertOneProblem(state, "debian.yaml:" + line + ": ", message);
        assertHosts(state, Set.of("n2"), Set.of("n1"));
        assertEquals(Map.of(), state.profiles());
        assertFalse(state.toString().contains("hunter2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            d.iso                 | .iso     | does not run an ISO's installer
            D.ISO.xz              | .iso.xz  | does not run an ISO's installer
            d.tar                 | .tar     | publish the disk image inside it
            d.tar.gz?key=hunter2  | .tar.gz  | publish the disk image inside it
            d.raw.tar.zst         | .tar.zst | publish the disk image inside it
            d.tgz                 | .tgz     | publish the disk image inside it
            d.zip                 | .zip     | publish the disk image inside it
            d.ova                 | .ova     | publish the disk image inside it
            d.vmdk                | .vmdk    | qemu-img convert
            d.vhdx.bz2            | .vhdx.bz2 | qemu-img convert
            """)
    void anImageThatIsNamedLikeNoDiskImageIsAWarning(String file, String ending, String why) {
        DesiredState state =
                small().with("debian.yaml", profile("").replace("d.raw", file)).read();
        assertOneProblem(state, "debian.yaml:7: warning: the image's URL ends in " + ending + ",", why);
        assertHosts(state, BOTH, Set.of());
        assertFalse(state.problems().toString().contains("hunter2"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"d.qcow2", "d.img.xz", "d.tar.raw", "d.iso/disk", "d.raw?from=d.iso", "avatar", ""})
    void otherImageNamesGetNoWarning(String file) {
        assertEquals(
                List.of(),
                small().with("debian.yaml", profile("").replace("d.raw", file))
                        .read()
                        .problems());
    }

    static Stream<Arguments> fleetMistakes() {
        String defaults = "hostDefaults: {bmc: {credentials: bmc}}\n";
        Function<String, String> with = more -> fleet(defaults + more);
        return Stream.concat(
                Stream.of("takeover: true", "reinstall: 1", "erase: all", "state: retired")
                        .map(field -> arguments(fleet(defaults.replace("}}", "}, " + field + "}")), 6, "each Host")),
                Stream.of(
                        arguments(fleet(defaults.replace("Defaults", "Default")), 6, "did you mean 'hostDefaults'?"),
                        arguments(with.apply("powerCheckEvery: 60"), 7, "90s"),
                        arguments(with.apply("timeouts: {bmc: 0s}"), 7, "above zero"),
                        arguments(with.apply("maxExcluded: 101%"), 7, "100%"),
                        arguments(with.apply("networks: [{cidr: '2001:db8::/32'}]"), 7, "cidr is an IPv6 address"),
                        arguments(with.apply("maxInstalling: 0"), 7, "from 1"),
                        arguments(with.apply("networks: [{cidr: 192.0.2.7/24}]"), 7, "write 192.0.2.0/24"),
                        arguments(with.apply("networks: [{cidr: 10.0.0.0/8, gateway: 192.0.2.1}]"), 7, "gateway"),
                        arguments(with.apply("networks:\n- cidr: 10.1.0.0/16\n- cidr: 10.0.0.0/8"), 9, "overlaps"),
                        arguments(with.apply("a: b: c"), 7, "not valid YAML"),
                        arguments(with.apply("").replace("ingot/v1", "ingot/v2"), 1, "'apiVersion: ingot/v1'"),
                        arguments(with.apply("").replace("ingot/v1", "ignot/v1"), 1, "'apiVersion: ingot/v1'"),
                        arguments(with.apply("").replace("apiVersion", "#"), 2, "'apiVersion: ingot/v1'"),
                        arguments(with.apply("").replace("Fleet", "fleets"), 1, "'kind: Fleet'"),
                        arguments(with.apply("").replace("Fleet", "Settings"), 1, "no kind 'Settings'"),
                        arguments(with.apply("").replace("kind", "#"), 1, "kind is missing"),
                        arguments(fleet("retries: 1").replace("kind", "knid"), 1, "kind is missing"),
                        arguments(fleet("retries: 1").replace("ingot/v1", "example.com/ingot"), 1, "'kind: Fleet'")));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("fleetMistakes")
    void aMistakeInTheFleetFreezesEveryHostAndBlamesNone(String text, int line, String message) {
        DesiredState state = small().with("site.yaml", text)
                .with("n1.yaml", host(1).replace("credentials", "#"))
                .read();
        assertOneProblem(state, "site.yaml:" + line + ": ", message);
        assertHosts(state, Set.of(), BOTH);
    }

    @Test
    void allProblemsAreReportedAtOnceInOrder() {
        DesiredState state = small().with(
                        "n1.yaml", host(1, "power: up\nrak: a").replace("debian", "other"))
                .with("fleet.yaml", fleet("retries: many"))
                .read();
        assertEquals(
                List.of("fleet.yaml:6", "n1.yaml:10", "n1.yaml:11", "n1.yaml:12"),
                state.problems().stream()
                        .map(problem -> problem.file() + ":" + problem.line())
                        .toList());
    }

    @Test
    void anAddressNeedsItsNetwork() {
        Repo repo = small().with("n1.yaml", host(1, "address: 192.0.2.127"));
        assertOneProblem(repo.read(), "n1.yaml:11: warning: ", "DHCP");
        assertHosts(repo.read(), BOTH, Set.of());
        Map.of(
                        "{cidr: 192.0.2.128/25}", "none of the Fleet's networks",
                        "{cidr: 192.0.2.0/26}", "none of the Fleet's networks",
                        "{cidr: 192.0.2.0/25}", "broadcast",
                        "{cidr: 192.0.2.0/24, gateway: 192.0.2.127}", "gateway")
                .forEach((network, message) -> {
                    DesiredState state = repo.with("fleet.yaml", fleet("networks: [" + network + "]"))
                            .read();
                    assertOneProblem(state, "n1.yaml:11: the address", message);
                    assertHosts(state, Set.of("n2"), Set.of("n1"));
                });
    }

    static Stream<Arguments> documentsThatFreezeNothing() {
        String secret = "apiVersion: v1\nkind: Secret\nstringData:\n  password: hunter2\n";
        return Stream.of(
                arguments(document("Cluster", "prod", "").replace("spec:\n", ""), "spec is missing"),
                arguments(secret, "a plain-text Secret is refused"),
                arguments(secret + "sops: {version: 3}", "a plain-text Secret is refused"),
                arguments(
                        secret.replace("hunter2", "ENC[x]") + "sops: {version: 3}",
                        "warning: this Secret has no age recipient"),
                arguments("apiVersion: metal3.io/v1alpha1\nkind: BareMetalHost", "warning: a Metal3 BareMetalHost"));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("documentsThatFreezeNothing")
    void someDocumentsAreReportedAndFreezeNothing(String text, String start) {
        DesiredState state = small().with("x.yaml", text).read();
        assertOneProblem(state, "x.yaml:1: " + start, "; ");
        assertHosts(state, BOTH, Set.of());
        assertFalse(state.toString().contains("hunter2"));
    }
}
