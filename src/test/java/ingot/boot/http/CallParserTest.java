package ingot.boot.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.KeyValues;
import ingot.boot.MarkFile;
import ingot.boot.StampFile;
import ingot.fleet.BootMode;
import ingot.harness.Fuzz;
import ingot.harness.Noise;
import ingot.status.host.DiskMark;
import ingot.status.host.Erasure;
import ingot.status.host.Stamp;
import ingot.status.report.Call;
import ingot.status.report.Devices;
import ingot.status.report.Disk;
import ingot.status.report.InstallerAbility;
import ingot.status.report.InstallerInventory;
import ingot.status.report.NodeReport;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how calls, stamps and marks are parsed, including malformed ones. */
class CallParserTest {
    private static final String REPORT = "boot=b\nmode=bios\n";
    private static final Stamp STAMP = new Stamp("node-01", 2, "sha256:" + "0".repeat(64), "a1", null, null);
    private static final String STAMP_TEXT =
            "format=1\nhost=node-01\nreinstall=2\nimage=" + STAMP.image() + "\nattempt=a1\n";

    private static final String FINGERPRINT = "SHA256:+/" + "a1B".repeat(13) + "zQ";
    private static final String MARK_TEXT = "ingot-mark=1\nfleet=f1ee7\nhost=node-01\n";

    private static Disk disk(String lines) {
        return ((Call.Report) CallParser.parse("report", REPORT + "disk=/dev/sda\n" + lines))
                .disks()
                .get(0);
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    @Test
    void readsAReport() {
        String body = REPORT
                + "serial=S\0331\r\nserial=\nserial=a=b\nuuid=ABC\nnew=1\ndisk=/dev/sda\ndisk.size=5\ndisk.model="
                + "m".repeat(999)
                + "\ndisk.wwn=\ndisk.data=0\ndisk=/dev/nvme0n1\ndisk.size=7\ndisk.serial=D2\ndisk.rotational=1\ndisk.data=0\ndisk.stamp="
                + base64(STAMP_TEXT);
        assertEquals(
                new Call.Report(
                        "b",
                        BootMode.BIOS,
                        List.of("S1", "a=b"),
                        "abc",
                        List.of(
                                new Disk(
                                        "/dev/sda",
                                        5,
                                        "m".repeat(256),
                                        null,
                                        null,
                                        null,
                                        false,
                                        false,
                                        null,
                                        Disk.Details.NONE),
                                new Disk(
                                        "/dev/nvme0n1",
                                        7,
                                        null,
                                        "D2",
                                        null,
                                        null,
                                        true,
                                        true,
                                        STAMP,
                                        Disk.Details.NONE)),
                        InstallerInventory.NOTHING),
                CallParser.parse("report", body));
    }

    @Test
    void readsWhatOnlyHintsNeed() {
        assertEquals(
                new Disk.Details(
                        "0:2:0:0",
                        "DELL",
                        "0x1",
                        "0x12",
                        "0x2",
                        List.of("S"),
                        List.of("a", "b"),
                        Disk.Access.MEDIUM,
                        List.of(),
                        null),
                disk("""
                        disk.hctl=0:2:0:0
                        disk.vendor=DELL
                        disk.wwn-short=0x1
                        disk.wwn-with-extension=0x12
                        disk.wwn-vendor-extension=0x2
                        disk.other-serial=
                        disk.other-serial=S
                        disk.link=a
                        disk.link=b
                        disk.access=medium
                        """).details());
    }

    @Test
    void readsWhatTheMachineIsAndLeavesOutWhatMakesNoSense() {
        String lines =
                "manufacturer=QEMU\nmodel=\nbios=1.16\ncpus=0\nmemory=1950\nmac=52:54:00:AA:00:02\nmac=none\nmac=52:54:00:aa:00:01"
                        + "\nport=52:54:00:AA:00:02\nbmc=evil.test/x";
        assertEquals(
                new InstallerInventory(
                        "QEMU",
                        null,
                        "1.16",
                        null,
                        1950,
                        List.of("52:54:00:aa:00:01", "52:54:00:aa:00:02"),
                        List.of(),
                        Set.of(),
                        Devices.UNKNOWN,
                        "52:54:00:aa:00:02",
                        null),
                ((Call.Report) CallParser.parse("report", REPORT + lines)).machine());
    }

    @Test
    void aMissingOrUnclearValueCountsAgainstAWrite() {
        assertTrue(disk("").holdsData());
        assertTrue(disk("disk.data=no").holdsData());
        assertEquals(
                new Call.Failed("b", Call.Cause.WRITE, "", true), CallParser.parse("failed", "boot=b\ncause=write"));
        assertEquals(
                new Call.Erased(
                        "b",
                        List.of(
                                new Erasure("/dev/sda", null, "", "The installer gave no result."),
                                new Erasure("/dev/sdb", null, "zeroes", null))),
                CallParser.parse("erased", "boot=b\ndisk=/dev/sda\ndisk=/dev/sdb\ndisk.method=zeroes\ndisk.error="));
    }

    @Test
    void readsABurnInAndKeepsAFaultWithoutWords() {
        assertEquals(new Call.Burning("b", 0, List.of()), CallParser.parse("burning", "boot=b\npercent=0\n"));
        assertEquals(
                new Call.Burning("b", 100, List.of("S[2J1 is=bad", "The installer did not say which part failed.")),
                CallParser.parse("burning", "boot=b\npercent=100\nfault=S\033[2J1 is=bad\nfault=\n"));
        String many = ("fault=" + "x".repeat(600) + "\n").repeat(9);
        assertEquals(
                new Call.Burning("b", 7, Collections.nCopies(8, "x".repeat(512))),
                CallParser.parse("burning", "boot=b\npercent=7\n" + many));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "101", "-1", "1e2", "007"})
    void refusesABurnInWithoutAPercentage(String percent) {
        assertThrows(IllegalArgumentException.class, () -> CallParser.parse("burning", "boot=b\npercent=" + percent));
    }

    @Test
    void takesOnlyAWellFormedFingerprint() {
        assertEquals(
                new Call.Rescuing("b", FINGERPRINT),
                CallParser.parse("rescuing", "boot=b\nfingerprint=" + FINGERPRINT));
        for (String bad : List.of("", "SHA256:", FINGERPRINT + "A", FINGERPRINT.replace('+', ';'), "MD5:00:11"))
            assertThrows(
                    IllegalArgumentException.class, () -> CallParser.parse("rescuing", "boot=b\nfingerprint=" + bad));
    }

    static Stream<String> badStamps() {
        return Stream.of(
                "not base64!",
                base64("\n"),
                base64(STAMP_TEXT.replace("format=1", "format=2")),
                base64(STAMP_TEXT.replace("format=1", "format=2") + "fleet=not hex\n"),
                base64(STAMP_TEXT.replace("format=1", "format=3") + "fleet=f1ee7\n"),
                base64(STAMP_TEXT.replace("=2", "=-2")),
                base64(STAMP_TEXT + "host=other\n"),
                base64(STAMP_TEXT.substring(0, STAMP_TEXT.length() - 2)));
    }

    @ParameterizedTest
    @MethodSource("badStamps")
    void stampThatCannotBeReadStillBlocks(String stamp) {
        assertEquals(Stamp.UNREADABLE, disk("disk.stamp=" + stamp).stamp());
    }

    @Test
    void stampsKeepTheirFormat() {
        assertEquals(STAMP_TEXT, new String(StampFile.write(STAMP), UTF_8));

        var withFleet = new Stamp("node-01", 2, STAMP.image(), "a1", "f1ee7", "ab12");
        String text = STAMP_TEXT.replace("format=1", "format=2") + "fleet=f1ee7\nhints=ab12\n";
        assertEquals(text, new String(StampFile.write(withFleet), UTF_8));
        assertEquals(withFleet, disk("disk.stamp=" + base64(text)).stamp());
    }

    @Test
    void marksKeepTheirFormatAndCountAsData() {
        var mark = new DiskMark("f1ee7", "node-01");
        assertEquals(MARK_TEXT, new String(MarkFile.write(mark), UTF_8));
        Disk marked = disk("disk.data=0\ndisk.mark=" + base64(MARK_TEXT));
        assertEquals(mark, marked.details().mark());
        assertTrue(marked.holdsData());
    }

    static Stream<String> malformedMarks() {
        return Stream.of(
                "not base64!",
                base64(MARK_TEXT.strip()),
                base64(MARK_TEXT + "more"),
                base64(MARK_TEXT + "host=other\n"),
                base64(MARK_TEXT.replace("mark=1", "mark=2")),
                base64(MARK_TEXT.replace("f1ee7", "")),
                base64(MARK_TEXT) + "\ndisk.stamp=" + base64(STAMP_TEXT));
    }

    @ParameterizedTest
    @MethodSource("malformedMarks")
    void aMalformedMarkIsNoMark(String mark) {
        assertNull(disk("disk.mark=" + mark).details().mark());
    }

    @Test
    void signaturesAreSortedPlainAndBounded() {
        assertEquals(
                List.of("VMFS", "a_b_", "ext4", "x".repeat(64)),
                disk(Stream.of("ext4", "", "VMFS", "ext4", "a<bé", "x".repeat(99))
                                .map(word -> "disk.signature=" + word + "\n")
                                .collect(joining()))
                        .details()
                        .signatures());
        String many = IntStream.range(0, 999)
                .mapToObj(i -> "disk.signature=s" + i + "\n")
                .collect(joining());
        assertEquals(128, disk(many).details().signatures().size());
    }

    @Test
    void readsAbilitiesAndControllersWithoutADriver() {
        String lines = "ability=mark\nability=later\nunclaimed-controller=0000:3b:00.0 (1077:2261)";
        InstallerInventory machine = ((Call.Report) CallParser.parse("report", REPORT + lines)).machine();
        assertEquals(Set.of(InstallerAbility.MARK), machine.abilities());
        assertEquals(List.of("0000:3b:00.0 (1077:2261)"), machine.unclaimedControllers());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mode=bios",
                "boot=b\nmode=arm",
                REPORT + "disk=sda; reboot",
                REPORT + "disk=/dev/sda\ndisk.size=-1",
                REPORT + "disk=/dev/sda\ndisk=/dev/sda",
                REPORT + "disk=/dev/sda\ndisk.data=1\ndisk.data=0"
            })
    void refusesAMalformedReport(String body) {
        assertThrows(IllegalArgumentException.class, () -> CallParser.parse("report", body));
    }

    @Test
    void nodeThatSaysLittleIsNotFitForARun() {
        assertEquals(
                new Call.Node(new NodeReport(
                        true,
                        null,
                        null,
                        new NodeReport.Kubelet(false, false, false),
                        NodeReport.Api.UNKNOWN,
                        Instant.ofEpochSecond(7),
                        null,
                        NodeReport.Outcome.NONE,
                        "")),
                CallParser.parse("node", "clock=7"));
    }

    @Test
    void nodesDetailKeepsNoToken() {
        String body = "clock=7\nrun=01\noutcome=failed\ndetail=bad abcdef.0123456789abcdef\u001b";
        assertEquals(
                "bad [token]",
                ((Call.Node) CallParser.parse("node", body)).report().detail());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "clock=999999999999999999",
                "clock=7\nrun=01",
                "clock=7\noutcome=succeeded",
                "clock=7\nrun=$(id)\noutcome=failed",
                "clock=7\napi=maybe"
            })
    void refusesAMalformedNodeCall(String body) {
        assertThrows(IllegalArgumentException.class, () -> CallParser.parse("node", body));
    }

    @Test
    void anyBodyIsRefusedUnquotedOrGivesACallOfShortPlainText() {
        String disk = "disk=/dev/sda\ndisk.size=5\ndisk.serial=horse\ndisk.data=0\ndisk.link=a\ndisk.stamp="
                + base64(STAMP_TEXT) + "\n";
        List<List<String>> calls = List.of(
                List.of("report", REPORT + "serial=S1\nuuid=ABC\ncpus=2\nmemory=4096\nmac=52:54:00:00:00:01\n" + disk),
                List.of("erased", "boot=b\ndisk=/dev/sda\ndisk.method=zeros\ndisk.error=horse\n"),
                List.of("burning", "boot=b\npercent=100\nfault=horse\n"),
                List.of("rescuing", "boot=b\nfingerprint=" + FINGERPRINT + "\n"),
                List.of("failed", "boot=b\ncause=write\ndetail=horse\ntouched=0\n"),
                List.of(
                        "node",
                        "kubeadm=1.34.3\napi=answers\nclock=1700000000\nrun=a1\noutcome=failed\ndetail=horse\n"));
        List<String> words = List.of("disk=/dev/sdb\n", "disk.size=", "boot=", "horse", "medium", "running");
        Fuzz.run("installer calls", 2000, random -> {
            List<String> call = Noise.oneOf(random, calls);
            String body = Noise.mutate(random, call.get(1), words);
            String written = KeyValues.parse(body).text();
            assertEquals(written, KeyValues.parse(written).text());
            String read;
            try {
                read = CallParser.parse(call.get(0), body).toString();
            } catch (IllegalArgumentException refused) {
                // A subclass such as NumberFormatException would quote the input in its message.
                assertEquals(IllegalArgumentException.class, refused.getClass());
                assertFalse(refused.getMessage().contains("horse"), refused.getMessage());
                return false;
            }
            assertTrue(read.length() < 8192 && read.chars().noneMatch(Character::isISOControl), read);
            return true;
        });
    }

    /** The JDK copies the whole text for each such letter, which shows only in the amount of memory allocated. */
    @Test
    void aUuidOfLettersThatGrowInLowerCaseCostsNoMoreThanAnother() throws Exception {
        String body = REPORT + "uuid=" + "\u0130".repeat(50_000);
        assertInstanceOf(Call.Report.class, Fuzz.inBoundedMemory(() -> CallParser.parse("report", body)));
    }

    @Test
    void anyStampIsUnreadableOrSurvivesARoundTrip() {
        Fuzz.run("stamps", 1000, random -> {
            Stamp stamp = StampFile.read(Noise.mutate(random, STAMP_TEXT, List.of("host=", "format=2\n", "+1", "f"))
                    .getBytes(UTF_8));
            if (stamp.equals(Stamp.UNREADABLE)) return false;
            assertEquals(stamp, StampFile.read(StampFile.write(stamp)));
            return true;
        });
    }
}
