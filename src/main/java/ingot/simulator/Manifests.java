package ingot.simulator;

import ingot.fleet.BmcAddress;
import ingot.fleet.Profile;
import ingot.simulator.redfish.RedfishBmc;
import java.util.Locale;

/**
 * Writes the YAML documents that declare a simulated rack. Each {@code more} argument is a further line of the spec.
 */
final class Manifests {
    static final String PROFILE = "simulated";

    private static final int HOSTS_PER_BLOCK = 250;

    private Manifests() {}

    /**
     * Returns a host's address, from the range that is reserved for benchmarks. Nothing is ever sent to that address,
     * since the machines talk on loopback.
     */
    static String address(int index) {
        return "198.18." + (index / HOSTS_PER_BLOCK + 1) + "." + (index % HOSTS_PER_BLOCK + 1);
    }

    /**
     * Returns the Fleet document. It declares loopback as a proxy, because the machines call from loopback and not from
     * their declared addresses.
     */
    static String fleet(String... more) {
        return document("Fleet", "fleet", """
                networks:
                  - {cidr: 198.18.0.0/16, gateway: 198.18.0.1}
                bootProxies: [127.0.0.1]
                """, more);
    }

    static String profile(Profile.Image image) {
        return document("Profile", PROFILE, """
                image:
                  url: %s
                  checksum: %s
                """.formatted(image.url(), image.checksum()));
    }

    static String cluster(String name, String endpoint, String... more) {
        return document("Cluster", name, """
                kubeadm:
                  version: "%s"
                  endpoint: %s
                """.formatted(KubeadmProgram.VERSION, endpoint), more);
    }

    static String host(RackPlan.Slot slot, Machine machine, BmcAddress bmc, String... more) {
        var declared = new BmcAddress(
                bmc.protocol(),
                machine.has(Fault.UNKNOWN_BMC_NAME) ? slot.name() + ".bmc.invalid" : bmc.host(),
                bmc.port(),
                machine.has(Fault.WRONG_SYSTEM_PATH) ? "/redfish/v1/Systems/Absent" : bmc.systemPath(),
                bmc.bootMethod());
        return document(
                "Host",
                slot.name(),
                """
                rack: %s
                bmc:
                  address: %s
                  credentials: %s
                %sbootMac: "%s"
                bootMode: %s
                address: %s
                profile: %s
                rootDisk: {%s}
                """.formatted(
                                slot.rack(),
                                declared.written(),
                                slot.secret(),
                                trust(slot, machine),
                                machine.bootMac().text(),
                                slot.bootMode().name().toLowerCase(Locale.ROOT),
                                slot.address(),
                                PROFILE,
                                rootDisk(machine)),
                more);
    }

    private static String trust(RackPlan.Slot slot, Machine machine) {
        if (slot.protocol() != BmcAddress.Protocol.REDFISH) return "";
        String fingerprint =
                machine.has(Fault.WRONG_FINGERPRINT) ? "sha256:" + "0".repeat(64) : RedfishBmc.fingerprint();
        return "  tls: {fingerprint: \"" + fingerprint + "\"}\n";
    }

    private static String rootDisk(Machine machine) {
        if (machine.has(Fault.NO_DISK_MATCHES)) return "serial: ABSENT";
        if (machine.has(Fault.SEVERAL_DISKS_MATCH)) return "model: " + Machine.DISK_MODEL;
        return "serial: " + machine.disks().get(0).serial();
    }

    private static String document(String kind, String name, String spec, String... more) {
        return """
                apiVersion: ingot/v1
                kind: %s
                metadata:
                  name: %s
                spec:
                %s""".formatted(kind, name, (spec + String.join("\n", more)).indent(2));
    }
}
