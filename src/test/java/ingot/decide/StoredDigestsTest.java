package ingot.decide;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.decide.cluster.ClusterDecider;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InputDigests;
import ingot.decide.drift.InstallDrift;
import ingot.decide.drift.ProfileHistory;
import ingot.decide.wipe.DiskMatching;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.harness.Release010;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.report.Disk;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Pins the digests in status files to the values that release 0.1.0 computed. If one changed, an upgraded daemon would
 * take unchanged documents for changed ones, and would reinstall every host under {@code onChange: rolling}. When a
 * test here fails, fix the code and leave the expected value alone.
 */
class StoredDigestsTest {
    private static final DesiredState FLEET = Release010.declared();

    /** Returns the record of a worker of prod that runs an install, from which every sample host differs. */
    private static HostDraft installed() throws IOException {
        HostDraft record = Release010.memberBeingRolled().edit();
        record.attempt = null;
        record.departure = null;
        record.partial = null;
        record.machine = null;
        record.membership = record.membership.at(Membership.Step.JOINED, null);
        return record;
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "plain, 74de9e49e11be0cf, fe0103554decb17f, 0e3a9b14e5773fd7",
        "member, d2236707ea2ed4c5, dbbf3b94ea2b6caf, 3dc183fd3d37a2b3",
        "tuned, 833c6f862eb57cb6, bbe6b2f5aae44aac, 09647ad1618a6d4f"
    })
    void whatAnInstallIsMadeFrom(String name, String install, String setup, String ofProfile) {
        Host host = FLEET.hosts().get(name);
        Profile profile = FLEET.profileOf(host);
        assertEquals(
                List.of(install, setup, ofProfile),
                List.of(
                        InputDigests.ofInstall(host, profile),
                        InputDigests.ofSetup(host, profile),
                        InputDigests.ofProfile(profile)));
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "plain, b0f66adc83641586, 1b8caf01fe427e31",
        "member, 2de45e8f1e193527, 6a427abaf98e2aa0",
        "tuned, 99bb839d17a06da9, 2449e30aa795e4eb",
        "retired, 7782b84cf6ddba0a, 1e318858bd4af50c",
        "power-only, b0f66adc83641586, 8e8044732dd014c6"
    })
    void hintsAndDocuments(String name, String hints, String documents) {
        Host host = FLEET.hosts().get(name);
        assertEquals(
                List.of(hints, documents),
                List.of(InputDigests.ofHints(host.rootDisk()), InputDigests.ofDocuments(host, FLEET)));
    }

    @Test
    void theNamesOfEarlierInstalls() throws IOException {
        Host host = FLEET.hosts().get("member");
        assertEquals(
                List.of("07514d6bbba56583", "55807efff41f6fcd", "f42bf3790f0f3e6d", "4d659ca2592ab7c0"),
                InstallDrift.inputsOf(host, FLEET.profileOf(host), installed().install, ProfileHistory.NONE)
                        .earlier());
    }

    @Test
    void aClustersComponentsAndTheObservedRevision() {
        assertEquals(
                List.of("3425c1604ec3e807", "7584fe4c9451732b"),
                List.of(
                        ClusterDecider.digest(FLEET.clusters().get("prod").components()),
                        FleetSummary.digest(FLEET, Set.of("plain"))));
    }

    @Test
    void theKeysOfDisks() {
        List<Disk> disks = List.of(
                disk("/dev/sda", "S1", "0x5001", "/dev/disk/by-path/pci-0000:00:17.0-ata-1"),
                disk("/dev/sdb", "SHARED", "0x5002", "/dev/disk/by-path/pci-0000:00:17.0-ata-2"),
                disk("/dev/sdc", "SHARED", null, "/dev/disk/by-path/pci-0000:00:17.0-ata-3"),
                disk("/dev/sdd", null, null, null));
        assertEquals(
                List.of(
                        "serial S1",
                        "wwn 0x5002",
                        "/dev/disk/by-path/pci-0000:00:17.0-ata-3 of 480000000000 bytes",
                        "/dev/sdd of 480000000000 bytes"),
                disks.stream().map(disk -> DiskMatching.key(disk, disks)).toList());
    }

    private static Disk disk(String name, String serial, String wwn, String byPath) {
        return new Disk(name, 480_000_000_000L, "SSD", serial, wwn, byPath, false, false, null, Disk.Details.NONE);
    }

    /** The first digest is stored as {@code cleared.of}, and the second as {@code heldFor}. */
    @ParameterizedTest(name = "{0} of {1}")
    @CsvSource({
        "TAKE_OVER, plain, 44582ee76bb547ba, a2de6506feb74aec",
        "TAKE_OVER, member, 20f96def3a95938c, eda46061841a41f0",
        "REINSTALL, tuned, 9ef4593f98e5fc80, 3c380bbcca411d84",
        "ROLL, plain, 54251268db8d590b, 4b8edb451e3e33fe",
        "ROLL, member, 422f167caf112c0e, f81e7717f3855c86",
        "ROLL_BACK, member, 422f167caf112c0e, f81e7717f3855c86",
        "ERASE, retired, 7525486fff51caa1, 2bf1781a0bc70a21",
        "POWER_OFF, power-only, 2a95909db3f68e1d, 3533836d67284192",
        "LEAVE, power-only, c9d863c38cfeaff5, b1c103a1100ba152"
    })
    void whatIsClearedOrHeld(String kind, String name, String cleared, String heldFor) throws IOException {
        HostDraft record = kind.equals("TAKE_OVER") ? HostRecord.NEW.edit() : installed();
        if (!Set.of("ROLL_BACK", "LEAVE").contains(kind)) record.membership = null;
        var wanted = ClearanceCheck.wanted(FLEET.hosts().get(name), record.build());
        assertEquals(
                List.of(kind, cleared, heldFor),
                List.of(wanted.kind().name(), wanted.digest(), ClearanceCheck.holdDigest(wanted, FLEET.policy())));
    }
}
