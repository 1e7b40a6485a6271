package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Architecture;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that a host is paused if its install would differ from what its inventory asks, in every format. */
class PauseRulesTest {
    private static final String IMAGE = "image: {url: 'http://images.test/os.raw', checksum: " + "ab".repeat(32) + "}";

    private static String bareMetalHost(String line, String status) {
        return """
                kind: BareMetalHost
                metadata: {name: n1}
                spec:
                  bmc: {address: "ipmi://192.0.2.1", credentialsName: login}
                  bootMACAddress: 52:54:00:12:34:51
                  online: true
                  %s
                  %s
                status: %s
                """.formatted(line.startsWith("image") ? "" : IMAGE, line, status);
    }

    private static Imported inState(String state, String line) {
        return Imported.of(bareMetalHost(line, "{provisioning: {state: " + state + "}}"));
    }

    /** Asserts that n1 is paused for that cause, or that it stays active if the cause is null. */
    private static void assertPausedFor(String cause, Imported imported) {
        assertEquals(
                List.of(cause == null ? Host.State.ACTIVE : Host.State.PAUSED, cause == null),
                List.of(imported.host("n1").state(), imported.result().remarks().complete()),
                imported.remarks());
        if (cause == null) return;
        String paused = imported.remarks().replaceFirst("(?s).*\n?Paused[^\n]*((\n  [^\n]*)+).*", "$1");
        assertTrue(paused.contains("n1: ") && paused.contains(cause), imported.remarks());
        assertFalse(imported.remarks().contains("ingot will install it"), imported.remarks());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "architecture: ppc64le | architecture",
                "architecture: aarch64 |",
                "architecture: x86_64 |",
                "bootMode: UEFISecureBoot |",
                "bootMode: coreboot | bootMode",
                "bootMode: legacy |",
                "raid: {hardwareRAIDVolumes: [{level: '1'}]} | RAID",
                "raid: {softwareRAIDVolumes: [{level: '1'}]} | RAID",
                "raid: {hardwareRAIDVolumes: null, softwareRAIDVolumes: []} |",
                "userData: {name: n1-user} | userData",
                "metaData: {name: n1-meta} | metaData",
                "networkData: {name: n1-net} | networkData",
                "preprovisioningNetworkDataName: n1-net | preprovisioningNetworkDataName",
                "customDeploy: {method: install_coreos} | customDeploy",
                "image: {url: 'http://images.test/os.iso', format: live-iso} | live ISO",
                "image: {url: 'oci://images.test/os'} | the image",
                "hardwareProfile: dell-raid | hardwareProfile",
                "hardwareProfile: unknown |",
                "rootDeviceHints: {colour: red} | hint",
                "rootDeviceHints: {deviceName: sda} | rootDisk.deviceName",
                "rootDeviceHints: sda | hint",
                "firmware: {sriovEnabled: true} |",
                "automatedCleaningMode: disabled |"
            })
    void aBareMetalHost(String line, String cause) {
        assertPausedFor(cause, inState("available", line));
    }

    @ParameterizedTest
    @CsvSource({"s390x, architecture", "aarch64,", "x86_64,"})
    void theArchitectureThatMetal3Found(String found, String cause) {
        String status = "{provisioning: {state: available}, hardware: {cpu: {arch: " + found + "}}}";
        assertPausedFor(cause, Imported.of(bareMetalHost("", status)));
    }

    @Test
    void theArchitectureAndSecureBootAreCarriedOver() {
        for (Imported imported : List.of(
                inState("available", "architecture: aarch64\n  bootMode: UEFISecureBoot"),
                Imported.of("name,bmc,CPU arch,Secure Boot\nn1,192.0.2.1,ARM64,yes\n"))) {
            imported.says("asks for Secure Boot");
            assertEquals(Architecture.AARCH64, imported.host("n1").architecture());
            assertEquals(BootMode.UEFI, imported.host("n1").bootMode());
        }
    }

    @Test
    void anAdoptedHostStaysAdoptedAndIsWarnedOfItsReinstall() {
        Imported imported = inState("provisioned", "raid: {softwareRAIDVolumes: [{level: '1'}]}")
                .says("n1: RAID", "a reinstall would lack");
        assertEquals(Host.State.ADOPTED, imported.host("n1").state());
        assertTrue(imported.result().remarks().complete());
    }

    @Test
    void twoListingsThatDifferOnlyInWhatIsDroppedAreNotAlike() {
        String status = "{provisioning: {state: available}}";
        Imported.of(bareMetalHost("", status), bareMetalHost("userData: {name: n1-user}", status))
                .says("different hosts have this name");
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(
            delimiter = '|',
            value = {
                "role: master | controlPlane: {architecture: ppc64le} | architecture",
                "role: worker | controlPlane: {architecture: ppc64le} |",
                "role: worker | compute: [{architecture: ppc64le}] | architecture",
                "bootMode: UEFI | compute: [{architecture: ppc64le}] | architecture",
                "role: master | controlPlane: {architecture: amd64} |",
                "bootMode: UEFISecureBoot | |",
                "raid: {hardwareRAIDVolumes: [{level: 1}]} | | RAID",
                "rootDeviceHints: {colour: red} | | hint",
                "networkConfig: {interfaces: [{type: ethernet, ipv4: {dhcp: true}}]} | |",
                "networkConfig: {interfaces: [{type: ethernet, ipv4: {address: [{ip: 192.0.2.9, prefix-length: 24}]}}]} | |",
                "networkConfig: {interfaces: [{type: bond, ipv4: {address: [{ip: 192.0.2.9, prefix-length: 24}]}}]} | | bond",
                "networkConfig: {interfaces: [{type: vlan, ipv4: {dhcp: true}}]} | | VLAN",
                "networkConfig: {interfaces: [{type: ethernet, mtu: 9000}]} | | MTU",
                "networkConfig: {interfaces: [{ipv6: {address: [{ip: 2001:db8::9}]}}]} | | addresses",
                "networkConfig: {interfaces: [{ipv4: {address: [{ip: 192.0.2.9}, {ip: 192.0.2.8}]}}]} | | addresses",
                "networkConfig: {routes: {config: [{destination: 198.51.100.0/24}]}} | | routes"
            })
    void aHostOfAnInstallConfig(String line, String pool, String cause) {
        assertPausedFor(cause, Imported.of("""
                %s
                platform:
                  baremetal:
                    hosts:
                      - name: n1
                        bmc: {address: "ipmi://192.0.2.1"}
                        %s
                """.formatted(pool == null ? "" : pool, line)));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource({
        "Architecture, power9, architecture",
        "CPU arch, x86-64,",
        "Secure Boot, yes,",
        "Secure Boot, disabled,",
        "RAID level, 0, 'RAID level'",
        "RAID, JBOD,",
        "RAID, n/a,",
        "RAID controller, PERC H755,",
        "vlan_id, 100, 'vlan_id'",
        "BMC VLAN, 100,",
        "Bond mode, 802.3ad, 'Bond mode'",
        "MTU, 9000, 'MTU'",
        "MTU, 1500,",
        "Boot mode, coreboot, bootMode",
        "Root disk, the small one, rootDisk.deviceName",
        "Disk serial, 1.23E+11, rootDisk.serial",
        "IP, 192.0.2, address"
    })
    void aRowOfASpreadsheet(String heading, String cell, String cause) {
        Imported imported = Imported.of("name,bmc,%s\nn1,192.0.2.1,%s\nn2,192.0.2.2,\n".formatted(heading, cell));
        assertPausedFor(cause, imported);
        assertEquals(Host.State.ACTIVE, imported.host("n2").state());
    }

    @ParameterizedTest
    @CsvSource({"198.51.100.1, 192.0.2.2, the gateway", "192.0.2.254, ns.example.com, name servers"})
    void aRowWhoseNetworkIsCarriedInPart(String gateway, String dns, String cause) {
        assertPausedFor(
                cause,
                Imported.of("name,bmc,ip,gateway,dns\nn1,192.0.2.1,192.0.2.9/24,%s,%s\n".formatted(gateway, dns)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"available", "provisioned", "null"})
    void theAdviceIsAlwaysToDetachAndNeverToDelete(String state) {
        String withoutImage = bareMetalHost("image: null", "{provisioning: {state: " + state + "}}");
        Imported imported = Imported.of(withoutImage).says("detach the host in Metal3", "BEFORE you delete it");
        assertFalse(imported.remarks().contains("or delete"), imported.remarks());
    }

    @ParameterizedTest(name = "{0} {1}")
    @CsvSource(
            delimiter = '|',
            value = {
                "provisioned | deviceName: /dev/sda | true",
                "provisioned | hctl: 0:0:0:0 | true",
                "provisioned | deviceName: /dev/sda, minSizeGigabytes: 100 | true",
                "provisioned | deviceName: /dev/disk/by-path/pci-0000:00:17.0-ata-1 | true",
                "provisioned | deviceName: /dev/disk/by-id/ata-S1 | false",
                "provisioned | deviceName: /dev/sda, serialNumber: S1 | false",
                "provisioned | hctl: 0:0:0:0, wwn: 0x5001 | false",
                "available | deviceName: /dev/sda | false"
            })
    void anAdoptedHostWhoseHintNamesOnlyAPlaceIsWarnedOf(String state, String hints, boolean warned) {
        Imported imported = inState(state, "rootDeviceHints: {" + hints + "}");
        assertEquals(warned, imported.remarks().contains("a confirmation that names the disk"), imported.remarks());
        assertTrue(imported.result().remarks().complete());
    }

    @Test
    void aPrintedHostTakesNoProfileFromAFleetThatTheImportDidNotSee() {
        String printed = Imported.of("name,bmc\nn1,192.0.2.1\n")
                .says("nothing is installed")
                .result()
                .files()
                .get("hosts/n1.yaml");
        String fleet = """
                {apiVersion: ingot/v1, kind: Fleet, metadata: {name: f}, spec: {hostDefaults: {profile: os}}}
                ---
                {apiVersion: ingot/v1, kind: Profile, metadata: {name: os}, spec: {%s}}
                """.formatted(IMAGE);
        assertNull(Imported.of(Map.of(), Map.of("n1.yaml", printed, "f.yaml", fleet), null)
                .host("n1")
                .profile());
    }

    @Test
    void aHostWhoseStatusWasCopiedFromAnother() {
        String status = "{provisioning: {state: available}, hardware: {nics: [{mac: '00:00:5e:00:53:01', pxe: true}]}}";
        String one = bareMetalHost("", status).replaceFirst("  bootMAC.*\n", "");
        assertPausedFor(
                "other hosts have too", Imported.of(one.replace("n1", "m2").replace("2.1", "2.2"), one));
    }
}
