package ingot.fleet.read;

import static ingot.fleet.harness.Repo.SHA256;
import static ingot.fleet.harness.Repo.document;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static ingot.fleet.harness.Repo.small;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.Architecture;
import ingot.fleet.BmcAddress;
import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.fleet.BootFallback;
import ingot.fleet.BootMode;
import ingot.fleet.DesiredState;
import ingot.fleet.HardwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import ingot.fleet.Policy;
import ingot.fleet.RootDisk;
import ingot.fleet.SourceLocation;
import ingot.fleet.TemplateValues;
import ingot.fleet.harness.Repo;
import ingot.fleet.source.SourceFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what valid repositories are read as. */
class ReadingTest {
    private static DesiredState valid(Repo repo) {
        DesiredState state = repo.read();
        assertEquals(List.of(), state.problems());
        return state;
    }

    private static Host n1(String text) {
        return valid(small().with("n1.yaml", text)).hosts().get("n1");
    }

    @Test
    void readsEveryFieldOfAHostAsItWasWritten() {
        Repo repo = small().with(
                        "fleet.yaml",
                        fleet(
                                "networks: [{cidr: 192.0.2.0/24, gateway: 192.0.2.1, dns: [192.0.2.2], domain: Example.com}]"))
                .with("n1.yaml", document("Host", "n1.lab", """
                        rack: 010
                        bmc:
                          address: Redfish://BMC.example.com/redfish/v1/Systems/1/
                          credentials: bmc
                          tls: {fingerprint: "SHA256%s"}
                        bootMac: 52:54:00:12:34:56
                        bootMode: BIOS
                        address: 192.0.2.9
                        power: off
                        profile: debian
                        rootDisk: {serial: 0123, wwn: 0x55cd2e415652abcd, deviceName: /dev/sda, model: 1.30,
                          minSizeGigabytes: 200, rotational: no}
                        systemSerial: 1234E56
                        takeover: yes
                        reinstall: 2
                        state: retired
                        erase: all
                        """.formatted(":AB".repeat(32))));
        assertEquals(
                new Host(
                        "n1.lab",
                        new SourceLocation("n1.yaml", 1),
                        "010",
                        new BmcSpec(
                                new BmcAddress(
                                        BmcAddress.Protocol.REDFISH, "bmc.example.com", 443, "/redfish/v1/Systems/1"),
                                "bmc",
                                new BmcSpec.Trust.Fingerprint("sha256:" + SHA256),
                                null,
                                BmcTuning.NONE),
                        new Mac("52:54:00:12:34:56"),
                        BootMode.BIOS,
                        "192.0.2.9",
                        new Network("192.0.2.0/24", "192.0.2.1", List.of("192.0.2.2"), "example.com"),
                        Host.PowerWish.OFF,
                        "debian",
                        new RootDisk(
                                "0123",
                                "0x55cd2e415652abcd",
                                "/dev/sda",
                                "1.30",
                                200L,
                                false,
                                RootDisk.Scsi.ANY,
                                RootDisk.Choice.ONE),
                        "1234E56",
                        true,
                        2,
                        0,
                        Host.State.RETIRED,
                        Host.Erase.ALL,
                        null,
                        null,
                        true,
                        List.of(),
                        BootFallback.NONE,
                        HardwareSpec.NONE,
                        Architecture.X86_64,
                        List.of(),
                        TemplateValues.NONE),
                valid(repo).hosts().get("n1.lab"));
    }

    @Test
    void defaultsAreTheHarmlessOnes() {
        Host host = n1(document("Host", "n1", "bmc: {address: 'ipmi://[2001:DB8::1]:6230', credentials: bmc}"));
        BmcAddress address = new BmcAddress(BmcAddress.Protocol.IPMI, "2001:db8::1", 6230, "");
        assertEquals(
                new Host(
                        "n1",
                        new SourceLocation("n1.yaml", 1),
                        null,
                        new BmcSpec(address, "bmc", new BmcSpec.Trust.SystemStore(), null, BmcTuning.NONE),
                        null,
                        BootMode.UEFI,
                        null,
                        null,
                        Host.PowerWish.UNMANAGED,
                        null,
                        RootDisk.ANY,
                        null,
                        false,
                        0,
                        0,
                        Host.State.ACTIVE,
                        Host.Erase.ROOT,
                        null,
                        null,
                        true,
                        List.of(),
                        BootFallback.NONE,
                        HardwareSpec.NONE,
                        Architecture.X86_64,
                        List.of(),
                        TemplateValues.NONE),
                host);
        assertEquals(Host.PowerWish.ON, n1(host(1)).power());
        assertEquals(
                Policy.DEFAULT, valid(small().with("fleet.yaml", fleet(""))).policy());
    }

    @Test
    void readsThePolicy() {
        String spec = """
                onFailure: ask
                retries: 0
                maxExcluded: 7
                maxInstalling: 2
                confirmAbove: 3
                powerCheckEvery: 500ms
                powerDrift: report
                bootProxies: [192.0.2.2]
                timeouts: {bmc: 90s, networkBoot: 1h30m, install: 1m1s1ms, firstBoot: 2m, join: 3m, clusterReady: 4h, shutdown: 7m}
                """;
        assertEquals(
                new Policy(
                        Policy.OnFailure.ASK,
                        0,
                        new Policy.Share(7, false),
                        2,
                        4,
                        3,
                        Duration.ofMillis(500),
                        Policy.PowerDrift.REPORT,
                        new Policy.Timeouts(
                                Duration.ofSeconds(90),
                                Duration.ofMinutes(90),
                                Duration.ofMillis(61_001),
                                Duration.ofMinutes(2),
                                Duration.ofMinutes(3),
                                Duration.ofHours(4),
                                Duration.ofMinutes(7),
                                Duration.ofHours(2)),
                        List.of(),
                        List.of(),
                        List.of("192.0.2.2"),
                        false),
                valid(small().with("fleet.yaml", fleet(spec))).policy());
    }

    @Test
    void hostDefaultsMergeButTrustIsReplacedAndNullUnsets() {
        DesiredState state = valid(small().with(
                        "fleet.yaml",
                        fleet(
                                "hostDefaults: {rack: r1, profile: debian, bmc: {credentials: all, tls: {insecure: true}}}"))
                .with("n1.yaml", document("Host", "n1", "bootMac: 5254.0000.0001\nbmc: {address: 'redfish://a'}"))
                .with(
                        "n2.yaml",
                        document(
                                "Host",
                                "n2",
                                "profile: null\nrack: r2\nbmc: {address: 'redfish://b', tls: {fingerprint: " + SHA256
                                        + "}}")));
        Host n1 = state.hosts().get("n1");
        Host n2 = state.hosts().get("n2");
        assertEquals(
                List.of("r1", "debian", "all", new BmcSpec.Trust.Insecure()),
                List.of(
                        n1.rack(),
                        n1.profile(),
                        n1.bmc().credentials(),
                        n1.bmc().tls()));
        assertEquals(
                Arrays.asList("r2", null, "all", new BmcSpec.Trust.Fingerprint("sha256:" + SHA256)),
                Arrays.asList(
                        n2.rack(),
                        n2.profile(),
                        n2.bmc().credentials(),
                        n2.bmc().tls()));
    }

    @Test
    void anAuthorityIsFoundFromTheFileThatNamesIt() throws IOException {
        String pem;
        try (var in = getClass().getResourceAsStream("ca.pem")) {
            pem = new String(in.readAllBytes(), UTF_8);
        }
        DesiredState state = valid(small().with("pki/ca.pem", pem)
                .with("site/fleet.yaml", fleet("hostDefaults: {bmc: {tls: {ca: ../pki/ca.pem}}}")));
        assertEquals(
                new BmcSpec.Trust.Authority(pem), state.hosts().get("n1").bmc().tls());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "52-54-00-00-00-01",
                "5254.0000.0001",
                "525400000001",
                "'52:54:00:00:00:01 '",
                "!!str 52:54:00:00:00:01"
            })
    void macsInAnySpelling(String mac) {
        assertEquals(n1(host(1)), n1(host(1).replace("52:54:00:00:00:01", mac)));
    }

    @Test
    void checksumsHaveOneSpelling() {
        Map.of(
                        SHA256.toUpperCase(Locale.ROOT),
                        "sha256:" + SHA256,
                        "SHA512:" + SHA256 + SHA256,
                        "sha512:" + SHA256 + SHA256,
                        SHA256 + SHA256,
                        "sha512:" + SHA256 + SHA256,
                        "http://127.0.0.2:8000/SUMS",
                        "http://127.0.0.2:8000/SUMS",
                        "http://[::1]/SUMS",
                        "http://[::1]/SUMS",
                        "http://localhost/SUMS",
                        "http://localhost/SUMS",
                        "file:///srv/SHA256SUMS",
                        "file:///srv/SHA256SUMS")
                .forEach((written, read) -> assertEquals(
                        read,
                        valid(small().with(
                                                "debian.yaml",
                                                profile("onChange: hold").replace(SHA256, written)))
                                .profiles()
                                .get("debian")
                                .image()
                                .checksum()));
    }

    @Test
    void lineEndsAndByteOrderMarksChangeNothingNotEvenTheDigest() {
        DesiredState clean = small().read();
        assertEquals(
                clean,
                small().with("n1.yaml", "\uFEFF" + host(1).replace("\n", "\r\n"))
                        .read());
        assertEquals(
                clean,
                small().with("n1.yaml", SourceFiles.of(host(1).getBytes(StandardCharsets.UTF_16)))
                        .read());
    }

    @Test
    void readsEveryDocumentOfAFile() {
        String text = "# hosts\n%YAML 1.2\n---\n" + host(1) + "...\n---\n---\n# nothing\n--- # next\n\uFEFF" + host(2)
                + "...\n" + host(3) + "---";
        DesiredState state = valid(small().with("n1.yaml", text).with("n2.yaml", ""));
        assertEquals(
                List.of(4, 19, 30),
                state.hosts().values().stream().map(host -> host.place().line()).toList());
    }

    @Test
    void charactersOutsideTheBasicPlaneMayStandAnywhere() {
        for (String pad : List.of("#", "# ")) {
            assertEquals("n1", n1(host(1) + pad + "😀".repeat(2000)).name());
        }
    }

    @Test
    void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() {
        Host host = n1("x-a: &a {rack: a, power: off}\nx-b: &b {rack: b, power: on, systemSerial: &s S1}\n"
                + host(1, "rack: own\n<<: [*a, *b]\nrootDisk: {serial: *s}"));
        assertEquals(
                List.of("own", Host.PowerWish.OFF, "S1", "S1"),
                List.of(
                        host.rack(),
                        host.power(),
                        host.systemSerial(),
                        host.rootDisk().serial()));
    }

    @Test
    void manyAliasesAreFine() {
        assertEquals(
                "n1",
                n1("x-a: &a {b: c}\nx-all: [" + "*a, ".repeat(10_000) + "]\n" + host(1))
                        .name());
    }

    @Test
    void whatIsNotOursIsPassedOverAndLeavesTheDigestAlone() {
        Repo.Unread unread = new Repo.Unread(1, false);
        Repo repo = small().with("status/hosts/n1.yaml", unread)
                .with(".github/ci.yml", unread)
                .with("a/.b/c.yaml", unread)
                .with("README.md", unread)
                .with(".gitlab-ci.yml", "check:\n  script: [ingot validate, !reference [a, b]]\n")
                .with("games/fleet.yaml", "apiVersion: agones.dev/v1\nkind: Fleet\n")
                .with("rancher/fleet.yaml", "defaultNamespace: a\n")
                .with("list.yaml", "- a\n- b\n");
        assertEquals(small().read(), repo.read());
    }

    @Test
    void theDigestCoversDocumentsAndTemplatesButNotExclusionsOrAnswers() {
        Repo repo = small().with("debian.yaml", profile("userData: u")).with("u", "#!/bin/sh\n");
        String first = repo.read().digest();
        repo.with("exclusions/n1.yaml", document("Exclusion", "n1", ""));
        repo.with("answers/n1.yaml", document("Answer", "n1", "action: retry\ntime: now"));
        assertEquals(first, repo.read().digest());
        String second = repo.with("u", "#!/bin/bash\n").read().digest();
        String third = repo.with("n1.yaml", host(1, "rack: a")).read().digest();
        String fourth = repo.with("confirmations/a.yaml", document("Confirmation", "a", "digest: d"))
                .read()
                .digest();
        assertEquals(4, new HashSet<>(List.of(first, second, third, fourth)).size());
    }

    @Test
    void tenThousandHostsInOneFile() {
        String all = IntStream.rangeClosed(3, 10_000).mapToObj(Repo::host).collect(Collectors.joining("---\n"));
        DesiredState state = valid(small().with("all.yaml", all));
        assertEquals(10_000, state.hosts().size());
        assertEquals(10_001, state.documents());
    }
}
