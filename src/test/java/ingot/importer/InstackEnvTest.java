package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Host;
import ingot.secrets.Credentials;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InstackEnvTest {
    private static Imported node(String fields) {
        return Imported.of("nodes: [{name: n1, pm_user: root, pm_password: hunter2, " + fields + "}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
            {
            \t"ssh-key":\t"hunter2",
            \t"nodes": [{
            \t\t"name": "n1", "mac": ["00:00:5e:00:53:01"], "disk": "40", "capabilities": "profile:a,boot_mode:bios",
            \t\t"pm_type": "pxe_ipmitool", "pm_addr": "198.51.100.11", "pm_port": 6230,
            \t\t"pm_user": "root", "pm_password": "hunter2", "root_device": {"serial": "0123"}
            \t}]
            }
            """, """
            - name: n1
              ports: [{address: "00:00:5e:00:53:02", pxe_enabled: false}, {address: 00:00:5e:00:53:01}]
              capabilities: {boot_mode: bios}
              platform: rack
              pm_type: ipmi
              pm_addr: 198.51.100.11
              pm_port: "6230"
              pm_user: root
              pm_password: hunter2
              root_device: {serial: 0123}
            """})
    void readsJsonAndYaml(String text) {
        Imported imported = Imported.of(text);
        assertEquals(Map.of("hosts/n1.yaml", """
                apiVersion: ingot/v1
                kind: Host
                metadata:
                  name: n1
                spec:
                  bmc:
                    address: ipmi://198.51.100.11:6230
                    credentials: n1-bmc
                  bootMac: "00:00:5e:00:53:01"
                  bootMode: bios
                  profile: null
                  rootDisk:
                    serial: "0123"
                """), imported.result().files(), imported.remarks());
        assertEquals(
                Map.of("n1-bmc", new Credentials("root", Imported.PASSWORD)),
                imported.result().logins());
        assertTrue(imported.complete(), imported.remarks());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "pm_type: idrac, pm_addr: b | redfish://b:443",
                "pm_type: pxe_ilo, pm_addr: b | redfish://b:443",
                "pm_type: ipmi, pm_addr: '2001:db8::1', pm_port: 6230 | ipmi://[2001:db8::1]:6230",
                "pm_type: redfish, pm_addr: 'b:8000', pm_port: 8000 | redfish://b:8000",
                "pm_type: redfish, pm_addr: 'http://b/', pm_system_id: /Systems/1 | redfish+http://b:80/Systems/1"
            })
    void readsTheBmcsAddress(String fields, String address) {
        assertEquals(address, node(fields).host("n1").bmc().address().toString());
    }

    @ParameterizedTest
    @CsvSource({"pm_type: pxe_ssh, neither IPMI nor Redfish", "'pm_type: ipmi, ipmi_bridging: dual', bridging"})
    void anAddressThatIsNotTheNodesOwnBmcIsNotTaken(String fields, String cause) {
        Imported imported = node(fields + ", pm_addr: 198.51.100.1").says(cause);
        assertFalse(imported.result().files().get("hosts/n1.yaml").contains("198.51.100.1"));
        assertEquals(Map.of(), imported.result().logins());
    }

    @ParameterizedTest
    @ValueSource(strings = {"root_device: {size: 100}", "root_device: {model: '<in> SSD'}", "arch: ppc64le"})
    void pausesANodeThatWouldBeInstalledDifferently(String field) {
        assertEquals(
                Host.State.PAUSED,
                node("pm_type: ipmi, pm_addr: b, " + field).host("n1").state());
    }

    @Test
    void guessesNoBootPort() {
        Imported imported = node("pm_type: ipmi, pm_addr: b, mac: ['00:00:5e:00:53:01', '00:00:5e:00:53:02']");
        assertNull(imported.says("which of them boots").host("n1").bootMac());
        assertFalse(imported.complete());
    }

    @Test
    void namesANodeAfterItsMacOrItsBmc() {
        Imported imported = Imported.of("""
                nodes: [{pm_type: ipmi, pm_addr: b, mac: ['00:00:5e:00:53:01']}, {pm_type: ipmi, pm_addr: 192.0.2.1}]
                """);
        assertEquals(
                "[node-00005e005301, node-192-0-2-1]",
                imported.state().hosts().keySet().toString());
    }
}
