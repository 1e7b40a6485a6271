package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.secrets.Credentials;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaasTest {
    private static final String MACHINES = """
            [{"system_id": "abc123", "hostname": "n1", "node_type": 0, "status_name": "Deployed", "locked": false,
              "architecture": "arm64/generic", "power_type": "ipmi", "raids": [],
              "boot_interface": {"mac_address": "00:00:5e:00:53:01", "effective_mtu": 1500, "links": [
                {"mode": "auto", "ip_address": "192.0.2.11",
                 "subnet": {"cidr": "192.0.2.0/24", "gateway_ip": "192.0.2.1", "dns_servers": ["192.0.2.2"]}}]},
              "interface_set": [{"type": "physical", "links": [{"mode": "auto", "ip_address": "192.0.2.11"}]}],
              "boot_disk": {"serial": "D1", "partitions": [{"filesystem": {"mount_point": "/"}}]},
              "physicalblockdevice_set": [{"serial": "D1"}, {"serial": "D2"}]}]
            """;
    private static final String READY = MACHINES.replace("Deployed", "Ready");
    private static final String POWER = """
            {"abc123": {"power_address": "198.51.100.11", "power_user": "maas", "power_pass": "hunter2", "k_g": "",
                        "power_boot_type": "efi", "mac_address": "00:00:5e:00:53:a1"},
             "def456": {}}
            """;

    private static String file(Imported imported) {
        return imported.result().files().get("hosts/n1.yaml");
    }

    @Test
    void joinsMachinesAndPowerParametersInEitherOrder() {
        Imported imported = Imported.of(POWER, MACHINES).says("do NOT release");
        assertEquals("""
                apiVersion: ingot/v1
                kind: Host
                metadata:
                  name: n1
                spec:
                  bmc:
                    address: ipmi://198.51.100.11
                    credentials: n1-bmc
                  bootMac: "00:00:5e:00:53:01"
                  bootMode: uefi
                  architecture: aarch64
                  address: 192.0.2.11
                  rootDisk:
                    serial: D1
                  state: adopted
                """, file(imported));
        assertEquals("192.0.2.1", imported.host("n1").network().gateway());
        assertEquals(
                Map.of("n1-bmc", new Credentials("maas", Imported.PASSWORD)),
                imported.result().logins());
        assertEquals(file(imported), file(Imported.of(MACHINES, POWER)));
        assertTrue(imported.complete(), imported.remarks());
    }

    @ParameterizedTest(name = "{0} becomes {1}")
    @CsvSource(
            delimiter = '|',
            value = {
                "Ready | Ready | ACTIVE",
                "Ready | New | ACTIVE",
                "Ready | Allocated | ADOPTED",
                "Ready | Rescue mode | ADOPTED",
                "Ready | Broken | ADOPTED",
                "status_name | other | ADOPTED",
                "false | true | ADOPTED",
                "\"physical\" | \"bond\" | PAUSED",
                "1500 | 9000 | PAUSED",
                "[], | [{\"id\": 1}], | PAUSED",
                "192.0.2.11\"}]}] | 203.0.113.1\"}]}] | PAUSED",
                "arm64 | ppc64el | PAUSED"
            })
    void choosesTheState(String from, String to, String state) {
        assertEquals(
                state,
                Imported.of(READY.replace(from, to), POWER).host("n1").state().name());
    }

    @Test
    void aBootDiskThatDoesNotHoldTheRunningSystemIsNotNamed() {
        Imported imported = Imported.of(MACHINES.replace("\"/\"", "\"/srv\""), POWER);
        assertFalse(file(imported.says("the boot disk")).contains("rootDisk"));
    }

    @Test
    void readsRedfish() {
        Imported imported = Imported.of(
                MACHINES.replace("ipmi", "redfish"),
                POWER.replace("198.51.100.11\"", "https://198.51.100.11:8443/\", \"node_id\": \"2\""));
        assertEquals(
                "redfish://198.51.100.11:8443/redfish/v1/Systems/2",
                imported.host("n1").bmc().address().toString());
    }

    @Test
    void theMacInThePowerParametersIsTheBmcs() {
        String file = file(Imported.of(MACHINES.replace("boot_interface", "other"), POWER.replace("198.51.100.11", ""))
                .says("--bmc-network"));
        assertTrue(file.contains("    mac: \"00:00:5e:00:53:a1\"") && !file.contains("bootMac"), file);
    }

    @Test
    void namesWhatKeepsItFromTheBmc() {
        Imported virtual = Imported.of(MACHINES.replace("ipmi", "virsh"), POWER);
        assertEquals(Map.of(), virtual.says("neither IPMI nor Redfish").result().logins());
        assertFalse(Imported.of(MACHINES).says("machines power-parameters").complete());
        assertFalse(Imported.of(MACHINES, POWER, POWER).says("given before").complete());
        assertFalse(Imported.of(MACHINES, POWER.replace("\"k_g\": \"\"", "\"k_g\": \"hunter2\""))
                .says("(Kg)")
                .complete());
    }
}
