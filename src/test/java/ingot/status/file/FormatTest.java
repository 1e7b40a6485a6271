package ingot.status.file;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import ingot.fleet.Digests;
import ingot.status.FleetStatus;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.host.Disruption;
import ingot.status.host.Hardware;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the stored form of status files. The samples are of a released format: add new ones, and never change them. */
class FormatTest {
    private static final RecordSignature SIGNATURE = RecordSignature.of(text -> Digests.sha256("key" + text));
    private static final String HOSTILE =
            "\u001b]0;x\u0007 \"q\" \\ | `c` <b>[l](u)\n---\nkind: Host #\u2028\u0085 é 🙂";

    private static String sample(String name) throws IOException {
        return Files.readString(Path.of("src/test/resources/ingot/status/format-1", name));
    }

    @Test
    void aHostFileOfFormatOneOpensWhole() throws IOException {
        String text = sample("host.yaml");
        HostFile.Found found = HostFile.read("node-01", text, SIGNATURE);
        assertTrue(found.verified());
        assertEquals(text, found.file().render(SIGNATURE));
        assertEquals("status/hosts/r1/node-01.yaml", found.file().path());
    }

    @ParameterizedTest
    @CsvSource({
        "NOT_DECLARED, UNDECLARED",
        "RECORD_CONFLICT, IN_CONFLICT",
        "NOTHING_TO_ERASE, NOTHING_TO_ERASE",
        "DECLARED_OFF, WAITS_AS_DECLARED",
        "OUTSIDE_WINDOW, WAITS_AS_DECLARED"
    })
    void whatRelease010KeptOnlyInItsReasonBecomesAMark(Reason reason, HostRecord.Mark mark) {
        HostDraft old = HostRecord.NEW.edit();
        old.reason = reason;
        String text = new HostFile("node-01", new RecordVersion(1, 1), old.build()).render(SIGNATURE);

        assertEquals(
                Set.of(mark),
                HostFile.read("node-01", text, SIGNATURE).file().record().marks());
    }

    @Test
    void aMemberInTheMiddleOfARollOpensWhole() throws IOException {
        String text = sample("member.yaml");
        HostFile.Found found = HostFile.read("host-1", text, SIGNATURE);
        assertTrue(found.verified());
        assertEquals(text, found.file().render(SIGNATURE));
        HostRecord record = found.file().record();
        assertEquals(
                new Disruption(
                        Disruption.Purpose.ROLL,
                        Disruption.Step.CLEAR,
                        record.install().id()),
                record.departure());
        assertEquals(
                List.of("prod", Membership.Step.LEFT),
                List.of(record.membership().cluster(), record.membership().step()));
        assertEquals(
                List.of("1.34.3", 2),
                List.of(
                        record.install().recipe().version(),
                        record.install().recipe().earlier().size()));
        assertEquals(4, record.attempt().permit().work().recipe().earlier().size());
    }

    @Test
    void aClusterFileOfFormatOneOpensWhole() throws IOException {
        Map<String, String> texts = Map.of(
                ClusterFile.path("prod"),
                sample("cluster.yaml"),
                ClusterFile.pkiPath("prod"),
                sample("cluster.pki.age"));
        ClusterFile.Found found = ClusterFile.read(texts, SIGNATURE).get(0);
        assertTrue(found.verified());
        assertEquals(texts, found.file().render(SIGNATURE));
        assertEquals("host-0", found.file().record().founder().host());
    }

    @Test
    void aFleetFileOfFormatOneOpensWhole() throws IOException {
        String text = sample("fleet.yaml");
        FleetFile.Found found = FleetFile.read(text, SIGNATURE);
        assertTrue(found.verified());
        assertEquals(text, found.file().render(SIGNATURE));
        assertTrue(FleetFile.read(text.replace("formatVersion: 1", "formatVersion: 2"), SIGNATURE)
                .tooNew());
    }

    @Test
    void lineEndsFromWindowsChangeNothing() throws IOException {
        String text = sample("host.yaml");
        assertEquals(
                HostFile.read("node-01", text, SIGNATURE),
                HostFile.read("node-01", text.replace("\n", "\r\n"), SIGNATURE));
    }

    @Test
    void anEditedOrMisplacedRecordKeepsOnlyWhatForbids() throws IOException {
        String text = sample("host.yaml");
        for (HostFile.Found found : List.of(
                HostFile.read("node-01", text.replace("cpus: 2", "cpus: 3"), SIGNATURE),
                HostFile.read("node-02", text, SIGNATURE))) {
            HostRecord record = found.file().record();
            assertFalse(found.verified());
            assertEquals(
                    Arrays.asList(null, null, null),
                    Arrays.asList(record.attempt(), record.partial(), record.cleared()));
            assertEquals(3, record.reinstall());
            assertNotNull(record.install());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\0",
                "[",
                "- a",
                "null",
                "status: 3",
                "metadata: {name: a}\nstatus: {phase: Odd}",
                "<<<<<<< HEAD\n"
            })
    void whatIsNoRecordIsUnverified(String text) {
        HostFile.Found found = HostFile.read("a", text, SIGNATURE);
        assertFalse(found.verified());
        assertTrue(found.file().record().has(HostRecord.Mark.UNVERIFIED));
    }

    @ParameterizedTest
    @ValueSource(strings = {HOSTILE, "0123", "off", "Null", "1e3", "52:54:00:12:34:56", "", " a ", "*a", "~"})
    void othersTextStaysTextInYaml(String serial) throws IOException {
        HostDraft draft = HostRecord.NEW.edit();
        draft.hardware = new Hardware(null, null, serial, null, null, null, List.of(), List.of());
        HostFile file = new HostFile("a", new RecordVersion(1, 1), draft.build());
        String text = file.render(SIGNATURE);
        assertEquals(new HostFile.Found(file, true), HostFile.read("a", text, SIGNATURE));
        assertEquals(
                serial,
                new YAMLMapper().readTree(text).at("/status/hardware/serial").textValue());
        assertTrue(text.matches("[ -~\n]*"));
    }

    @Test
    void othersTextStaysTextInThePageAndInCommitMessages() {
        HostDraft draft = HostRecord.NEW.edit();
        draft.phase = Phase.FAILED;
        draft.reason = Reason.BMC_ERROR;
        draft.message = HOSTILE;
        SortedMap<String, HostRecord> records = new TreeMap<>(Map.of("a", draft.build()));
        String page = StatusPage.render(FleetStatus.NONE, records, new TreeMap<>());
        String row = page.lines()
                .filter(line -> line.startsWith("| Failed"))
                .findFirst()
                .orElseThrow();
        assertEquals("||||||", row.replaceAll("\\\\.", "").replaceAll("[^|<\\[`]", ""));
        String message = CommitMessage.of(records, new TreeMap<>(), FleetStatus.NONE, "");
        assertEquals(5, message.lines().count());
        assertFalse(Pattern.compile("[\\p{Cc}&&[^\n]]").matcher(page + message).find());
    }
}
