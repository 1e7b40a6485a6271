package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static ingot.bmc.redfish.FakeBmc.json;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Diagnosis;
import ingot.bmc.Diagnosis.Event;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.boot.BootSettings;
import ingot.boot.http.BootUrls;
import ingot.status.Power;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver finds and reads the hardware log. */
class EventLogTest extends OnFake {
    private static final String MANAGER = ROOT + "/Managers/1";

    /** Adds a log, and returns the path of its entries. */
    private String log(String owner, String name, String... entries) {
        String logs = owner + "/LogServices";
        String log = logs + "/" + name;
        fake.put(owner, "{'LogServices': <" + logs + ">}");
        if (!fake.tree.containsKey(logs)) fake.put(logs, "{'Members': []}");
        fake.tree.get(logs).getJsonArray("Members").add(json("<" + log + ">"));
        fake.collection(log, "Entries", entries);
        return log + "/Entries";
    }

    private void page(String path, IntStream ids, String next) {
        List<String> entries = ids.mapToObj(id -> "{'Id': '%d', 'Message': '%d'}".formatted(id, id))
                .toList();
        fake.put(path, "{'Members': %s, 'Members@odata.nextLink': '%s'}".formatted(entries, next));
    }

    private String messages() {
        return await(bmc.diagnose()).events().stream().map(Event::message).collect(Collectors.joining(" "));
    }

    @Test
    void describesASickMachine() {
        fake.put(SYSTEM, "{'Status': {'Health': 'OK', 'HealthRollup': 'Critical'}}");
        log(SYSTEM, "SEL", "{'Created': '2026-01-01T00:00:00Z', 'Severity': 'Critical', 'Message': 'Fan 1 failed.'}");
        assertEquals(
                new Diagnosis(
                        Power.OFF,
                        "none",
                        "Critical",
                        List.of(new Event("2026-01-01T00:00:00Z", "Critical", "Fan 1 failed."))),
                await(bmc.diagnose()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"ManagedBy", "Managers"})
    void prefersTheFirstHardwareLogWithEntries(String link) {
        fake.put(SYSTEM, "{'Links': {'%s': [<%s>]}}".formatted(link, MANAGER));
        log(SYSTEM, "AuditLog", "{'Message': 'login'}");
        log(SYSTEM, "SEL");
        log(MANAGER, "EventLog", "{'Message': 'fan'}");
        assertEquals("fan", messages());
    }

    @Test
    void readsToTheEndOfALogThatBeginsWithItsOldest() {
        page(log(SYSTEM, "SEL"), IntStream.rangeClosed(1, 50), "/more");
        page("/more", IntStream.rangeClosed(51, 53), "");
        assertEquals("44 45 46 47 48 49 50 51 52 53", messages());
    }

    @Test
    void readsOnePageOfALogThatBeginsWithItsNewest() {
        page(log(SYSTEM, "Sel"), IntStream.range(0, 50).map(i -> 105 - i), "/more");
        assertEquals("96 97 98 99 100 101 102 103 104 105", messages());
        assertEquals(List.of(), fake.heard("GET /more"));
    }

    @Test
    void aLogThatCannotBeReadDoesNotPassForEmpty() {
        fake.on("GET " + log(SYSTEM, "SEL"), request -> Answer.DROP_REQUEST);
        assertEquals("The log could not be read. The BMC did not answer.", messages());
    }

    @Test
    void hidesTheKeyInTheUrlOfAnIso() {
        URI iso = BootUrls.iso(new BootSettings.Advertised("192.0.2.9", 8081), "0123456789abcdef", "ab".repeat(16));
        log(SYSTEM, "Log1", "{'Message': 'Mounted " + iso + " as CD1.'}");
        assertEquals("Mounted http://192.0.2.9:8081/media/(hidden) as CD1.", messages());
    }
}
