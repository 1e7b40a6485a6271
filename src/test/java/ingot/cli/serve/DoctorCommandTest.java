package ingot.cli.serve;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ingot.bmc.redfish.OnVertx;
import ingot.cli.harness.Run;
import ingot.fleet.Profile;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import ingot.git.trust.DaemonSigningKey;
import ingot.secrets.Key;
import ingot.simulator.Fault;
import ingot.simulator.Placeholders;
import ingot.simulator.SimulatedBmc;
import ingot.simulator.TestChassis;
import ingot.simulator.Vendor;
import ingot.simulator.ipmi.IpmiBmc;
import ingot.simulator.redfish.RedfishBmc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ingot doctor} on a site with a Redfish and an IPMI BMC. */
class DoctorCommandTest extends OnVertx {
    private final TestChassis chassis = new TestChassis();
    private final SimulatedBmc redfish = await(RedfishBmc.start(vertx, chassis, ADMIN, false, 0));
    private final SimulatedBmc ipmi =
            await(IpmiBmc.start(vertx, new TestChassis(), Vendor.PLAIN, ADMIN, 0, InstantSource.system()));
    private final Map<String, Object> flags = new TreeMap<>();

    @TempDir
    Path site;

    @BeforeEach
    void setUpASoundSite() throws IOException {
        Placeholders.writeBootFiles(site.resolve("boot"));
        Profile.Image image = Placeholders.writeImage(site.resolve("os.gz"), "os");
        Files.createDirectories(site.resolve("secrets/bmc"));
        Files.writeString(site.resolve("secrets/bmc/username"), ADMIN.username());
        Files.writeString(site.resolve("secrets/bmc/password"), ADMIN.password());
        String documents = """
                {apiVersion: ingot/v1, kind: Profile, metadata: {name: os}, spec: {image: {url: "%s", checksum: "%s"}}}
                ---
                {apiVersion: ingot/v1, kind: Host, metadata: {name: n1},
                 spec: {bmc: {address: "%s", credentials: bmc}, bootMac: "52:54:00:00:00:01", profile: os}}
                ---
                {apiVersion: ingot/v1, kind: Host, metadata: {name: n2}, spec: {bmc: {address: "%s", credentials: bmc}}}
                """.formatted(image.url(), image.checksum(), redfish.address(), ipmi.address());
        try (WorkTree clone = WorkTree.create(site.resolve("fleet"), site.resolve("origin.git"))) {
            clone.commit(new Changes(Map.of("fleet.yaml", documents), Set.of()), "Add the fleet");
            clone.push("main");
        }
        flags.putAll(Map.of(
                "--repo", site.resolve("origin.git"),
                "--data-dir", site.resolve("data"),
                "--secrets-dir", site.resolve("secrets"),
                "--boot-files", site.resolve("boot"),
                "--listen", "127.0.0.1:0",
                "--boot-listen", "127.0.0.1:0",
                "--tftp-port", 0));
    }

    private Run doctor(Object... more) {
        List<Object> line = new ArrayList<>(List.of("doctor"));
        flags.forEach((flag, value) -> line.addAll(List.of(flag, value)));
        line.addAll(List.of(more));
        return Run.ingot(line.toArray());
    }

    private Map<Path, Long> files() throws IOException {
        Map<Path, Long> changed = new TreeMap<>();
        try (Stream<Path> all = Files.walk(site)) {
            all.filter(Files::isRegularFile)
                    .forEach(file -> changed.put(file, file.toFile().lastModified()));
        }
        return changed;
    }

    private void edit(String from, String to) throws IOException {
        Path file = site.resolve("fleet/fleet.yaml");
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    @Test
    void passesASoundSiteAndChangesNothing() throws IOException {
        Map<Path, Long> before = files();

        doctor().expect(
                        0,
                        "The login may push.",
                        "The daemon will make one",
                        "profile os: Its image can be fetched",
                        "The power is off. The boot mode is uefi, and Secure Boot is off",
                        "IPMI shows neither",
                        "No check failed.");

        assertEquals(before, files());
        assertFalse(Files.exists(site.resolve("data")));
        for (SimulatedBmc bmc : List.of(redfish, ipmi))
            assertEquals(new SimulatedBmc.Counts(bmc.counts().requests(), 0, 0, 0), bmc.counts());
    }

    @Test
    void checksEachFirmwareFile() throws IOException {
        String digest = "sha256:" + "0".repeat(64);
        edit("spec: {image:", """
                spec: {firmware: {bios: {version: "2.4", url: "%s", checksum: "%s"},
                  bmc: {version: "7.1", url: "%s", checksum: "%s"}}, image:""".formatted(
                        Files.writeString(site.resolve("bios.bin"), "bios").toUri(),
                        digest,
                        site.resolve("absent.bin").toUri(),
                        digest));

        doctor(site.resolve("fleet"))
                .expect(
                        1,
                        "profile os: The file of its BIOS firmware 2.4 can be fetched.",
                        "profile os: The firmware file file://",
                        "absent.bin can't be fetched: there is no such file.",
                        "Correct url or checksum under firmware");
    }

    @Test
    void namesEveryFaultWithItsRemedyInOneRun() throws IOException {
        Files.delete(site.resolve("boot/initrd"));
        Files.delete(site.resolve("os.gz"));
        Files.writeString(site.resolve("secrets/bmc/password"), "wrong");
        flags.put("--key", Files.writeString(site.resolve("key"), "damaged"));
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            flags.put("--listen", "127.0.0.1:" + taken.getLocalPort());

            doctor().expect(
                            1,
                            "Stop the other program",
                            "lacks initrd.\n      Run: sudo ingot-build-installer",
                            "FAIL  key",
                            "there is no such file.\n      Correct image.url",
                            "refused the user name or password.\n      Correct the secret 'bmc'",
                            "6 checks failed.");
        }
        assertEquals(1, redfish.counts().refusedLogins());
    }

    @Test
    void checksHostsThatAreNotPushedYet() throws IOException {
        edit("52:54:00:00:00:01\"", "52:54:00:00:00:09\", architecture: aarch64");
        doctor().expect(0);
        doctor(site.resolve("fleet"))
                .expect(1, "no installer for aarch64", "does not list the bootMac 52:54:00:00:00:09");
    }

    @Test
    void failsForSecureBootUntilThereIsASignedLoader() throws IOException {
        chassis.faults.add(Fault.SECURE_BOOT);
        doctor().expect(1, "FAIL  n1: Secure Boot is on, and the boot files have no signed loader.");
        for (String name : List.of("shimx64.efi", "grubx64.efi")) Files.writeString(site.resolve("boot/" + name), "");
        doctor().expect(0, "Secure Boot is on.");
    }

    @Test
    void failsForARepositoryThatIsMissingOrTakesNoPush() {
        flags.put("--repo", site.resolve("absent"));
        doctor(site.resolve("fleet")).expect(1, "There is no repository", "n1: redfish+http");
        flags.put("--repo", site.resolve("fleet"));
        doctor().expect(1, "It can be fetched", "refused the push");
    }

    @Test
    void recordsARedfishBmcAndOverwritesNoFile() throws IOException {
        Path file = site.resolve("n1.json");
        doctor("--record-bmc", "n1", "--record-to", file).expect(0, "Read the file before you share it.");
        String recording = Files.readString(file);
        assertTrue(recording.contains(TestChassis.HARDWARE.model()), recording);
        assertFalse(recording.contains(TestChassis.HARDWARE.serial()), recording);

        doctor("--record-bmc", "n1", "--record-to", file).expect(1, "exists");
        doctor("--record-bmc", "n2").expect(1, "Only a Redfish BMC");
        doctor("--record-bmc", "n3").expect(1, "no valid Host");
    }

    @Test
    void sendsNoPasswordToAnAddressFromACommitThatTheDaemonWouldRefuse() throws IOException {
        String signer = new DaemonSigningKey(Key.generate()::sign).publicKey();
        flags.put("--allowed-signers", Files.writeString(site.resolve("signers"), "you@example.com " + signer + "\n"));

        doctor().expect(1, "FAIL  repository", "signed");

        assertEquals(0, redfish.counts().requests());
    }

    @Test
    void onlyWarnsOfBootFilesWithoutAToolkit() throws IOException {
        Files.delete(site.resolve("boot/toolkit"));
        for (String name :
                List.of("vmlinuz-aarch64", "initrd-aarch64", "ingot-aarch64.iso", "shimaa64.efi", "grubaa64.efi"))
            Files.writeString(site.resolve("boot/" + name), "");
        doctor().expect(0, "warn  boot files: They have no toolkit, which", "no toolkit for aarch64");
    }

    @Test
    void failsForAMissingIsoOnlyIfAHostBootsFromIt() throws IOException {
        Files.delete(site.resolve("boot/ingot.iso"));
        doctor().expect(0, "warn  boot files");
        edit("redfish+http", "redfish-virtualmedia+http");
        doctor(site.resolve("fleet")).expect(1, "FAIL  n1: The daemon's --boot-files lacks ingot.iso");
    }

    @Test
    void saysHowToCheckAFleetThatWasNeverPushed() {
        WorkTree.create(site.resolve("new"), site.resolve("empty.git")).close();
        flags.put("--repo", site.resolve("empty.git"));
        doctor().expect(1, "FAIL  documents", "ingot doctor DIR");
        doctor(site.resolve("fleet")).expect(0, "n1: redfish+http");
    }

    @Test
    @Tag("outside")
    void failsForAFileThatTheServicesUserCannotRead() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "Only root can act as another user.");
        Files.setPosixFilePermissions(site, PosixFilePermissions.fromString("rwxrwxrwx"));
        Files.setPosixFilePermissions(
                site.resolve("secrets/bmc/password"), PosixFilePermissions.fromString("rw-------"));

        doctor("--user", "nobody")
                .expect(
                        1,
                        "nobody can't read " + site.resolve("secrets/bmc/password"),
                        "nobody can't write " + site.resolve("origin.git"),
                        "2 checks failed.");
    }
}
