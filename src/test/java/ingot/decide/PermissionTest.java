package ingot.decide;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import ingot.fleet.BootMode;
import ingot.fleet.FleetReader;
import ingot.fleet.Host;
import ingot.fleet.SourceFiles;
import ingot.status.Call;
import ingot.status.Disk;
import ingot.status.Draft;
import ingot.status.Hardware;
import ingot.status.HostRecord;
import ingot.status.Install;
import ingot.status.Stamp;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What the installer's report leads to. */
class PermissionTest {
    private static final String UUID = "00112233-4455-6677-8899-aabbccddeeff";
    private static final Disk BLANK = disk("a", false, null);
    private static final Disk DATA = disk("a", true, null);
    private static final Disk OTHER_DATA = disk("b", true, null);

    private static Disk disk(String letter, boolean data, Stamp stamp) {
        return new Disk(
                "/dev/sd" + letter,
                100L << 30,
                "Model " + letter,
                "S-" + letter,
                "0x500" + letter,
                null,
                false,
                data,
                stamp);
    }

    private static Disk stamped(String host, int reinstall) {
        return disk("a", true, new Stamp(host, reinstall, "sha256:0", "one", null));
    }

    private static Host host(String... fields) {
        String yaml = """
                {apiVersion: ingot/v1, kind: Host, metadata: {name: node}, spec: {
                  bmc: {address: "ipmi://bmc.test", credentials: bmc}, bootMac: "52:54:00:00:00:01", profile: os, %s}}
                ---
                {apiVersion: ingot/v1, kind: Profile, metadata: {name: os}, spec: {image: {url: "https://images.test/a", checksum: "%s"}}}
                """.formatted(String.join(", ", fields), "0a".repeat(32));
        return requireNonNull(FleetReader.read(new TreeMap<>(Map.of("a.yaml", SourceFiles.of(yaml.getBytes(UTF_8)))))
                .hosts()
                .get("node"));
    }

    private static HostRecord record(Consumer<Draft> change) {
        Draft draft = HostRecord.NEW.edit();
        draft.hardware = new Hardware(null, null, "SN1", UUID, null, null, List.of(), List.of());
        change.accept(draft);
        return draft.build();
    }

    private static String judged(Host host, HostRecord record, List<String> serials, String uuid, List<Disk> disks) {
        Permission.Verdict verdict = Permission.judge(
                host, record, Grounds.of(host, record), new Call.Report("boot", BootMode.UEFI, serials, uuid, disks));
        if (verdict instanceof Permission.Granted granted)
            return "write " + granted.disks().stream().map(Disk::name).toList();
        return verdict instanceof Permission.Refused refused
                ? refused.why().reason().toString()
                : "adopt";
    }

    static Stream<Arguments> disks() {
        HostRecord fresh = record(draft -> {});
        HostRecord installed = record(
                draft -> draft.install = new Install("one", "node", 0, "sha256:0", "serial S-a", "", "", false, null));
        HostRecord begun = record(draft -> draft.partial = "serial S-a");
        String takeover = "takeover: true";
        return Stream.of(
                arguments("the only disk, blank", host(), fresh, List.of(BLANK), "write [/dev/sda]"),
                arguments("data is left whole", host(), fresh, List.of(DATA), "DiskNotEmpty"),
                arguments("unless taken over", host(takeover), fresh, List.of(DATA), "write [/dev/sda]"),
                arguments(
                        "a raised number takes nothing over",
                        host("reinstall: 1"),
                        fresh,
                        List.of(DATA),
                        "DiskNotEmpty"),
                arguments("our own partial write is no data", host(), begun, List.of(DATA), "write [/dev/sda]"),
                arguments("its own stamp is adopted", host(takeover), fresh, List.of(stamped("node", 0)), "adopt"),
                arguments(
                        "another's stamp blocks",
                        host(takeover),
                        fresh,
                        List.of(stamped("other", 0)),
                        "DiskOfAnotherHost"),
                arguments(
                        "on any disk",
                        host(takeover, "rootDisk: {serial: S-b}"),
                        fresh,
                        List.of(stamped("other", 0), OTHER_DATA),
                        "DiskOfAnotherHost"),
                arguments(
                        "an unreadable stamp blocks",
                        host(takeover),
                        fresh,
                        List.of(disk("a", true, Stamp.UNREADABLE)),
                        "StampUnreadable"),
                arguments("no disk", host(), fresh, List.of(), "NoDiskVisible"),
                arguments(
                        "two disks and no hint",
                        host(takeover),
                        fresh,
                        List.of(BLANK, OTHER_DATA),
                        "SeveralDisksMatch"),
                arguments(
                        "a hint that fits none",
                        host("rootDisk: {serial: S-c}"),
                        fresh,
                        List.of(BLANK),
                        "NoDiskMatches"),
                arguments(
                        "a WWN in another spelling",
                        host("rootDisk: {wwn: naa.500A}"),
                        fresh,
                        List.of(OTHER_DATA, BLANK),
                        "write [/dev/sda]"),
                arguments(
                        "asked for", host("reinstall: 1"), installed, List.of(stamped("node", 0)), "write [/dev/sda]"),
                arguments(
                        "the stamp has that number already",
                        host("reinstall: 1"),
                        installed,
                        List.of(stamped("node", 1)),
                        "adopt"),
                arguments(
                        "a reinstall does not reach to the data disk",
                        host("reinstall: 1", "rootDisk: {serial: S-b}"),
                        installed,
                        List.of(stamped("node", 0), OTHER_DATA),
                        "DiskNotEmpty"),
                arguments(
                        "retiring erases the disk of the install, whatever the hint",
                        host("state: retired", "rootDisk: {serial: S-b}"),
                        installed,
                        List.of(OTHER_DATA, stamped("node", 0)),
                        "write [/dev/sda]"),
                arguments(
                        "or all",
                        host("state: retired", "erase: all"),
                        installed,
                        List.of(OTHER_DATA, stamped("node", 0)),
                        "write [/dev/sda, /dev/sdb]"),
                arguments(
                        "but not what has replaced that install",
                        host("state: retired"),
                        installed,
                        List.of(DATA),
                        "adopt"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void disks(String situation, Host host, HostRecord record, List<Disk> disks, String expected) {
        assertEquals(expected, judged(host, record, List.of("SN1"), UUID, disks));
    }

    static Stream<Arguments> identities() {
        String another = "99999999-4455-6677-8899-aabbccddeeff";
        return Stream.of(
                arguments("another machine", host(), List.of("SN2"), another, false),
                arguments("another serial, and no UUID", host(), List.of("SN2"), null, false),
                arguments(
                        "another UUID, and a placeholder for a serial",
                        host(),
                        List.of("To be filled by O.E.M."),
                        another,
                        false),
                arguments("the chassis has the serial", host(), List.of("BOARD", " sn1 "), another, true),
                arguments(
                        "the UUID in the other byte order",
                        host(),
                        List.of("SN2"),
                        "33221100-5544-7766-8899-AABBCCDDEEFF",
                        true),
                arguments("nothing to compare", host(), List.of("0123456789"), null, true),
                arguments(
                        "a declared serial replaces the BMC's",
                        host("systemSerial: SN2"),
                        List.of("SN2"),
                        another,
                        true),
                arguments("and must be there", host("systemSerial: SN2"), List.of("SN1"), UUID, false));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource
    void identities(String situation, Host host, List<String> serials, String uuid, boolean same) {
        assertEquals(
                same ? "write [/dev/sda]" : "IdentityMismatch",
                judged(host, record(draft -> {}), serials, uuid, List.of(BLANK)));
    }
}
