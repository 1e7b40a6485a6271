package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.Diagnosis.Event;
import ingot.fleet.BootMode;
import ingot.status.BmcFault;
import ingot.status.BmcFault.Kind;
import ingot.status.Hardware;
import ingot.status.Inventory;
import ingot.status.Power;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The driver against resources recorded from vendors' BMCs. Only reads were recorded; {@link FakeBmc} takes the writes. */
@Tag("outside")
class RecordingsTest extends OnFake {
    private static final Path DATA = Path.of(System.getProperty("ingot.shared", "../shared"), "data", "redfish");

    private record Row(List<String> columns, List<String> values) {
        @Nullable
        String get(String column) {
            String value = values.get(columns.indexOf(column));
            return value.equals("-") ? null : value;
        }

        List<String> list(String column) {
            return get(column) == null ? List.of() : List.of(get(column).split(",", -1));
        }

        @Override
        public String toString() {
            return get("file") + " " + get("system_path");
        }
    }

    static Stream<Row> systems() throws IOException {
        List<List<String>> lines = Files.readAllLines(DATA.resolve("expected.tsv")).stream()
                .map(line -> List.of(line.split("\t", -1)))
                .toList();
        return lines.stream().skip(1).map(line -> new Row(lines.get(0), line));
    }

    private Bmc load(String file, String systemPath) throws IOException {
        fake.tree.clear();
        new JsonObject(Files.readString(DATA.resolve(file)))
                .forEach(resource -> fake.tree.put(resource.getKey(), (JsonObject) resource.getValue()));
        return driver(systemPath, PATIENT);
    }

    @ParameterizedTest
    @MethodSource("systems")
    void readsTheExpectedInventory(Row row) throws IOException {
        Bmc recorded = load(row.get("file"), row.get("system_path"));
        Inventory inventory = await(recorded.inventory());
        Hardware hardware = inventory.hardware();
        assertEquals(row.get("manufacturer"), hardware.manufacturer());
        assertEquals(row.get("model"), hardware.model());
        assertEquals(row.get("serial"), hardware.serial());
        assertEquals(Integer.valueOf(row.get("cpu_count")), hardware.cpus());
        assertEquals(Integer.valueOf(row.get("memory_gib")), hardware.memoryGiB());
        assertEquals(row.list("nic_macs"), hardware.macs());
        assertFalse(inventory.secureBoot());
        assertEquals(row.get("power_state").equals("On") ? Power.ON : Power.OFF, await(recorded.power()));
        await(recorded.close());
        assertEquals(Map.of(), fake.sessions);
    }

    static Stream<Row> systemsWithResetTypes() throws IOException {
        return systems().filter(row -> row.get("reset_types") != null);
    }

    @ParameterizedTest
    @MethodSource("systemsWithResetTypes")
    void usesOnlyResetTypesThatAreOffered(Row row) throws IOException {
        Bmc recorded = load(row.get("file"), row.get("system_path"));
        for (PowerCommand command : List.of(PowerCommand.OFF, PowerCommand.ON, PowerCommand.SHUTDOWN)) {
            await(recorded.setPower(command));
            assertEquals(command == PowerCommand.ON ? Power.ON : Power.OFF, await(recorded.power()));
        }
        List<String> used = fake.heard.stream()
                .map(request -> request.body().getString("ResetType"))
                .filter(Objects::nonNull)
                .toList();
        assertTrue(row.list("reset_types").containsAll(used), used.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "dell-poweredge-r750-idrac9.json, '', /redfish/v1/Systems/System.Embedded.1, 2, 5",
        "dmtf-public-rackmount1.json, '', /redfish/v1/Systems/437XR1138R2, 2, 2",
        "gigabyte-h262-z63-ami.json, '', /redfish/v1/Systems/Self, 1, 10",
        "hpe-proliant-dl385-gen10plus-ilo5.json, '', /redfish/v1/Systems/1, 18, 5",
        "lenovo-sr670v2-xcc.json, '', /redfish/v1/Systems/1, 4, 5",
        "nvidia-gb200-openbmc.json, /redfish/v1/Systems/System_0, /redfish/v1/Systems/System_0/Settings, 9, 10",
        "supermicro-x10sdv.json, '', /redfish/v1/Systems/1, 0, 10"
    })
    void setsNetworkBootAndFindsDrivesAndEvents(String file, String system, String patched, int drives, int events)
            throws IOException {
        Bmc recorded = load(file, system);
        await(recorded.bootOnce(BootDevice.NETWORK, BootMode.UEFI));
        assertEquals(
                List.of("PATCH " + patched),
                fake.routes().stream()
                        .filter(route -> route.startsWith("PATCH"))
                        .toList());
        assertEquals("Pxe", fake.tree.get(patched).getJsonObject("Boot").getString("BootSourceOverrideTarget"));
        assertEquals(drives, await(recorded.inventory()).hardware().disks().size());
        List<String> times =
                await(recorded.diagnose()).events().stream().map(Event::time).toList();
        assertEquals(events, times.size());
        assertEquals(times.stream().sorted().toList(), times);
    }

    @Test
    void aBladeWithTwoNodesNeedsAPathAndHasNoOverride() throws IOException {
        assertEquals(
                new BmcFault(
                        Kind.SYSTEM_NOT_FOUND,
                        "The address must name one system; the BMC lists /redfish/v1/Systems/Node0, /redfish/v1/Systems/Node1."),
                fault(load("cray-ex425.json", "").power()));
        assertEquals(
                rejected("The system has no one-time boot override."),
                fault(driver("/redfish/v1/Systems/Node0", PATIENT).bootOnce(BootDevice.NETWORK, BootMode.UEFI)));
    }
}
