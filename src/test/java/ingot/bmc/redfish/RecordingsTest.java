package ingot.bmc.redfish;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.bmc.Bmc.BootDevice;
import ingot.bmc.Bmc.PowerCommand;
import ingot.bmc.Diagnosis.Event;
import ingot.bmc.FirmwareFile;
import ingot.bmc.redfish.Recordings.Row;
import ingot.fleet.BootMode;
import ingot.fleet.FirmwareSpec.Part;
import ingot.status.Power;
import ingot.status.host.Hardware;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Greeting;
import ingot.status.report.Inventory;
import ingot.status.report.UpdateStatus;
import ingot.status.report.UpdateStatus.State;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import io.vertx.core.json.pointer.JsonPointer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tests the Redfish driver against resources recorded from vendors' BMCs. Only reads were recorded, so {@link FakeBmc}
 * handles the writes.
 */
@Tag("outside")
class RecordingsTest extends OnFake {

    private static final String TARGET = "BootSourceOverrideTarget";

    static Stream<Row> systems() throws IOException {
        return Recordings.systems().stream();
    }

    private Bmc load(String file, String systemPath) throws IOException {
        Recordings.load(fake, file);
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

    @ParameterizedTest
    @MethodSource("systems")
    void isReadyForAnUpdateIfItHasAnUpdateService(Row row, @TempDir Path dir) throws IOException {
        Bmc recorded = load(row.get("file"), row.get("system_path"));
        Path path = Files.writeString(dir.resolve("bios.bin"), "firmware");
        var file = new FirmwareFile(path, "bios.bin", URI.create("http://192.0.2.1/bios.bin"));
        UpdateStatus ready = await(recorded.updateReadiness(Part.BIOS, file));
        boolean hasService = fake.tree.containsKey("/redfish/v1/UpdateService");
        assertEquals(hasService ? State.NONE : State.FAILED, ready.state(), ready.detail());
        // The recordings lack the lists of tasks, so nothing shows that an upload did not arrive.
        assertEquals(
                State.UNKNOWN,
                await(recorded.updateStatus(null, ready.baseline())).state());
        assertEquals(List.of(), fake.changes());
    }

    @ParameterizedTest
    @MethodSource("systems")
    void greetingRecognisesTheBmc(Row row) throws IOException {
        assertEquals(new Greeting(null, true), await(load(row.get("file"), "").greet()));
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
    @MethodSource("systems")
    void powerGoesToTheAdvertisedTargetOrItsLackIsNamed(Row row) throws IOException {
        Bmc recorded = load(row.get("file"), row.get("system_path"));
        String target = FakeBmc.target(fake.tree.get(row.get("system_path")), "#ComputerSystem.Reset");
        if (target == null) {
            assertEquals(
                    rejected("The system offers no action to set its power."),
                    fault(recorded.setPower(PowerCommand.OFF)));
        } else {
            await(recorded.setPower(PowerCommand.OFF));
        }
        assertEquals(target == null ? List.of() : List.of("POST " + target), fake.changes());
    }

    @ParameterizedTest
    @MethodSource("systems")
    void eachBootDeviceIsSetWhereTheTreeShowsItOrItsLackIsNamed(Row row) throws IOException {
        Bmc recorded = load(row.get("file"), row.get("system_path"));
        JsonObject system = fake.tree.get(row.get("system_path"));
        String settings = (String)
                JsonPointer.from("/@Redfish.Settings/SettingsObject/@odata.id").queryJson(system);
        String place = settings != null && bootOf(settings).containsKey(TARGET) ? settings : row.get("system_path");
        JsonArray allowed = bootOf(place).getJsonArray(TARGET + "@Redfish.AllowableValues", new JsonArray());
        for (BootDevice device : BootDevice.values()) {
            String target = switch (device) {
                case NETWORK -> "Pxe";
                case DISK -> allowed.contains("UefiHdd") ? "UefiHdd" : "Hdd";
                case CD -> allowed.contains("CD/DVD") ? "CD/DVD" : "Cd";
                case HTTP -> "UefiHttp";
            };
            fake.heard.clear();
            CompletionStage<?> set = recorded.bootOnce(device, BootMode.UEFI);
            if (allowed.contains(target)) {
                await(set);
                assertEquals(List.of("PATCH " + place), fake.changes());
                assertEquals(target, bootOf(place).getString(TARGET));
                assertEquals("Once", bootOf(place).getString("BootSourceOverrideEnabled"));
                assertEquals("UEFI", bootOf(place).getString("BootSourceOverrideMode", "UEFI"));
            } else {
                String lack = allowed.isEmpty()
                        ? "has no one-time boot override"
                        : "does not offer the boot target " + target;
                assertEquals(rejected("The system " + lack + "."), fault(set));
                assertEquals(List.of(), fake.changes());
            }
        }
    }

    private JsonObject bootOf(String path) {
        return fake.tree.getOrDefault(path, JsonObject.of()).getJsonObject("Boot", JsonObject.of());
    }

    @ParameterizedTest
    @MethodSource("systems")
    void mediaGoesToTheExpectedSlotOrItsLackIsNamed(Row row) throws IOException {
        Bmc recorded = load(row.get("file"), row.get("system_path"));
        URI iso = URI.create("http://192.0.2.1/attempt.iso");
        String path = row.get("virtual_media_cd");
        if (path == null) {
            assertEquals(
                    new BmcFault(
                            Kind.NO_MEDIA, "The BMC has no virtual media that takes a CD or DVD; use network boot."),
                    fault(recorded.insertMedia(iso)));
            assertEquals(List.of(), fake.changes());
            return;
        }
        JsonObject slot = fake.tree.get(path);
        String insert = route(path, "#VirtualMedia.InsertMedia");
        String eject = route(path, "#VirtualMedia.EjectMedia");
        List<String> expected = slot.getBoolean("Inserted") ? List.of(eject, insert, eject) : List.of(insert, eject);
        await(recorded.insertMedia(iso));
        assertEquals(iso.toString(), slot.getString("Image"));
        await(recorded.ejectMedia(".iso"));
        assertFalse(slot.getBoolean("Inserted"));
        assertEquals(expected, fake.changes());
    }

    private String route(String slot, String action) {
        String target = FakeBmc.target(fake.tree.get(slot), action);
        return target == null ? "PATCH " + slot : "POST " + target;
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
