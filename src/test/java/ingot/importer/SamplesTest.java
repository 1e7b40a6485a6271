package ingot.importer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.fleet.Host;
import ingot.harness.ThirdPartyData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports inventories from other projects' repositories. */
@Tag("outside")
class SamplesTest {
    @ParameterizedTest
    @CsvSource({
        "baremetalhost/airshipctl-ephemeral.yaml, 1, 1, ''",
        "baremetalhost/bmo-demo-hosts.yaml, 9, 4, is also used by",
        "baremetalhost/bmo-worker-0-libvirt.yaml, 1, 1, is MD5",
        "baremetalhost/capm3-hosts.yaml, 10, 0, ''",
        "baremetalhost/metal3-dev-env-kamaji.yaml, 1, 0, bootMac is not the MAC",
        "baremetalhost/metal3-docs-provision.yaml, 1, 1, a plain HTTP URL",
        "baremetalhost/nordix-multitenancy.yaml, 1, 0, ''",
        "baremetalhost/openshift-ibio.yaml, 1, 1, ''",
        "baremetalhost/suse-atip-aarch64.yaml, 1, 0, placeholder",
        "baremetalhost/suse-atip-dual-stack.yaml, 1, 0, placeholder",
        "baremetalhost/treasuremap-site-patch.yaml, 1, 1, ''",
        "install-config/bstrauss84-ha-bond.yaml, 6, 0, a bond; write it in interfaces",
        "install-config/openshift-installer-ipi.yaml, 4, 0, ''",
        "racker/nodes.csv, 3, 0, Secondary MAC address",
        "racker/readme-nodes.csv, 3, 0, Secondary MAC address",
        "tinkerbell/eksa-hardware.csv, 4, 0, ''",
        "tinkerbell/eksa-hardware-nobmc.csv, 4, 0, bmc.address is missing"
    })
    void isValidOnceTheNamedGapsAreFilled(String sample, int hosts, int adopted, String gap) throws IOException {
        Path file = ThirdPartyData.folder("inventory").resolve(sample);
        Imported imported =
                Imported.of(Map.of(sample, Imported.file(Files.readString(file))), Map.of(), "198.51.100.0/24");
        assertEquals(gap.isEmpty(), imported.says(gap).result().remarks().complete(), imported.remarks());

        Map<String, String> filled = new TreeMap<>();
        imported.result()
                .files()
                .forEach((path, text) -> filled.put(path, fill(path, text, filled.size(), imported.remarks())));
        var state = Imported.of(Map.of(), filled, null).state();
        assertEquals(List.of(), state.problems());
        assertEquals(hosts, state.hosts().size());
        assertEquals(
                adopted,
                state.hosts().values().stream()
                        .filter(host -> host.state() == Host.State.ADOPTED)
                        .count());
        assertFalse(imported.remarks().contains("Not imported"), imported.remarks());
        assertTrue(imported.result().harm().isEmpty());
    }

    /** Corrects only what the remarks say about this document. */
    private static String fill(String path, String text, int n, String remarks) {
        String name = path.replaceAll(".*/|\\.yaml", "");
        if (named(name, "image.checksum", remarks)) return text + "    checksum: " + "ab".repeat(32) + "\n";
        String filled = text;
        if (named(name, "bmc.address|the BMC ipmi", remarks))
            filled = filled.replaceFirst("  bmc:\n(    address: .*\n)?", "  bmc:\n    address: bmc-" + n + "\n");
        if (named(name, "bootMac is (not|a )|the MAC", remarks))
            filled = filled.replaceFirst("  bootMac: .*\n", "") + "  bootMac: 00:00:5e:00:53:%02x\n".formatted(n);
        return filled;
    }

    private static boolean named(String name, String gap, String remarks) {
        return Pattern.compile(" " + name + "(, [^:\n]*)?: (" + gap + ")")
                .matcher(remarks)
                .find();
    }
}
