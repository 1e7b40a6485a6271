package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.status.report.Inventory;
import ingot.status.report.Inventory.Hazard;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver finds an open chassis or a power fault. */
class HazardTest extends OnFake {
    private static final String CHASSIS = ROOT + "/Chassis/1";
    private static final String POWER = CHASSIS + "/Power";
    private static final String SUBSYSTEM = CHASSIS + "/PowerSubsystem";
    private static final String OPEN = "{'PhysicalSecurity': {'IntrusionSensor': 'HardwareIntrusion'}}";

    @BeforeEach
    void putTheSystemInAChassis() {
        fake.put(SYSTEM, "{'SerialNumber': 'S1', 'Links': {'Chassis': [<" + CHASSIS + ">]}}");
        fake.put(
                CHASSIS,
                "{'Power': <%s>, 'PowerSubsystem': <%s>, 'Status': {'Health': 'Critical'}}"
                        .formatted(POWER, SUBSYSTEM));
    }

    private Hazard hazard() {
        Inventory inventory = await(bmc.inventory());
        assertEquals("S1", inventory.hardware().serial());
        return inventory.hazard();
    }

    /** Returns a power supply for each word, which is the supply's health or {@code Absent} for an empty bay. */
    private static String[] supplies(String words) {
        return Stream.of(words.split(" ", -1))
                .map(word -> word.equals("Absent")
                        ? "{'Status': {'State': 'Absent'}}"
                        : "{'Status': {'State': 'Enabled', 'Health': '" + word + "'}}")
                .toArray(String[]::new);
    }

    private void listInPower(String words) {
        fake.put(POWER, "{'PowerSupplies': [" + String.join(", ", supplies(words)) + "]}");
    }

    private void listInSubsystem(String words) {
        fake.put(SUBSYSTEM, "{}");
        fake.collection(SUBSYSTEM, "PowerSupplies", supplies(words));
    }

    @ParameterizedTest
    @CsvSource({"HardwareIntrusion, CHASSIS_OPEN", "TamperingDetected, CHASSIS_OPEN", "Normal,", "Other,"})
    void theIntrusionSensorShowsAnOpenChassis(String sensor, Hazard expected) {
        fake.put(CHASSIS, OPEN.replace("HardwareIntrusion", sensor));
        assertEquals(expected, hazard());
    }

    @ParameterizedTest
    @CsvSource({
        "OK OK,",
        "Critical OK,",
        "Critical Warning,",
        "Absent Absent,",
        "Critical Critical, POWER_FAULT",
        "Critical Absent, POWER_FAULT"
    })
    void aPowerFaultIsTheFailureOfEverySupply(String words, Hazard expected) {
        listInPower(words);
        assertEquals(expected, hazard());

        fake.tree.remove(POWER);
        listInSubsystem(words);
        assertEquals(expected, hazard());
    }

    @Test
    void aSupplyThatCannotBeReadMayWork() {
        listInSubsystem("Critical Critical");
        fake.on("GET " + SUBSYSTEM + "/PowerSupplies/2", request -> Answer.of(404));
        assertNull(hazard());
    }

    @ParameterizedTest
    @ValueSource(strings = {CHASSIS, POWER})
    void aPartThatCannotBeReadDoesNotFailTheInventory(String path) {
        listInPower("Critical");
        for (Answer answer : List.of(
                Answer.DROP_REQUEST,
                Answer.of(403),
                Answer.of(404),
                Answer.of(500),
                Answer.of(503),
                Answer.of(200, "no JSON"))) {
            fake.on("GET " + path, request -> answer);
            assertNull(hazard(), answer.toString());
        }
    }

    @Test
    void neitherAPowerReadingNorARunningMachinesInventoryAsksTheChassis() {
        fake.put(CHASSIS, OPEN);
        await(bmc.vitals());
        fake.put(SYSTEM, "{'PowerState': 'On'}");
        assertNull(hazard());
        assertEquals(
                List.of(),
                fake.heard.stream()
                        .filter(request -> request.path().startsWith(CHASSIS))
                        .toList());
    }
}
