package ingot.fleet.kinds;

import static ingot.fleet.harness.Repo.SHA256;
import static ingot.fleet.harness.Repo.assertHosts;
import static ingot.fleet.harness.Repo.assertOneProblem;
import static ingot.fleet.harness.Repo.fleet;
import static ingot.fleet.harness.Repo.host;
import static ingot.fleet.harness.Repo.profile;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.FirmwareSpec;
import ingot.fleet.FirmwareSpec.Part;
import ingot.fleet.HardwareSpec;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.fleet.Profile;
import ingot.fleet.harness.Repo;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the reading of the fields for reboots, rescues, burn-ins and firmware. */
class MaintenanceFieldsTest {
    private static final String KEYS = "sshKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A".repeat(43) + "]";

    private static HardwareSpec needs(String lines) {
        DesiredState state = Repo.small().with("debian.yaml", profile(lines)).read();
        assertEquals(List.of(), state.problems());
        return state.hosts().get("n1").needs();
    }

    @Test
    void aProfileDeclaresABurnInAVersionToReportAndOneToFlash() {
        HardwareSpec needs = needs("""
                burnIn: {duration: 30m}
                firmware:
                  bios: {version: "2.4.1"}
                  bmc: {version: "7.10", url: https://files.example.com/bmc.bin, checksum: "sha256:%s"}
                """.formatted(SHA256));
        assertEquals(Duration.ofMinutes(30), needs.burnIn());
        var file = new Profile.Image("https://files.example.com/bmc.bin", "sha256:" + SHA256);
        assertEquals(
                List.of(
                        new FirmwareSpec(Part.BIOS, null, "2.4.1", null),
                        new FirmwareSpec(Part.BMC, null, "7.10", file)),
                needs.firmware());
    }

    @Test
    void eachModelHasItsEntryAndAVersionKeepsItsZeros() {
        assertEquals(
                List.of(
                        new FirmwareSpec(Part.BIOS, "R650", "010", null),
                        new FirmwareSpec(Part.BMC, "R650", "7.10", null),
                        new FirmwareSpec(Part.BMC, "DL360 Gen10", "3.00", null)),
                needs("""
                        firmware:
                          bmc: [{model: R650, version: 7.10}, {model: DL360 Gen10, version: 3.00}]
                          bios: {model: R650, version: 010}
                        """).firmware());
    }

    @Test
    void withoutTheseFieldsNothingIsTestedOrFlashed() {
        assertEquals(HardwareSpec.NONE, needs(""));
        assertEquals(HardwareSpec.NONE, needs("burnIn: null\nfirmware: {bios: null, bmc: []}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        burnIn: 30m                                                        | must be a mapping
        burnIn: {}                                                         | duration is missing
        burnIn: {duration: 30}                                             | a time above zero
        burnIn: {duration: 0m}                                             | a time above zero
        firmware: {nic: {version: 1}}                                      | unknown key 'nic'
        firmware: {bios: 2.4.1}                                            | must be a mapping
        firmware: {bios: {model: A}}                                       | version is missing
        firmware: {bios: {version: 1, url: "https://a.test/f"}}            | needs both url and checksum
        firmware: {bios: {version: 1, checksum: SUM}}                      | needs both url and checksum
        firmware: {bmc: {version: 1, url: "ftp://a.test/f", checksum: SUM}} | not a URL that ingot can fetch
        firmware: {bmc: {version: 1, url: "https://a.test/f", checksum: 12}} | neither a digest nor a URL
        firmware: {bmc: {version: 1, url: "https://a.test/f", checksum: "https://a.test/s"}} | the digest itself
        firmware: {bmc: [{version: 1}, {model: A, version: 2}]}            | each needs its model
        firmware: {bmc: [{model: a, version: 1}, {model: A, version: 2}]}  | two entries for the model 'A'
        """)
    void aMistakeInAProfileIsNamedAndFreezesItsHosts(String line, String message) {
        DesiredState state = Repo.small()
                .with("debian.yaml", profile(line.replace("SUM", SHA256)))
                .read();
        assertOneProblem(state, "debian.yaml:9", message);
        assertHosts(state, Set.of(), Set.of("n1", "n2"));
    }

    @Test
    void aRescueNeedsAProfileWithKeys() {
        Repo repo = Repo.small().with("n1.yaml", host(1, "state: rescue"));
        assertOneProblem(repo.read(), "n1.yaml:11", "the profile 'debian' has none");
        assertHosts(repo.read(), Set.of("n2"), Set.of("n1"));

        repo.with("debian.yaml", profile(KEYS));
        assertEquals(Host.State.RESCUE, repo.read().hosts().get("n1").state());

        repo.with("n1.yaml", host(1, "state: rescue").replace("profile: debian", "rack: r1"));
        assertOneProblem(repo.read(), "n1.yaml:11", "the host has no profile");

        repo.with("fleet.yaml", fleet("hostDefaults: {profile: debian}"));
        assertHosts(repo.read(), Set.of("n1", "n2"), Set.of());
    }

    @Test
    void aRescueIsNotBlamedForABrokenProfile() {
        DesiredState state = Repo.small()
                .with("n1.yaml", host(1, "state: rescue"))
                .with("debian.yaml", profile("sshKeys: [nonsense]"))
                .read();
        assertOneProblem(state, "debian.yaml:9", "not a public SSH key");
    }

    @ParameterizedTest
    @CsvSource({"2", "3", "4"})
    void aHostsOwnRebootReplacesTheFleetsAndIsWarnedOf(int own) {
        DesiredState state = Repo.small()
                .with("fleet.yaml", fleet("hostDefaults: {reboot: 3}"))
                .with("n1.yaml", host(1, "reboot: " + own))
                .read();
        assertEquals(
                List.of(own, 3),
                state.hosts().values().stream().map(Host::reboot).toList());
        assertOneProblem(state, "n1.yaml:11", "the Fleet's reboot: 3 does not restart it");
    }

    @Test
    void theFleetLimitsBurnInsAndTheTimeForAFlash() {
        Policy usual = Repo.small().read().policy();
        assertEquals(4, usual.maxBurningIn());
        assertEquals(Duration.ofHours(2), usual.timeouts().firmware());
        Policy own = Repo.small()
                .with("fleet.yaml", fleet("maxBurningIn: 1\ntimeouts: {firmware: 45m}"))
                .read()
                .policy();
        assertEquals(1, own.maxBurningIn());
        assertEquals(Duration.ofMinutes(45), own.timeouts().firmware());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        maxBurningIn: 0               | a whole number from 1
        timeouts: {firmware: soon}    | a time above zero
        hostDefaults: {reboot: true}  | a whole number from 0
        hostDefaults: {state: rescue} | can't be a default
        """)
    void aMistakeInTheFleetIsNamed(String line, String message) {
        assertOneProblem(Repo.small().with("fleet.yaml", fleet(line)).read(), "fleet.yaml:6", message);
    }
}
