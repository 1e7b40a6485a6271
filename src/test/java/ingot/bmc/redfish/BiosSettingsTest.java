package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.status.report.BiosReading;
import ingot.status.report.BiosReading.Attribute;
import ingot.status.report.BiosReading.State;
import ingot.status.report.BmcFault.Kind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver compares and stages BIOS attributes. */
class BiosSettingsTest extends OnFake {
    private static final String BIOS = SYSTEM + "/Bios";
    private static final String SETTINGS = BIOS + "/Pending";
    private static final String PATCH = "PATCH " + SETTINGS;
    private static final Map<String, String> CHANGE = Map.of("Mode", "Off");

    BiosSettingsTest() {
        fake.put(SYSTEM, "{'Bios': <" + BIOS + ">}");
        fake.put(BIOS, """
            {'@Redfish.Settings': {'SettingsObject': <%s>},
             'Attributes': {'Mode': 'On', 'Baud': '9600', 'Delay': 5, 'Flag': false, 'SETUP001': null, 'AdminPassword': 'hunter2'}}""".formatted(SETTINGS));
        fake.put(SETTINGS, "{'Attributes': {}}");
    }

    private static List<State> states(BiosReading reading) {
        return reading.attributes().stream().map(Attribute::state).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "Mode, On, AS_DECLARED",
        "Mode, on, DIFFERS",
        "Baud, 9600, AS_DECLARED",
        "Baud, 09600, DIFFERS",
        "Delay, 05, AS_DECLARED",
        "Delay, 5.0, AS_DECLARED",
        "Delay, five, NEEDS_NUMBER",
        "Flag, False, AS_DECLARED",
        "Flag, Disabled, NEEDS_BOOLEAN",
        "mode, On, UNKNOWN"
    })
    void comparesByTheTypeThatTheBmcHolds(String name, String text, State state) {
        assertEquals(List.of(state), states(await(bmc.bios(Map.of(name, text)))));
        assertEquals(List.of(), fake.changes());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/SD", "/Settings"})
    void stagesInASettingsResourceThatIsNotLinked(String name) {
        fake.tree.get(BIOS).remove("@Redfish.Settings");
        fake.put(BIOS + name, "{'Attributes': {}}");
        assertEquals(List.of(State.STAGED), states(await(bmc.stageBios(CHANGE))));
        assertEquals(List.of("PATCH " + BIOS + name), fake.changes());
    }

    @Test
    void sendsOnlyWhatDiffersWithItsTypeAndOnlyOnce() {
        var declared = Map.of("Mode", "On", "Baud", "115200", "Delay", "10", "Flag", "yes", "Other", "1");
        await(bmc.stageBios(declared));
        assertEquals(
                List.of(State.STAGED, State.STAGED, State.STAGED, State.AS_DECLARED, State.UNKNOWN),
                states(await(bmc.stageBios(declared))));
        assertEquals(List.of(PATCH), fake.changes());
        assertEquals(
                FakeBmc.json("{'Attributes': {'Baud': '115200', 'Delay': 10, 'Flag': true}}"),
                fake.heard(PATCH).get(0).body());
    }

    @Test
    void aPasswordIsNeitherShownNorWritten() {
        BiosReading reading = await(bmc.stageBios(Map.of("SETUP001", "swordfish", "AdminPassword", "Disabled")));
        assertEquals(
                List.of(
                        new Attribute("AdminPassword", State.HIDDEN, null, null, null),
                        new Attribute("SETUP001", State.HIDDEN, null, null, null)),
                reading.attributes());
        assertEquals(List.of(), fake.changes());
    }

    @Test
    void anotherValueThatIsPendingIsReplaced() {
        fake.put(SETTINGS, "{'Attributes': {'Mode': 'Off'}}");
        assertEquals(
                List.of(new Attribute("Mode", State.DIFFERS, "On", "On", "Off")),
                await(bmc.bios(Map.of("Mode", "On"))).attributes());
        assertEquals(List.of(State.AS_DECLARED), states(await(bmc.stageBios(Map.of("Mode", "On")))));
    }

    @Test
    void aWriteWhoseReplyIsLostIsNotSentAgain() {
        fake.next(PATCH, Answer.DROP_REPLY);
        assertEquals(Kind.SILENT, fault(bmc.stageBios(CHANGE)).kind());
        assertEquals(List.of(State.STAGED), states(await(bmc.stageBios(CHANGE))));
        assertEquals(List.of(PATCH), fake.changes());
    }

    @Test
    void aRefusalIsFinalButABusyBmcOrAWaitingJobIsNot() {
        fake.next(
                PATCH,
                Answer.error(400, "iLO.2.UnableToModifyDuringSystemPOST"),
                Answer.error(400, "IDRAC.2.8.SYS011"),
                Answer.error(400, "Base.1.8.PropertyValueNotInList"));
        assertEquals(Kind.BUSY, fault(bmc.stageBios(CHANGE)).kind());
        assertEquals(Kind.BUSY, fault(bmc.stageBios(CHANGE)).kind());
        assertEquals(
                "The BMC answered HTTP 400 (PropertyValueNotInList) to a request to stage BIOS attributes.",
                await(bmc.stageBios(CHANGE)).refusal());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'SupportedApplyTimes': ['Immediate']}",
                "{'SettingsObject': <" + BIOS + "/>}",
                "{'SettingsObject': null}"
            })
    void nothingIsWrittenWhereItCouldApplyAtOnce(String settings) {
        fake.put(BIOS, "{'@Redfish.Settings': " + settings + "}");
        BiosReading reading = await(bmc.stageBios(CHANGE));
        assertEquals(List.of(State.DIFFERS), states(reading));
        assertNotNull(reading.lack());
        assertEquals(List.of(), fake.changes());
    }
}
