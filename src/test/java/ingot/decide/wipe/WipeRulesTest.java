package ingot.decide.wipe;

import static ingot.decide.harness.DecisionScene.FLEET;
import static ingot.decide.harness.DecisionScene.MAC;
import static ingot.decide.harness.DecisionScene.OTHER_UUID;
import static ingot.decide.harness.DecisionScene.UUID;
import static ingot.decide.harness.DecisionScene.machine;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.decide.attempt.AttemptSteps;
import ingot.decide.confirm.ConfirmationTargets;
import ingot.decide.harness.DecisionScene;
import ingot.decide.identity.MachineIdentity;
import ingot.fleet.BootMode;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.DiskMark;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Stamp;
import ingot.status.host.Target;
import ingot.status.report.Call;
import ingot.status.report.Devices;
import ingot.status.report.Disk;
import ingot.status.report.ImageState;
import ingot.status.report.InstallerAbility;
import ingot.status.report.InstallerInventory;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tests which disks ingot writes, given an installer's report. The disk "a" has the serial S-a, and the first disk is
 * /dev/sda.
 */
class WipeRulesTest {
    private static final long SIZE = 100L << 30;
    private static final String TAKEOVER = "takeover: true";
    private static final String RAISED = "reinstall: 1";
    private static final String RETIRED = "state: retired";
    private static final String BY_NAME = "rootDisk: {deviceName: /dev/sda}";
    private static final Target OWN_A = new Target(Target.Kind.OWN_DISK, "serial S-a", SIZE, "this host's install");
    private static final Target DATA_A = new Target(Target.Kind.DISK, "serial S-a", SIZE, "data (ext4)");
    private static final Target DATA_B = new Target(Target.Kind.DISK, "serial S-b", SIZE, "data (ext4)");

    private record Content(String id, boolean data, Stamp stamp, DiskMark mark, List<String> signatures) {
        Content(String id, boolean data, Stamp stamp, DiskMark mark) {
            this(id, data, stamp, mark, List.of());
        }
    }

    private static Content blank(String id) {
        return new Content(id, false, null, null);
    }

    private static Content data(String id) {
        return holding(id, "ext4");
    }

    private static Content holding(String id, String signature) {
        return new Content(id, true, null, null, List.of(signature));
    }

    private static Content marked(String id, String fleet, String host) {
        return new Content(id, true, null, new DiskMark(fleet, host));
    }

    private static Content stamped(String id, String fleet, String host, int reinstall, String attempt) {
        return new Content(id, true, new Stamp(host, reinstall, "sha256:0", attempt, fleet, null), null);
    }

    /** The install that {@link DecisionScene#installed} has on record. */
    private static Content own(String id) {
        return stamped(id, FLEET, "node", 0, "one");
    }

    private static final class Report {
        final List<Content> disks;
        List<String> serials = List.of("SN1");
        String uuid = UUID;
        List<String> macs = List.of(MAC);
        List<String> unclaimed = List.of();
        Set<InstallerAbility> abilities = Set.of(InstallerAbility.values());
        BootMode mode = BootMode.UEFI;
        String boot = "boot";
        /** The sizes of the first disks, in GiB. */
        List<Integer> sizes = List.of();

        Report(Content... disks) {
            this.disks = List.of(disks);
        }

        Report with(Consumer<Report> change) {
            change.accept(this);
            return this;
        }

        Report byOldInstaller() {
            return with(report -> report.abilities = Set.of());
        }

        Report from(String serial, String id, String mac) {
            serials = serial == null ? List.of() : List.of("BOARD", serial);
            uuid = id;
            macs = List.of(mac);
            return this;
        }

        Call.Report call() {
            List<Disk> reported = disks.stream()
                    .map(disk -> new Disk(
                            "/dev/sd" + (char) ('a' + disks.indexOf(disk)),
                            disks.indexOf(disk) < sizes.size() ? (long) sizes.get(disks.indexOf(disk)) << 30 : SIZE,
                            "Model",
                            "S-" + disk.id(),
                            "0x500" + disk.id(),
                            null,
                            false,
                            disk.data(),
                            disk.stamp(),
                            new Disk.Details(
                                    null,
                                    null,
                                    null,
                                    null,
                                    null,
                                    List.of(),
                                    List.of("/dev/disk/by-id/ata-" + disk.id()),
                                    Disk.Access.NORMAL,
                                    disk.signatures(),
                                    disk.mark())))
                    .toList();
            return new Call.Report(
                    boot,
                    mode,
                    serials,
                    uuid,
                    reported,
                    new InstallerInventory(
                            null, null, null, 1, 4096, macs, unclaimed, abilities, Devices.UNKNOWN, null, null));
        }
    }

    private static Report sees(Content... disks) {
        return new Report(disks);
    }

    private static DecisionScene fresh(String... fields) {
        return new DecisionScene().says(fields).cleared();
    }

    private static DecisionScene installed(String... fields) {
        return new DecisionScene().says(BY_NAME).installed().says(fields).cleared();
    }

    private static DecisionScene rehinted(String hints, String... fields) {
        return new DecisionScene().installed().says(hints).says(fields).cleared();
    }

    private static DecisionScene adopted(String... fields) {
        return new DecisionScene().adopted().says(fields).cleared();
    }

    private static Consumer<DecisionScene> beganToWrite(String id) {
        return scene -> scene.record.partial = "serial S-" + id;
    }

    static Stream<Arguments> firstInstalls() {
        return Stream.of(
                arguments("a blank disk is written", fresh(), sees(blank("a")), "write a"),
                arguments("data is held", fresh(), sees(data("a")), "hold a"),
                arguments(
                        "a raised number takes nothing over",
                        fresh(RAISED, "rootDisk: {serial: S-a}"),
                        sees(data("a")),
                        "hold a"),
                arguments("takeover covers the only disk", fresh(TAKEOVER), sees(data("a")), "write a"),
                arguments(
                        "but not beside a controller without a driver",
                        fresh(TAKEOVER),
                        sees(data("a")).with(r -> r.unclaimed = List.of("0000:03:00.0")),
                        "hold a"),
                arguments(
                        "nor once another disk has been seen beside it",
                        fresh(TAKEOVER).with(s -> s.record.marks.add(Mark.HAD_SEVERAL_DISKS)),
                        sees(data("a")),
                        "hold a"),
                arguments(
                        "an installer that can't tell of controllers is believed",
                        fresh(TAKEOVER),
                        sees(data("a")).byOldInstaller(),
                        "write a"),
                arguments(
                        "unless the BMC lists more disks",
                        fresh(TAKEOVER).showing(DecisionScene.TWO_DISKS),
                        sees(data("a")).byOldInstaller(),
                        "hold a"),
                arguments(
                        "takeover covers a disk that a serial names",
                        fresh(TAKEOVER, "rootDisk: {serial: S-b}"),
                        sees(data("a"), data("b")),
                        "write b"),
                arguments(
                        "or a WWN, in any spelling",
                        fresh(TAKEOVER, "rootDisk: {wwn: naa.500B}"),
                        sees(data("a"), data("b")),
                        "write b"),
                arguments(
                        "or a by-id link",
                        fresh(TAKEOVER, "rootDisk: {deviceName: /dev/disk/by-id/ata-b}"),
                        sees(data("a"), data("b")),
                        "write b"),
                arguments("but not a kernel name", fresh(TAKEOVER, BY_NAME), sees(data("a"), data("b")), "hold a"),
                arguments(
                        "nor a shared file system",
                        fresh(TAKEOVER),
                        sees(holding("a", "VMFS_volume_member")),
                        "hold a"),
                arguments(
                        "nor another host's install",
                        fresh(TAKEOVER),
                        sees(stamped("a", FLEET, "other", 0, "x")),
                        "hold a"),
                arguments(
                        "nor that of a namesake in another fleet",
                        fresh(TAKEOVER, RAISED),
                        sees(stamped("a", "beef", "node", 0, "x")),
                        "hold a"),
                arguments(
                        "nor a stamp that can't be read",
                        fresh(TAKEOVER),
                        sees(new Content("a", true, Stamp.UNREADABLE, null)),
                        "hold a"),
                arguments(
                        "another host's install on another disk is held too",
                        fresh("rootDisk: {serial: S-b}"),
                        sees(stamped("a", FLEET, "other", 0, "x"), blank("b")),
                        "hold a"),
                arguments(
                        "a daemon without records does not trust takeover",
                        fresh(TAKEOVER).marked(Mark.TAKEOVER_IN_DOUBT),
                        sees(data("a")),
                        "hold a"),
                arguments("the host's own stamp is adopted", fresh(TAKEOVER), sees(own("a")), "adopt"),
                arguments("so is one of format 1", fresh(TAKEOVER), sees(stamped("a", null, "node", 0, "x")), "adopt"),
                arguments("no disk", fresh(), sees(), "NoDiskVisible"),
                arguments("two disks and no hint", fresh(TAKEOVER), sees(blank("a"), data("b")), "SeveralDisksMatch"),
                arguments(
                        "a hint that fits none", fresh("rootDisk: {serial: S-c}"), sees(blank("a")), "NoDiskMatches"));
    }

    static Stream<Arguments> unfinishedWrites() {
        return Stream.of(
                arguments("the host's own mark is no data", fresh(), sees(marked("a", FLEET, "node")), "write a"),
                arguments("another host's mark is", fresh(), sees(marked("a", FLEET, "other")), "hold a"),
                arguments("so is another fleet's", fresh(), sees(marked("a", "beef", "node")), "hold a"),
                arguments(
                        "without the mark, someone has used the disk since",
                        fresh().with(beganToWrite("a")),
                        sees(data("a")),
                        "hold a"),
                arguments(
                        "for an installer that leaves no marks, the record speaks",
                        fresh().with(beganToWrite("a")),
                        sees(data("a")).byOldInstaller(),
                        "write a"),
                arguments(
                        "until ingot stops watching, which spends takeover too",
                        fresh(TAKEOVER).with(beganToWrite("a")).marked(Mark.WRITE_UNWATCHED),
                        sees(data("a")).byOldInstaller(),
                        "hold a"));
    }

    static Stream<Arguments> reinstalls() {
        return Stream.of(
                arguments(
                        "a higher number overwrites the install",
                        installed(RAISED),
                        sees(own("a"), data("b")),
                        "write a"),
                arguments(
                        "a copy of it on another disk is held", installed(RAISED), sees(own("b"), own("a")), "hold b"),
                arguments(
                        "also one with a stamp of format 1",
                        installed(RAISED),
                        sees(stamped("a", null, "node", 0, "one")).byOldInstaller(),
                        "write a"),
                arguments(
                        "whatever the kernel calls its disk",
                        installed(RAISED, TAKEOVER),
                        sees(data("b"), own("a")),
                        "write a"),
                arguments(
                        "a blank disk replaces a dead one", installed(RAISED), sees(blank("c"), data("b")), "write c"),
                arguments(
                        "a data disk does not, since takeover is spent",
                        installed(RAISED, TAKEOVER),
                        sees(data("b")),
                        "hold b"),
                arguments(
                        "nor does a disk with what is left of an earlier install",
                        installed(RAISED),
                        sees(marked("b", FLEET, "node")),
                        "hold b"),
                arguments(
                        "unless ingot began this install on it",
                        installed(RAISED).with(beganToWrite("b")),
                        sees(marked("b", FLEET, "node")),
                        "write b"),
                arguments(
                        "a system that was installed by hand since is held",
                        installed(RAISED),
                        sees(data("b"), data("a")),
                        "hold a"),
                arguments(
                        "a stamp that has the number already is adopted",
                        installed(RAISED),
                        sees(stamped("a", FLEET, "node", 1, "x")),
                        "adopt"),
                arguments(
                        "an unknown stamp of this fleet with a lower number is overwritten",
                        installed(RAISED),
                        sees(stamped("a", FLEET, "node", 0, "x")),
                        "write a"),
                arguments(
                        "an unknown stamp of format 1 is held",
                        installed(RAISED),
                        sees(stamped("a", null, "node", 0, "x")),
                        "hold a"),
                arguments(
                        "also after it was adopted",
                        installed(RAISED).marked(Mark.UNPROVEN_STAMP),
                        sees(stamped("a", null, "node", 0, "one")),
                        "hold a"),
                arguments(
                        "a roll raises no number, so it holds a second install",
                        rolled(),
                        sees(own("a"), stamped("b", FLEET, "node", 0, "x")),
                        "hold b"),
                arguments(
                        "and adopts one that has replaced the install on record",
                        rolled(),
                        sees(stamped("a", FLEET, "node", 0, "x")),
                        "adopt"),
                arguments(
                        "new hints move the root, and disable the old install",
                        rehinted("rootDisk: {serial: S-b}", RAISED),
                        sees(own("a"), blank("b")),
                        "write b a"),
                arguments(
                        "which an old installer can't",
                        rehinted("rootDisk: {serial: S-b}", RAISED),
                        sees(own("a"), blank("b")).byOldInstaller(),
                        "BootFilesOutdated"),
                arguments(
                        "new hints do not reach to data",
                        rehinted("rootDisk: {serial: S-b}", RAISED, TAKEOVER),
                        sees(own("a"), data("b")),
                        "hold b"),
                arguments(
                        "an adopted host's disk goes if a serial names it",
                        adopted(RAISED, "rootDisk: {serial: S-a}"),
                        sees(data("b"), data("a")),
                        "write a"),
                arguments("not by a kernel name", adopted(RAISED, BY_NAME), sees(data("b"), data("a")), "hold b"),
                arguments("not as the only disk", adopted(RAISED, TAKEOVER), sees(data("a")), "hold a"),
                arguments(
                        "not by a record that was edited",
                        adopted(RAISED, "rootDisk: {serial: S-a}").marked(Mark.UNVERIFIED),
                        sees(data("a")),
                        "hold a"),
                arguments(
                        "not a second time, after a write that ingot has not watched since",
                        adopted(RAISED, "rootDisk: {serial: S-a}").marked(Mark.WRITE_UNWATCHED),
                        sees(data("a")),
                        "hold a"),
                arguments(
                        "not where ingot only found its own install gone",
                        adopted(RAISED, "rootDisk: {serial: S-a}").marked(Mark.UNPROVEN_STAMP),
                        sees(data("a")),
                        "hold a"),
                arguments(
                        "not on a machine that was never adopted",
                        new DecisionScene()
                                .adopted()
                                .showing(machine("SN2", UUID, MAC))
                                .says(RAISED, "rootDisk: {serial: S-a}")
                                .cleared(),
                        sees(data("a")),
                        "hold a"));
    }

    private static DecisionScene rolled() {
        DecisionScene scene = new DecisionScene().installed().with(s -> s.profile = "onChange: rolling");
        scene.record.departure = new Disruption(Disruption.Purpose.ROLL, Disruption.Step.CLEAR, "one");
        return scene.cleared();
    }

    static Stream<Arguments> confirmations() {
        return Stream.of(
                arguments("a confirmed disk is written", fresh().cleared(DATA_A), sees(data("a")), "write a"),
                arguments(
                        "whatever the kernel calls it now",
                        fresh(BY_NAME).cleared(DATA_A),
                        sees(data("b"), data("a")),
                        "write a"),
                arguments(
                        "not if it holds something else by now",
                        fresh().cleared(DATA_A),
                        sees(holding("a", "xfs")),
                        "hold a"),
                arguments("nor is another disk", fresh().cleared(DATA_B), sees(data("a")), "hold a"),
                arguments(
                        "not even by takeover, once the confirmed one is gone",
                        fresh(TAKEOVER).cleared(DATA_B),
                        sees(data("a")),
                        "hold a"));
    }

    static Stream<Arguments> erasures() {
        Target wholeB = new Target(Target.Kind.WHOLE_DISK, "serial S-b", SIZE, "nothing");
        Target ownB = new Target(Target.Kind.OWN_DISK, "serial S-b", SIZE, "this host's install");
        return Stream.of(
                arguments("retiring needs a confirmation of the disk", installed(RETIRED), sees(own("a")), "hold a"),
                arguments(
                        "and erases the install's disk, whatever the hint",
                        installed(RETIRED).cleared(OWN_A),
                        sees(data("b"), own("a")),
                        "write a"),
                arguments(
                        "and every other with something of this host's",
                        installed(RETIRED).cleared(OWN_A, ownB),
                        sees(own("a"), marked("b", FLEET, "node")),
                        "write a b"),
                arguments(
                        "which must have been named too",
                        installed(RETIRED).cleared(OWN_A),
                        sees(own("a"), marked("b", FLEET, "node")),
                        "hold a b"),
                arguments(
                        "an old installer can erase both",
                        installed(RETIRED).cleared(OWN_A, ownB),
                        sees(own("a"), marked("b", FLEET, "node")).byOldInstaller(),
                        "write a b"),
                arguments(
                        "but not what has replaced the install",
                        installed(RETIRED).cleared(OWN_A),
                        sees(data("a")),
                        "adopt"),
                arguments(
                        "an installer that sees no disk proves nothing",
                        installed(RETIRED).cleared(OWN_A),
                        sees(),
                        "NoDiskVisible"),
                arguments(
                        "erase: all takes the disks that were listed",
                        installed(RETIRED, "erase: all").cleared(OWN_A, wholeB),
                        sees(data("b"), own("a")),
                        "write a b"),
                arguments(
                        "not one that has come since",
                        installed(RETIRED, "erase: all").cleared(OWN_A, wholeB),
                        sees(own("a"), data("b"), data("c")),
                        "hold a b c"),
                arguments(
                        "nor a shared file system",
                        installed(RETIRED, "erase: all").cleared(OWN_A, wholeB),
                        sees(own("a"), holding("b", "gfs2")),
                        "hold a b"),
                arguments(
                        "an adopted host's disk is named before it is erased",
                        adopted(RETIRED, "rootDisk: {serial: S-a}"),
                        sees(data("a")),
                        "hold a"),
                arguments(
                        "an erasure needs no image, and no fit machine",
                        installed(RETIRED).cleared(OWN_A).with(s -> s.image = null),
                        sees(own("a")).with(r -> r.mode = BootMode.BIOS),
                        "write a"));
    }

    static Stream<Arguments> machines() {
        String other = "52:54:00:00:00:99";
        return Stream.of(
                arguments(
                        "another machine", fresh(), sees(blank("a")).from("SN2", OTHER_UUID, MAC), "IdentityMismatch"),
                arguments(
                        "a report that shows no identity",
                        fresh(),
                        sees(blank("a")).from(null, null, MAC),
                        "IdentityMismatch"),
                arguments(
                        "a placeholder is no serial",
                        fresh(),
                        sees(blank("a")).from("To be filled by O.E.M.", OTHER_UUID, MAC),
                        "IdentityMismatch"),
                arguments(
                        "a sibling with the chassis's serial",
                        fresh(),
                        sees(blank("a")).from("SN1", OTHER_UUID, other),
                        "IdentityMismatch"),
                arguments(
                        "the serial and a port outweigh the UUID",
                        fresh(TAKEOVER),
                        sees(data("a")).from(" sn1 ", OTHER_UUID, MAC),
                        "write a"),
                arguments(
                        "a serial alone does for a blank disk",
                        fresh().showing(machine("SN1", UUID)),
                        sees(blank("a")).from("SN1", OTHER_UUID, MAC),
                        "write a"),
                arguments(
                        "but not for data",
                        fresh(TAKEOVER).showing(machine("SN1", UUID)),
                        sees(data("a")).from("SN1", OTHER_UUID, MAC),
                        "hold a"),
                arguments(
                        "the UUID in the other byte order",
                        fresh(),
                        sees(blank("a")).from("SN2", "33221100-5544-7766-8899-AABBCCDDEEFF", MAC),
                        "write a"),
                arguments(
                        "a BMC that shows no identity",
                        fresh().showing(machine(null, null)),
                        sees(blank("a")).from(null, null, MAC),
                        "write a"),
                arguments(
                        "systemSerial replaces the BMC's",
                        fresh("systemSerial: SN2"),
                        sees(blank("a")).from("SN2", OTHER_UUID, MAC),
                        "write a"),
                arguments(
                        "but does not outweigh a UUID and MACs that differ",
                        fresh("systemSerial: SN1"),
                        sees(blank("a")).from("SN1", OTHER_UUID, "52:54:00:00:00:99"),
                        "hold the machine"),
                arguments(
                        "nor the UUID of a BMC that lists no MACs",
                        fresh("systemSerial: SN2").with(scene -> scene.record.hardware = machine(null, UUID)),
                        sees(blank("a")).from("SN2", OTHER_UUID, MAC),
                        "hold the machine"),
                arguments(
                        "until the machine is confirmed",
                        fresh("systemSerial: SN1")
                                .with(scene -> scene.record.confirmedMachine =
                                        MachineIdentity.idOf(scene.host(), scene.record.hardware)),
                        sees(blank("a")).from("SN1", OTHER_UUID, "52:54:00:00:00:99"),
                        "write a"),
                arguments(
                        "a declared serial must be there",
                        fresh("systemSerial: SN2"),
                        sees(blank("a")),
                        "IdentityMismatch"),
                arguments(
                        "the wrong boot mode",
                        fresh(),
                        sees(blank("a")).with(r -> r.mode = BootMode.BIOS),
                        "WrongBootMode"),
                arguments(
                        "too few CPUs",
                        fresh().with(s -> s.profile = "requires: {cpus: 2}"),
                        sees(blank("a")),
                        "RequirementsNotMet"));
    }

    static Stream<Arguments> theLastMoment() {
        return Stream.of(
                arguments("the host has been paused", fresh().says("state: paused"), sees(blank("a")), "WITHDRAW"),
                arguments(
                        "its clearance is gone",
                        fresh().with(s -> s.record.cleared = null),
                        sees(blank("a")),
                        "WITHDRAW"),
                arguments(
                        "the image is not verified",
                        fresh().with(s -> s.image = new ImageState.Fetching()),
                        sees(blank("a")),
                        "AWAIT_INPUT"),
                arguments(
                        "the permit is not pushed",
                        fresh().with(s -> s.pushed = false),
                        sees(blank("a")),
                        "AWAIT_PUSH"),
                arguments(
                        "the daemon may have been replaced",
                        fresh().with(s -> s.current = false),
                        sees(blank("a")),
                        "AWAIT_PUSH"),
                arguments(
                        "Git is down",
                        fresh().with(s -> s.git = new Finding(Reason.GIT_UNREACHABLE, "")),
                        sees(blank("a")),
                        "AWAIT_PUSH"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({
        "firstInstalls",
        "unfinishedWrites",
        "reinstalls",
        "confirmations",
        "erasures",
        "machines",
        "theLastMoment"
    })
    void judges(String situation, DecisionScene scene, Report report, String expected) {
        boolean retired = scene.spec.contains(RETIRED);
        scene.attempting(retired ? Attempt.Purpose.ERASE : Attempt.Purpose.INSTALL, Attempt.Step.INSTALL);
        assertEquals(expected, words(permitted(scene, report)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pick: smallest                                   | 900 200 400 | S-b
            pick: smallest, minSizeGigabytes: 300            | 900 200 400 | S-c
            pick: smallest                                   | 900 200 200 | SeveralDisksMatch
            maxSizeGigabytes: 200                            | 900 200 400 | S-b
            maxSizeGigabytes: 199                            | 900 200 400 | NoDiskMatches
            mirror: true, pick: smallest                     | 900 200 400 | S-b S-c
            mirror: true, pick: smallest                     | 200 900 200 | S-a S-c
            mirror: true, pick: smallest                     | 400 200 400 | SeveralDisksMatch
            mirror: true, maxSizeGigabytes: 500              | 900 200 400 | S-b S-c
            mirror: true, maxSizeGigabytes: 300              | 900 200 400 | NoDiskMatches
            mirror: true                                     | 900 200 400 | SeveralDisksMatch
            mirror: true, serial: [S-c, s-a]                 | 900 200 400 | S-a S-c
            mirror: true, model: [Model, X], pick: smallest  | 900 200 400 | NoDiskMatches
            mirror: true, serial: [S-c, S-x]                 | 900 200 400 | NoDiskMatches
            """)
    void hintsChooseBySizeAndNeverGuess(String hints, String sizes, String expected) {
        Report report = sees(blank("a"), blank("b"), blank("c"));
        report.sizes = Stream.of(sizes.split(" ", -1)).map(Integer::valueOf).toList();
        DecisionScene scene =
                fresh("rootDisk: {" + hints + "}").attempting(Attempt.Purpose.INSTALL, Attempt.Step.INSTALL);
        WipeRules.Verdict verdict = permitted(scene, report);
        assertEquals(
                expected,
                verdict instanceof WipeRules.Allowed allowed
                        ? allowed.disks().stream().map(Disk::serial).collect(Collectors.joining(" "))
                        : ((WipeRules.Refused) verdict).why().reason().toString());
    }

    @Test
    void anAttemptThatOnlyStartsTheInstalledSystemGetsNoOrder() {
        DecisionScene scene = new DecisionScene().installed().attempting(Attempt.Purpose.BOOT, Attempt.Step.FIRST_BOOT);
        scene.record.install = new Install(
                "one", "node", 0, "sha256:0", "serial S-a", null, "", scene.record.install.hints(), true, null);
        assertTrue(AttemptSteps.stillWanted(scene.turn(), scene.host(), scene.record.attempt));
        assertEquals("WITHDRAW", words(judge(scene, sees(own("a")))));
    }

    @Test
    void anOrderNeedsAPermitForThisVeryBootAndWork() {
        DecisionScene scene = fresh().attempting(Attempt.Purpose.INSTALL, Attempt.Step.INSTALL);
        assertEquals("needs a permit", words(judge(scene, sees(blank("a")))));
        assertEquals("write a", words(permitted(scene, sees(blank("a")))));
        assertEquals("needs a permit", words(judge(scene, sees(blank("a")).with(r -> r.boot = "later"))));
        assertEquals("WITHDRAW", words(judge(scene, sees(blank("b")))));
    }

    @Test
    void aHeldDiskIsNamedByItsSerialItsSizeAndWhatIsOnIt() {
        DecisionScene scene = fresh().attempting(Attempt.Purpose.INSTALL, Attempt.Step.INSTALL);
        var held = (WipeRules.Held) judge(scene, sees(holding("a", "isw_raid_member")));
        assertEquals(
                "The disk serial S-a (100 GiB) contains a member of a RAID array (isw_raid_member).",
                ConfirmationTargets.describe(held.targets()));
    }

    private static WipeRules.Verdict judge(DecisionScene scene, Report report) {
        return WipeRules.judge(scene.turn(), scene.host(), scene.record.attempt, report.call());
    }

    /** Returns the verdict once the permit that the first verdict asks for is on record. */
    private static WipeRules.Verdict permitted(DecisionScene scene, Report report) {
        if (judge(scene, report) instanceof WipeRules.NeedsPermit needed)
            scene.record.attempt =
                    scene.record.attempt.permitting(new Attempt.Permit(report.boot, needed.work(), null));
        return judge(scene, report);
    }

    private static String words(WipeRules.Verdict verdict) {
        if (verdict instanceof WipeRules.Allowed allowed)
            return "write " + ids(allowed.disks().stream().map(Disk::serial));
        if (verdict instanceof WipeRules.Held held)
            return held.disks().isEmpty()
                    ? "hold the machine"
                    : "hold " + ids(held.targets().stream().map(Target::name));
        if (verdict instanceof WipeRules.Refused refused)
            return refused.why().reason().toString();
        if (verdict instanceof WipeRules.NeedsPermit) return "needs a permit";
        return verdict instanceof WipeRules.Unrecorded ? "adopt" : verdict.toString();
    }

    private static String ids(Stream<String> serials) {
        return serials.map(serial -> serial.substring(serial.length() - 1)).collect(joining(" "));
    }
}
