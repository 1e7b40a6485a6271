package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.READ_SYSTEM;
import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.Bmc;
import ingot.bmc.redfish.FakeBmc.Answer;
import ingot.fleet.BootMode;
import ingot.status.Power;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.Hardware.Drive;
import ingot.status.report.BmcFault;
import ingot.status.report.BmcFault.Kind;
import ingot.status.report.Inventory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how the Redfish driver finds a system and reads its hardware. */
class InventoryTest extends OnFake {
    private static final String SECURE_BOOT = SYSTEM + "/SecureBoot";
    private static final String NICS = SYSTEM + "/EthernetInterfaces";

    private Hardware hardware() {
        return await(bmc.inventory()).hardware();
    }

    @Test
    void findsTheOnlySystemAndThenNeedsOneRequest() {
        Bmc pathless = driver("", PATIENT);
        await(pathless.power());
        fake.heard.clear();
        await(pathless.power());
        assertEquals(List.of(READ_SYSTEM), fake.routes());
    }

    @ParameterizedTest
    @CsvSource({
        "'', The address must name one system",
        "/redfish/v1/Systems/9, There is no system at that path",
        "/redfish/v1/Systems, There is no system at that path",
        "/redfish/v1/Chassis/1, There is no system at that path"
    })
    void listsTheSystemsFoundInsteadOfGuessing(String path, String problem) {
        fake.put(ROOT + "/Systems", "{'Members': [</redfish/v1/Systems/Node1/>, </redfish/v1/Systems/Node0>]}");
        fake.put(ROOT + "/Chassis/1", "{'@odata.type': '#Chassis.v1_0_0.Chassis', 'PowerState': 'On'}");
        assertEquals(
                new BmcFault(
                        Kind.SYSTEM_NOT_FOUND,
                        problem + "; the BMC lists /redfish/v1/Systems/Node0, /redfish/v1/Systems/Node1."),
                fault(driver(path, PATIENT).power()));
    }

    @Test
    void blanksPlaceholdersAndDeadLinksAreHoles() {
        fake.put(SYSTEM, """
                {'SerialNumber': '          ', 'Model': null, 'Manufacturer': {}, 'ProcessorSummary': 'two',
                 'UUID': 'FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF', 'Storage': </gone>, 'SecureBoot': </gone>}""");
        assertEquals(
                new Inventory(Hardware.UNKNOWN, false, FirmwareVersions.UNKNOWN, null, BootMode.UEFI),
                await(bmc.inventory()));
    }

    @Test
    void aBmcsTextBecomesOneLine() {
        fake.put(SYSTEM, "{'Model': ' E1\\n\\u001b[2J '}");
        assertEquals("E1 [2J", hardware().model());
    }

    @Test
    void countsOnlyProcessorsAndModulesThatAreThere() {
        String absent = "{'Status': {'State': 'Absent'}, 'CapacityMiB': 8192}";
        fake.collection(SYSTEM, "Processors", "{'ProcessorType': 'CPU'}", "{}", "{'ProcessorType': 'GPU'}", absent);
        fake.collection(SYSTEM, "Memory", "{'CapacityMiB': 32768}", "{'CapacityMiB': null}", absent);
        Hardware hardware = hardware();
        assertEquals(2, hardware.cpus());
        assertEquals(32, hardware.memoryGiB());
    }

    @Test
    void readsDrivesFromStorageOrElseSimpleStorage() {
        fake.collection(SYSTEM, "SimpleStorage", """
                {'Devices': [{'Name': 'A', 'CapacityBytes': null}, {'Name': 'B', 'Status': {'State': 'Absent'}}]}""");
        assertEquals(List.of(new Drive("A", null, null, null)), hardware().disks());
        fake.collection(SYSTEM, "Storage", "{'Drives': [</drives/Disk%231>]}");
        fake.put("/drives/Disk%231", "{'Id': 'D', 'Model': 'M', 'SerialNumber': 'S', 'CapacityBytes': 8000000000000}");
        assertEquals(
                List.of(new Drive("D", "M", "S", 8_000_000_000_000L)),
                hardware().disks());
    }

    @Test
    void anErrorThatComesWithTheStatus200IsNoDrive() {
        fake.collection(SYSTEM, "Storage", "{'Drives': [</drives/1>, </drives/2>]}");
        fake.put("/drives/1", "{'Name': 'A'}");
        fake.on("GET /drives/2", request -> Answer.error(200, "Base.1.1.0.ResourceMissingAtURI"));
        assertEquals(List.of(new Drive("A", null, null, null)), hardware().disks());
    }

    @Test
    void anErrorThatComesWithTheStatus200IsNoSystem() {
        fake.next(
                "GET " + SYSTEM,
                Answer.error(200, "Base.1.1.InternalError"),
                Answer.error(200, "Base.1.1.ServiceTemporarilyUnavailable"));
        assertEquals(
                rejected("The BMC answered with an error (InternalError) to a request to read the system."),
                fault(bmc.power()));
        assertEquals(Kind.BUSY, fault(bmc.power()).kind());
    }

    @Test
    void aDriveThatTwoControllersListIsOneDrive() {
        fake.collection(SYSTEM, "Storage", "{'Drives': [</drives/1>]}", "{'Drives': [</drives/1>]}");
        fake.put("/drives/1", "{'Name': 'A'}");
        assertEquals(List.of(new Drive("A", null, null, null)), hardware().disks());
    }

    @Test
    void cleansTheListOfMacs() {
        fake.put(SYSTEM, "{'EthernetInterfaces': <" + NICS + ">}");
        var links = new ArrayList<String>();
        Map.of(
                        "1", "{'MACAddress': '52:54:00:00:00:0B'}",
                        "2", "{'MACAddress': '52-54-00-00-00-0b'}",
                        "3", "{'MACAddress': '', 'PermanentMACAddress': '52:54:00:00:00:0a'}",
                        "4", "{'MACAddress': 'Not Available'}",
                        "5", "{'MACAddress': '00:00:00:00:00:00'}",
                        "ToManager", "{'MACAddress': '52:54:00:00:00:0c'}")
                .forEach((id, port) -> {
                    fake.put(NICS + "/" + id, port);
                    links.add("<" + NICS + "/" + id + ">");
                });
        fake.put(NICS, "{'Members': " + links + "}");
        assertEquals(
                List.of("52:54:00:00:00:0a", "52:54:00:00:00:0b"), hardware().macs());
    }

    @ParameterizedTest
    @ValueSource(strings = {"Members@odata.nextLink", "@odata.nextLink"})
    void turnsPagesUntilTheyRunInACircle(String next) {
        fake.collection(
                SYSTEM,
                "EthernetInterfaces",
                "{'MACAddress': '52:54:00:00:00:01'}",
                "{'MACAddress': '52:54:00:00:00:02'}");
        String second = NICS + "?$skip=1";
        fake.put(NICS, "{'Members': [<%s/1>], '%s': '%s'}".formatted(NICS, next, second));
        fake.put(second, "{'Members': [<%s/2>], '%s': '%s'}".formatted(NICS, next, second));
        assertEquals(
                List.of("52:54:00:00:00:01", "52:54:00:00:00:02"), hardware().macs());
        assertEquals(1, fake.heard("GET " + second).size());
    }

    @ParameterizedTest
    @CsvSource({"true, Disabled, true", "false, Enabled, false", "null, Enabled, true", "null, Disabled, false"})
    void secureBootIsThatOfTheNextBoot(String next, String current, boolean expected) {
        fake.put(SYSTEM, "{'SecureBoot': <" + SECURE_BOOT + ">}");
        fake.put(SECURE_BOOT, "{'SecureBootEnable': %s, 'SecureBootCurrentBoot': '%s'}".formatted(next, current));
        assertEquals(expected, await(bmc.inventory()).secureBoot());
    }

    @ParameterizedTest
    @ValueSource(strings = {SECURE_BOOT, NICS + "/1"})
    void silenceNeverPassesForSecureBootOffOrForNoMac(String path) {
        fake.put(SYSTEM, "{'SecureBoot': <" + SECURE_BOOT + ">}");
        fake.collection(SYSTEM, "EthernetInterfaces", "{}");
        fake.on("GET " + path, request -> Answer.DROP_REQUEST);
        assertEquals(Kind.SILENT, fault(bmc.inventory()).kind());
        assertEquals(Power.OFF, await(bmc.power()));
    }

    @Test
    void halfAListOfDrivesIsLeftOutWhole() {
        fake.put(SYSTEM, "{'SerialNumber': 'S1'}");
        fake.collection(SYSTEM, "Storage", "{'Drives': [</drives/1>, </drives/2>]}");
        fake.put("/drives/1", "{'Name': 'A'}");
        fake.on("GET /drives/2", request -> Answer.DROP_REQUEST);
        assertEquals(new Hardware(null, null, "S1", null, null, null, List.of(), List.of()), hardware());
    }

    @Test
    void aPartThatNeverAnswersIsLeftOutInTheEndSoThatPowerControlCanBegin() {
        fake.put(SYSTEM, "{'SerialNumber': 'S1'}");
        fake.collection(SYSTEM, "EthernetInterfaces", "{}");
        fake.on("GET " + NICS, request -> Answer.error(503, "IDRAC.2.8.SYS518"));
        for (int i = 0; i < Bmc.INSISTENT_INVENTORIES; i++)
            assertEquals(Kind.BUSY, fault(bmc.inventory()).kind());
        assertEquals(new Hardware(null, null, "S1", null, null, null, List.of(), List.of()), hardware());
    }

    @Test
    void findsDrivesUnderStoragesAndKeepsTheEscapesInTheirLinks() {
        fake.collection(SYSTEM, "Storages", "{'Drives': [</drives/Disk%231>]}");
        fake.put("/drives/Disk%231", "{'Name': 'A', 'CapacityBytes': null}");
        assertEquals(
                List.of(new Hardware.Drive("A", null, null, null)), hardware().disks());
    }
}
