package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Host;
import ingot.fleet.Network;
import ingot.fleet.RootDisk;
import ingot.secrets.Credentials;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Metal3Test {
    private static final String IMAGE = "image: {url: 'http://images.test/os.raw', checksum: " + "ab".repeat(32) + "}";

    /** The password is what {@code echo hunter2 | base64} gives, broken over two lines. */
    private static final String SECRET = """
            apiVersion: v1
            kind: Secret
            metadata: {name: login}
            data:
              username: cm9vdA==
              password: |
                aHVudG
                VyMgo=
            """;

    private static String host(int n, String spec) {
        return """
                apiVersion: metal3.io/v1alpha1
                kind: BareMetalHost
                metadata: {name: n%d}
                spec:
                  bmc: {address: "idrac-virtualmedia://bmc-%d/Systems/1", credentialsName: login}
                  bootMACAddress: 52:54:00:12:34:5%d
                """.formatted(n, n, n) + spec.indent(2);
    }

    @Test
    void carriesValuesAsTyped() {
        Imported imported = Imported.of(
                host(
                        1,
                        "online: yes\nbootMode: legacy\nrootDeviceHints: {<<: {serialNumber: 0123, wwn: 0x55cd}, rotational: no}"),
                SECRET);
        assertEquals(Map.of("hosts/n1.yaml", """
                apiVersion: ingot/v1
                kind: Host
                metadata:
                  name: n1
                spec:
                  bmc:
                    address: redfish-virtualmedia://bmc-1/Systems/1
                    credentials: login
                  bootMac: "52:54:00:12:34:51"
                  bootMode: bios
                  power: on
                  profile: null
                  rootDisk:
                    rotational: false
                    serial: "0123"
                    wwn: "0x55cd"
                """), imported.result().files());
        assertEquals(
                Map.of("login", new Credentials("root", Imported.PASSWORD)),
                imported.result().logins());
        assertTrue(imported.result().remarks().complete());
    }

    @Test
    void carriesEveryRootDeviceHint() {
        Imported imported = Imported.of(host(1, """
                rootDeviceHints: {deviceName: /dev/disk/by-id/wwn-0x12, hctl: 1:2:0:0, model: PERC, vendor: DELL,
                  serialNumber: S1, minSizeGigabytes: 100, wwn: 0x1, wwnWithExtension: 0x12, wwnVendorExtension: 0x2,
                  rotational: true}
                """), SECRET);
        assertEquals(
                new RootDisk(
                        "S1",
                        "0x1",
                        "/dev/disk/by-id/wwn-0x12",
                        "PERC",
                        100L,
                        true,
                        new RootDisk.Scsi("1:2:0:0", "DELL", "0x12", "0x2"),
                        RootDisk.Choice.ONE),
                imported.host("n1").rootDisk());
        assertTrue(imported.result().remarks().complete());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "online: true | provisioned | ADOPTED | ON",
                "online: false | provisioned | ADOPTED | UNMANAGED",
                "online: true | externally provisioned | ADOPTED | ON",
                "externallyProvisioned: true | available | ADOPTED | UNMANAGED",
                "externallyProvisioned: ture | available | ADOPTED | UNMANAGED",
                "online: true | provisioning | ADOPTED | ON",
                "online: true | null | ADOPTED | ON",
                "online: true | available | ACTIVE | ON",
                "online: false | available | PAUSED | UNMANAGED",
                "online: true;rootDeviceHints: {colour: red} | available | PAUSED | ON",
                "online: true;rootDeviceHints: {deviceName: sda} | available | PAUSED | ON"
            })
    void onlyAHostThatMetal3WouldInstallIsInstalled(String spec, String state, Host.State ours, Host.PowerWish power) {
        Imported imported = Imported.of(
                host(1, IMAGE + "\n" + spec.replace(';', '\n')) + "status: {provisioning: {state: " + state + "}}");
        Host host = imported.host("n1");
        assertEquals(List.of(ours, power, "os"), List.of(host.state(), host.power(), host.profile()));
        imported.says("BEFORE you delete it");
    }

    @Test
    void readsListsAndSavedStatusAndGroupsItsRemarks() {
        String saved =
                "{name: n2, annotations: {baremetalhost.metal3.io/status: '{\"provisioning\":{\"state\":\"provisioned\"}}'}}";
        Imported imported =
                Imported.of("kind: List\nitems:\n-\n" + host(1, "raid: {a: 1}").indent(2) + "-\n"
                        + host(2, "raid: {a: 1}").replace("{name: n2}", saved).indent(2));
        imported.says("n1, n2: spec.raid");
        assertEquals(Host.State.ACTIVE, imported.host("n1").state());
        assertEquals(Host.State.ADOPTED, imported.host("n2").state());
    }

    @Test
    void takesAnInspectedMacUnlessOthersShowItToo() {
        String status = "status: {hardware: {nics: [{mac: 00:00:5e:00:53:09}, {mac: 00:00:5e:00:53:01, pxe: true}]}}";
        String one = host(1, "").replaceFirst("  bootMAC.*\n", "") + status;
        assertEquals("00:00:5e:00:53:01", Imported.of(one).host("n1").bootMac().text());
        assertNull(Imported.of(one, one.replace("n1", "n2").replace("bmc-1", "bmc-2"))
                .host("n1")
                .bootMac());
    }

    @Test
    void aMulticastMacIsRefusedByImportAndByValidate() {
        Imported imported = Imported.of(host(1, "").replace("52:54:00:12:34:51", "01:00:00:00:00:01"))
                .says("n1: bootMac is not the MAC address of a port", "multicast");
        assertEquals(Host.State.PAUSED, imported.host("n1").state());

        String written = Imported.of(host(1, "")).result().files().get("hosts/n1.yaml");
        var state = Imported.of(Map.of(), Map.of("n1.yaml", written.replace("52:54:", "53:54:")), null)
                .state();
        assertEquals(Map.of(), state.hosts());
        assertTrue(state.problems().get(0).message().matches("spec.bootMac .*multicast.*"), "" + state.problems());
    }

    @Test
    void aHostWithAnImageNeedsNoBootMac() {
        Imported imported = Imported.of(host(1, IMAGE).replaceFirst("  bootMAC.*\n", ""));
        assertTrue(imported.complete(), imported.remarks());
    }

    @Test
    void secretsOfOneNameInTwoNamespacesStayApart() {
        Imported imported = Imported.of(
                host(1, "").replace("n1}", "n1, namespace: a}"),
                host(2, "").replace("n2}", "n2, namespace: b}"),
                SECRET.replace("login}", "login, namespace: a}"),
                SECRET.replace("login}", "login, namespace: b}") + "stringData: {password: 0123}");
        Map<String, Credentials> logins = imported.result().logins();
        assertEquals(
                Imported.PASSWORD,
                logins.get(imported.host("n1").bmc().credentials()).password());
        assertEquals("0123", logins.get(imported.host("n2").bmc().credentials()).password());
    }

    @Test
    void namesGapsAndClashesAndGoesOn() {
        Imported imported = Imported.of(
                host(1, "image: {url: 'http://images.test/os.raw', checksum: 'http://images.test/os.raw.md5sum'}"),
                host(2, "").replace("//bmc", "//root:hunter2@bmc"),
                host(3, "") + "---\n" + host(3, "externallyProvisioned: true"),
                host(4, "online: true\nonline: false") + "---\n"
                        + host(5, "x: {password:hunter2, a: b}\npassword:hunter2: 1"),
                host(6, "") + "---\n" + host(7, "").replace("34:57", "34:56"));
        imported.says(
                "Profile os: image.checksum is missing, or is MD5",
                "n2: bmc.address contains a login",
                "n3: different hosts have this name, at in3:1, in3:8",
                "in4:8: the key 'online' is already on line 7",
                "n6: the MAC 52:54:00:12:34:56 is also used by n7");
        assertEquals(List.of("n5"), List.copyOf(imported.state().hosts().keySet()));
        assertFalse(imported.result().remarks().complete());
    }

    @Test
    void readsAnInstallConfig() {
        Imported imported = Imported.of("""
                apiVersion: v1
                pullSecret: hunter2
                platform:
                  baremetal:
                    hosts:
                      - name: m0
                        role: master
                        bmc: &bmc {address: "libvirt://192.0.2.1:6230/", username: root, password: hunter2}
                        networkConfig:
                          interfaces: [{ipv4: {address: [{ip: 192.0.2.21, prefix-length: 24}]}}]
                          routes: {config: [{destination: 0.0.0.0/0, next-hop-address: 192.0.2.1}]}
                      - name: m1
                        bmc: {<<: *bmc, address: "192.0.2.1:6231"}
                """);
        imported.says("m0: role", "m0, m1: the host has no profile");
        assertEquals(
                new Network("192.0.2.0/24", "192.0.2.1", List.of(), null),
                imported.host("m0").network());
        assertEquals(
                "ipmi://192.0.2.1:6230", imported.host("m0").bmc().address().toString());
        assertNull(imported.host("m1").address());
        assertEquals(
                new Credentials("root", Imported.PASSWORD),
                imported.result().logins().get("m1-bmc"));
        Imported.of("platform: {aws: {region: x}}").says("no list under platform.baremetal.hosts");
    }
}
