package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Host;
import ingot.secrets.Credentials;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TinkerbellTest {
    private static final String HARDWARE = """
            apiVersion: tinkerbell.org/v1alpha1
            kind: Hardware
            metadata: {name: n1, namespace: tink}
            spec:
              bmcRef: {kind: Machine, name: bmc-n1}
              disks: [{device: /dev/nvme0n1}]
              tinkVersion: 1
              interfaces:
                - netboot: {allowPXE: true}
                  dhcp:
                    mac: 00:00:5e:00:53:01
                    ip: {address: 192.0.2.11, netmask: 255.255.255.0, gateway: 192.0.2.1}
                    name_servers: [192.0.2.2]
                    uefi: false
            """;
    private static final String MACHINE = """
            apiVersion: bmc.tinkerbell.org/v1alpha1
            kind: Machine
            metadata: {name: bmc-n1, namespace: tink}
            spec:
              connection: {host: 198.51.100.11, port: 0, insecureTLS: true, authSecretRef: {name: login}}
            """;
    private static final String SECRET =
            "{kind: Secret, metadata: {name: login, namespace: tink}, stringData: {username: root, password: hunter2}}";

    @Test
    void joinsHardwareMachineAndSecret() {
        Imported imported = Imported.of(HARDWARE, MACHINE, SECRET);
        assertEquals("""
                apiVersion: ingot/v1
                kind: Host
                metadata:
                  name: n1
                spec:
                  bmc:
                    address: ipmi://198.51.100.11
                    credentials: login
                  bootMac: "00:00:5e:00:53:01"
                  bootMode: bios
                  address: 192.0.2.11
                  profile: null
                  rootDisk:
                    deviceName: /dev/nvme0n1
                """, imported.result().files().get("hosts/n1.yaml"));
        assertEquals(List.of("192.0.2.2"), imported.host("n1").network().dns());
        assertEquals(
                Map.of("login", new Credentials("root", Imported.PASSWORD)),
                imported.result().logins());
        assertTrue(imported.complete(), imported.remarks());
    }

    @ParameterizedTest(name = "{1}")
    @CsvSource(
            delimiter = '|',
            value = {
                "name: n1 | name: n1, labels: {v1alpha1.tinkerbell.org/ownerName: m} | ADOPTED",
                "name: n1 | name: n1, annotations: {v1alpha1.tinkerbell.org/provisioned: 'true'} | ADOPTED",
                "allowPXE: true | allowPXE: false | ADOPTED",
                "tinkVersion: 1 | metadata: {state: in_use} | ADOPTED",
                "tinkVersion: 1 | metadata: {instance: {state: provisioned}} | ADOPTED",
                "tinkVersion: 1 | metadata: {instance: {hostname: n1}} | ACTIVE",
                "tinkVersion: 1 | userData: hunter2 | PAUSED",
                "tinkVersion: 1 | metadata: {bonding_mode: 4} | PAUSED",
                "uefi: false | vlan_id: '7' | PAUSED"
            })
    void choosesTheState(String from, String to, Host.State state) {
        assertEquals(
                state,
                Imported.of(HARDWARE.replace(from, to), MACHINE).host("n1").state());
    }

    @Test
    void hardwareWithAWorkflowIsAdopted() {
        String workflow = "{apiVersion: tinkerbell.org/v1alpha1, kind: Workflow, spec: {hardwareRef: n1}}";
        assertEquals(
                Host.State.ADOPTED,
                Imported.of(HARDWARE, MACHINE, workflow).host("n1").state());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            value = {
                "port: 6230 | ipmi://198.51.100.11:6230",
                "port: 443 | redfish://198.51.100.11:443",
                "port: 623, providerOptions: {ipmitool: {port: 6231}} | ipmi://198.51.100.11:6231",
                "port: 623, providerOptions: {redfish: {port: 8443}} | redfish://198.51.100.11:8443",
                "port: 623, providerOptions: {preferredOrder: [gofish, ipmitool]} | redfish://198.51.100.11:443"
            })
    void choosesTheProtocol(String options, String address) {
        Imported imported = Imported.of(HARDWARE, MACHINE.replace("port: 0", options));
        assertEquals(address, imported.host("n1").bmc().address().toString());
    }

    @Test
    void takesThePortThatMayBootAndGuessesNone() {
        String second = "    - {dhcp: {mac: '00:00:5e:00:53:02'}, netboot: {allowPXE: %s}}\n";
        assertEquals(
                "00:00:5e:00:53:01",
                Imported.of(HARDWARE + second.formatted(false), MACHINE)
                        .host("n1")
                        .bootMac()
                        .text());
        Imported both = Imported.of(HARDWARE + second.formatted(true), MACHINE).says("which of them boots");
        assertNull(both.host("n1").bootMac());
        assertEquals(Host.State.PAUSED, both.host("n1").state());
        assertFalse(both.complete());
    }

    @Test
    void namesWhatDoesNotFitTogether() {
        for (Imported imported : List.of(
                Imported.of(HARDWARE, MACHINE.replace("tink}", "other}"))
                        .says("n1: bmc.address is missing", "in2:1: no Hardware refers to this Machine"),
                Imported.of(HARDWARE, MACHINE.replace("port: 0", "providerOptions: {rpc: {consumerURL: x}}"))
                        .says("neither IPMI nor Redfish"),
                Imported.of(HARDWARE.replace("v1alpha1", "v1alpha2")).says("only tinkerbell.org/v1alpha1")))
            assertFalse(imported.complete());
    }
}
