package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Health;
import ingot.status.report.BiosReading;
import ingot.status.report.BiosReading.State;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the reading of firmware, health and BIOS attributes against resources recorded from vendors' BMCs. */
@Tag("outside")
class RecordedInspectionTest extends OnFake {
    private Bmc load(String file, String system) throws IOException {
        Recordings.load(fake, file + ".json");
        return driver("/redfish/v1/Systems/" + system, PATIENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        cray-ex425 | Node0 | ex425.bios-1.6.3 | | OK |
        dell-poweredge-r750-idrac9 | System.Embedded.1 | 1.13.2 | 7.10.30.00 | CRITICAL |
        dmtf-public-rackmount1 | 437XR1138R2 | P79 v1.45 (12/06/2017) | 1.45.455b66-rev4 | OK |
        gigabyte-h262-z63-ami | Self | C27 | 12.84.13 | OK |
        hpe-proliant-dl385-gen10plus-ilo5 | 1 | A42 v2.60 (08/11/2022) | iLO 5 v2.72 | CRITICAL |
        huawei-2288h-v5-ibmc | 1 | 0.95 | 3.12 | CRITICAL | processors
        lenovo-sr670v2-xcc | 1 | U8E122J | TGBT42S 2.83 2023-07-05 | OK |
        nvidia-gb200-openbmc | System_0 | | GB200Nvl-24.12-8 | OK |
        supermicro-x10sdv | 1 | 1.2 | 4.0 | OK |
        """)
    void readsFirmwareAndThenHealthWithOneRequest(
            String file, String system, String bios, String firmware, Health.State state, String fault)
            throws IOException {
        Bmc recorded = load(file, system);
        assertEquals(
                new FirmwareVersions(bios, firmware),
                await(recorded.inventory()).firmware());
        fake.heard.clear();
        assertEquals(
                new Health(state, Stream.ofNullable(fault).toList()),
                await(recorded.vitals()).health());
        assertEquals(1, fake.heard.size());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        dell-poweredge-r750-idrac9 | System.Embedded.1 | AcPwrRcvryUserDelay | 90 | 90 | Systems/System.Embedded.1/Bios/Settings | true
        dell-poweredge-r750-idrac9 | System.Embedded.1 | FailSafeBaud | 9600 | "9600" | Systems/System.Embedded.1/Bios/Settings | true
        dmtf-public-rackmount1 | 437XR1138R2 | EmbeddedSata | Off | "Off" | Systems/437XR1138R2/Bios/Settings | false
        hpe-proliant-dl385-gen10plus-ilo5 | 1 | AcpiHpet | Disabled | "Disabled" | systems/1/bios/settings | false
        lenovo-sr670v2-xcc | 1 | Processors_SWGuardExtensions | Enabled | "Enabled" | Systems/1/Bios/Pending | true
        nvidia-gb200-openbmc | System_0 | EGM | true | true | Systems/System_0/Bios/Settings | false
        """)
    void stagesOnceWhereTheTreeSays(
            String file, String system, String name, String text, String json, String path, boolean onReset)
            throws IOException {
        Bmc recorded = load(file, system);
        Map<String, String> declared = Map.of(name, text);
        assertTrue(await(recorded.bios(declared)).has(State.DIFFERS));
        await(recorded.stageBios(declared));
        assertTrue(await(recorded.stageBios(declared)).has(State.STAGED));

        String route = "PATCH /redfish/v1/" + path;
        assertEquals(List.of(route), fake.changes());
        var body = new JsonObject("{\"Attributes\": {\"%s\": %s}}".formatted(name, json));
        if (onReset) body.put("@Redfish.SettingsApplyTime", JsonObject.of("ApplyTime", "OnReset"));
        assertEquals(body, fake.heard(route).get(0).body());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        cray-ex425 | Node0 | SMT Control | Auto | The BMC links no settings resource
        gigabyte-h262-z63-ami | Self | SETUP004 | On | The BMC links no settings resource
        supermicro-x10sdv | 1 | QuietBoot | | The BMC links no BIOS attributes
        """)
    void comparesWhatItCanAndNamesWhatIsLacking(String file, String system, String name, String current, String lack)
            throws IOException {
        BiosReading reading = await(load(file, system).stageBios(Map.of(name, "Other")));
        assertEquals(
                Stream.ofNullable(current).toList(),
                reading.attributes().stream()
                        .map(BiosReading.Attribute::current)
                        .toList());
        assertTrue(reading.lack().startsWith(lack), reading.lack());
        assertEquals(List.of(), fake.changes());
    }

    @Test
    void aSettingsResourceThatCannotBeReadIsStillWrittenTo() throws IOException {
        String route = "PATCH /redfish/v1/Systems/1/Bios/Settings";
        fake.next(route, FakeBmc.Answer.of(204));
        assertTrue(await(load("huawei-2288h-v5-ibmc", "1").stageBios(Map.of("PCIeARISupport", "Enabled")))
                .offered());
        assertEquals(List.of(route), fake.changes());
    }

    @Test
    void recordedPasswordsAreHidden() throws IOException {
        BiosReading dell = await(load("dell-poweredge-r750-idrac9", "System.Embedded.1")
                .bios(Map.of("PasswordStatus", "Unlocked", "SHA256SetupPassword", "off", "SysPassword", "off")));
        assertEquals(
                List.of(State.AS_DECLARED, State.HIDDEN, State.HIDDEN),
                dell.attributes().stream().map(BiosReading.Attribute::state).toList());
        assertTrue(await(load("gigabyte-h262-z63-ami", "Self").bios(Map.of("SETUP001", "x")))
                .has(State.HIDDEN));
    }
}
