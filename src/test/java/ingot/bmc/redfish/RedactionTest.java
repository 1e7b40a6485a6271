package ingot.bmc.redfish;

import static ingot.bmc.redfish.FakeBmc.ROOT;
import static ingot.bmc.redfish.FakeBmc.SYSTEM;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.BmcSpec;
import ingot.fleet.BmcTuning;
import ingot.status.host.Hardware;
import ingot.status.report.Inventory;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests that a recording of a BMC replays as the BMC did, and gives nothing private away. */
class RedactionTest extends OnFake {
    private String record(FakeBmc of) {
        var spec = new BmcSpec(of.address(""), "bmc", new BmcSpec.Trust.Insecure(), null, BmcTuning.NONE);
        return new Redfish(vertx, PATIENT, () -> true).record(spec, ADMIN);
    }

    private Inventory inventory(FakeBmc of, String system) {
        return await(open(of.address(system), new BmcSpec.Trust.Insecure(), ADMIN, PATIENT)
                .inventory());
    }

    private FakeBmc replay(String recording) {
        var replay = new FakeBmc(vertx);
        Recordings.serve(replay, recording);
        return replay;
    }

    @Test
    void replacesPrivateValuesWhereverTheyStand() {
        fake.put(SYSTEM, """
                {'SerialNumber': 'CZ3402XK', 'SKU': '7QR1', 'HostName': 'db-7.corp.example', 'Model': 'R650',
                 'UUID': '4C4C4544-0051-5210-8031-B7C04F314433', 'BiosVersion': '7.10.30.00',
                 'Description': 'CZ3402XK at 10.1.2.3 and fd12:3456::7, by a4:bb:6d:01:02:03',
                 'Links': {'Ldap': </redfish/v1/Managers/1/LDAP>},
                 'Oem': {'Vendor': {'Notes': 'hunter2', 'More': </redfish/v1/Systems/1/Private>}},
                 'Bios': </redfish/v1/Systems/1/CZ3402XK>}""");
        fake.put(SYSTEM + "/CZ3402XK", """
                {'Attributes': {'IscsiChapSecret': 'sesame', 'Turbo': 'Enabled', 'Nic_A4BB6D010203__Slot1': 'On',
                 'Port_0C42A1B2C3D4': 'On', 'ServerName': 'payroll', 'AdminEmail': 'ops@corp', 'UrlBootFile': 'ftp://depot',
                 'IscsiDev1Con1ChapName': 'chappy'}, 'ProtectedIdentificationNumber': '0xFEED1234'}""");
        fake.put(ROOT + "/Managers/1/LDAP", "{'BindDN': 'cn=binder'}");
        fake.put(SYSTEM + "/Private", "{'Notes': 'vendorsecret'}");
        fake.collection(SYSTEM, "EthernetInterfaces", """
                {'MACAddress': 'A4:BB:6D:01:02:03', 'IPv4Addresses': [{'Address': '10.1.2.3'}], 'NameServers': ['ns1']}""");

        String recording = record(fake);

        for (String secret : List.of(
                "cz3402xk",
                "7qr1",
                "db-7",
                "4c4c4544",
                "10.1.2.3",
                "fd12",
                "a4:bb",
                "hunter2",
                "sesame",
                "ns1",
                "a4bb6d",
                "0c42a1",
                "payroll",
                "ops@",
                "depot",
                "chappy",
                "feed1234",
                "binder",
                "vendorsecret"))
            assertFalse(recording.toLowerCase(Locale.ROOT).contains(secret), secret + " in " + recording);
        FakeBmc replay = replay(recording);
        Inventory seen = inventory(replay, "");
        assertEquals(
                List.of("R650", "7.10.30.00"),
                List.of(seen.hardware().model(), seen.firmware().bios()));
        assertEquals(1, seen.hardware().macs().size());
        assertNotNull(seen.hardware().uuid());
        JsonObject bios =
                replay.tree.get(replay.tree.get(SYSTEM).getJsonObject("Bios").getString("@odata.id"));
        assertEquals("Enabled", bios.getJsonObject("Attributes").getString("Turbo"));
        assertEquals(List.of(), fake.changes());
        assertTrue(fake.sessions.isEmpty());
    }

    @Test
    @Tag("outside")
    void eachVendorsRecordingReadsAlikeAfterwards() throws IOException {
        for (Recordings.Row row : Recordings.systems()) {
            Recordings.load(fake, row.get("file"));
            Inventory before = inventory(fake, row.get("system_path"));
            String recording = record(fake);
            FakeBmc replay = replay(recording);
            Stream.concat(
                            Stream.of(
                                    before.hardware().serial(),
                                    before.hardware().uuid()),
                            before.hardware().macs().stream())
                    .filter(Objects::nonNull)
                    .filter(value -> value.length() > 4)
                    .flatMap(value -> Stream.of(value, value.replace(":", "")))
                    .forEach(value -> assertFalse(
                            recording.toLowerCase(Locale.ROOT).contains(value.toLowerCase(Locale.ROOT)),
                            row + ": " + value));
            // A system whose path is made of its serial has another path now.
            String system = replay.tree.containsKey(row.get("system_path")) ? row.get("system_path") : "";
            assertEquals(shape(before), shape(inventory(replay, system)), row::toString);
        }
    }

    private static List<Object> shape(Inventory inventory) {
        Hardware hardware = inventory.hardware();
        return Stream.<Object>of(
                        hardware.manufacturer(),
                        hardware.model(),
                        hardware.cpus(),
                        hardware.memoryGiB(),
                        hardware.serial() == null,
                        hardware.uuid() == null,
                        hardware.macs().size(),
                        hardware.disks().size(),
                        inventory.secureBoot(),
                        inventory.firmware())
                .toList();
    }
}
