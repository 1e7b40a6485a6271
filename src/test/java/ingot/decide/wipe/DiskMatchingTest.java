package ingot.decide.wipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.drift.InputDigests;
import ingot.fleet.BootMode;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.RootDisk;
import ingot.fleet.harness.Repo;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFiles;
import ingot.status.Finding;
import ingot.status.host.Hardware;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import ingot.status.report.Disk.Access;
import ingot.status.report.InstallerInventory;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskMatchingTest {
    private static Disk disk(String name, String wwn, Disk.Details details) {
        return new Disk(name, 100L << 30, "PERC H730P", "S1", wwn, null, false, false, null, details);
    }

    private static Disk disk(String name, String wwn, Access access) {
        return disk(
                name,
                wwn,
                new Disk.Details(
                        "0:2:1:0",
                        "DELL",
                        "0x61866da0",
                        wwn,
                        "0x2a3b",
                        List.of("361866"),
                        List.of("/dev/disk/by-id/scsi-361866"),
                        access,
                        List.of(),
                        null));
    }

    private static DesiredState read(String hints) {
        String yaml = """
                {apiVersion: ingot/v1, kind: Host, metadata: {name: node}, spec: {
                  bmc: {address: "ipmi://bmc.test", credentials: bmc}, rootDisk: {%s}}}
                """.formatted(hints);
        return FleetReader.read(new TreeMap<>(Map.of("a.yaml", SourceFiles.of(yaml.getBytes(UTF_8)))));
    }

    private static RootDisk hints(String hints) {
        return read(hints).hosts().get("node").rootDisk();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "hctl: \"0:2:1:0\" | true | false",
                "hctl: \"0:2:1:1\" | false | false",
                "vendor: del | true | false",
                "vendor: HPE | false | false",
                "vendor: DELL, model: H740 | false | false",
                "model: h730 | true | true",
                "serialNumber: s1 | true | true",
                "serialNumber: S | false | false",
                "serial: 361866 | true | false",
                "wwn: 0x61866da0 | true | false",
                "wwn: 0x61866DA02A3B | true | true",
                "wwnWithExtension: 0x61866da02a3b | true | false",
                "wwnWithExtension: 0x61866da0 | false | false",
                "wwnVendorExtension: 0x2a3b | true | false",
                "wwnVendorExtension: 0x2a | false | false",
                "deviceName: /dev/disk/by-id/scsi-361866 | true | false",
                "deviceName: /dev/disk/by-id/scsi-36 | false | false"
            })
    void matchesAsMetal3DoesAndNeverWhatWasNotReported(String hints, boolean matches, boolean withOlderInstaller) {
        assertEquals(matches, DiskMatching.matches(hints(hints), disk("/dev/sda", "0x61866da02a3b", Access.NORMAL)));
        assertEquals(
                withOlderInstaller,
                DiskMatching.matches(hints(hints), disk("/dev/sda", "0x61866da02a3b", Disk.Details.NONE)));
    }

    @Test
    void refusesHintsThatAreMalformedOrGivenTwice() {
        assertTrue(read("hctl: sda").problems().toString().contains("0:2:0:0"));
        assertTrue(read("serial: a, serialNumber: b").problems().toString().contains("keep one"));
        assertFalse(read("serial: a, serialNumber: b").hosts().containsKey("node"));
    }

    @Test
    void aStoredDigestChangesOnlyWithANewHint() {
        String stored = InputDigests.digest("S1", null, null, null, null, null);
        assertEquals(stored, InputDigests.ofHints(hints("serial: S1")));
        assertEquals(stored, InputDigests.ofHints(hints("serialNumber: S1")));
        assertNotEquals(stored, InputDigests.ofHints(hints("serial: S1, vendor: DELL")));
    }

    @Test
    void leavesOutVirtualMediaAndStandbyPathsButNoFaultyDisk() {
        Disk live = disk("/dev/sda", "0x1", Access.NORMAL);
        Disk standby = disk("/dev/sdb", "0x1", Access.UNREADABLE);
        Disk faulty = disk("/dev/sdc", "0x2", Access.UNREADABLE);
        Disk medium = disk("/dev/sdd", null, Access.MEDIUM);
        assertEquals(List.of(live, faulty), DiskMatching.real(List.of(live, standby, faulty, medium)));
        assertEquals(DiskMatching.key(live, List.of(live)), DiskMatching.key(live, List.of(live, standby)));
    }

    @Test
    void aStandbyPathOrAMediumIsNoSecondDiskForRequires() {
        String yaml = """
                {apiVersion: ingot/v1, kind: Host, metadata: {name: node}, spec: {
                  bmc: {address: "ipmi://bmc.test", credentials: bmc}, bootMac: "00:00:5e:00:53:01", profile: os}}
                ---
                {apiVersion: ingot/v1, kind: Profile, metadata: {name: os}, spec: {
                  image: {url: "http://images.test/os.raw", checksum: "sha256:%s"}, requires: {disks: 2}}}
                """.formatted("ab".repeat(32));
        Host host = FleetReader.read(new TreeMap<>(Map.of("a.yaml", SourceFiles.of(yaml.getBytes(UTF_8)))))
                .hosts()
                .get("node");
        for (Access second : Access.values()) {
            var report = new Call.Report(
                    "boot",
                    BootMode.UEFI,
                    List.of(),
                    null,
                    List.of(
                            disk("/dev/sda", "0x1", Access.NORMAL),
                            disk("/dev/sdb", second == Access.NORMAL ? "0x2" : "0x1", second)),
                    InstallerInventory.NOTHING);
            Finding unfit = HardwareRequirements.beforeWrite(host, Hardware.UNKNOWN, report);
            if (second == Access.NORMAL) assertNull(unfit);
            else assertTrue(unfit.message().contains("2 disks, and the machine has 1"), unfit.message());
        }
    }

    private static Disk port(String name, String vendor, String signature) {
        return disk(
                name,
                "0x5000c500",
                new Disk.Details(
                        "0:0:1:0",
                        vendor,
                        null,
                        null,
                        null,
                        List.of(),
                        List.of(),
                        Access.NORMAL,
                        List.of(signature),
                        null));
    }

    @Test
    void theTwoPortsOfASasDiskAreOneDiskUnderEitherName() {
        List<Disk> ports = List.of(port("/dev/sda", "SEAGATE", "ext4"), port("/dev/sdb", "SEAGATE", "ext4"));
        assertEquals(List.of(ports.get(0)), DiskMatching.real(ports));
        assertEquals(List.of(ports.get(1)), DiskMatching.real(ports, hints("deviceName: /dev/sdb")));
        assertEquals("serial S1", DiskMatching.key(ports.get(1), ports));
    }

    @ParameterizedTest
    @CsvSource({"ATA, ext4", "SEAGATE, xfs"})
    void disksThatOnlyShareTheirNamesStayTwo(String vendor, String signatureOfTheSecond) {
        List<Disk> twins = List.of(port("/dev/sda", vendor, "ext4"), port("/dev/sdb", vendor, signatureOfTheSecond));
        assertEquals(twins, DiskMatching.real(twins));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            serial: [a, b]                              | only a mirror takes
            mirror: true, serial: a                     | list both
            mirror: true, wwn: [0x1, 0X1]               | list both
            mirror: true, serial: [a, b, c]             | must list two values
            mirror: true, model: []                     | must list two values
            minSizeGigabytes: 9, maxSizeGigabytes: 8    | is below minSizeGigabytes
            pick: largest                               | write one of smallest
            """)
    void hintsThatCanChooseNoDisksAreAProblem(String hints, String words) {
        Repo.assertOneProblem(read(hints), "a.yaml:2: ", words);
    }
}
