package ingot.boot.firstboot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.SecretValues;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A host with the example repository's Flatcar profile, as {@link FleetReader} reads it, and its Ignition config. */
record DeclaredHosts(Host host, String ignition) {
    static final String ADDRESS = "address: 192.0.2.101";
    static final String INTERFACES = """
            interfaces:
              bond0: {mode: 802.3ad, mtu: 9000, members: [52:54:00:00:00:02, 52:54:00:00:00:01], addresses: [192.0.2.102/24]}
              "no": {vlan: 100, mtu: 1500, addresses: [198.51.100.5/24]}
              data: {mac: 52:54:00:00:00:03}
              data.7: {vlan: 7, link: data, addresses: [203.0.113.5/25, 203.0.113.200/25]}
            """;

    static DeclaredHosts of(String spec) throws IOException {
        String documents = """
                apiVersion: ingot/v1
                kind: Fleet
                metadata: {name: fleet}
                spec:
                  networks: [{cidr: 192.0.2.0/24, gateway: 192.0.2.1, dns: [192.0.2.2, 192.0.2.3], domain: example.com}]
                ---
                apiVersion: ingot/v1
                kind: Host
                metadata: {name: n1}
                spec:
                  bmc: {address: "ipmi://192.0.2.11", credentials: bmc}
                  bootMac: 52:54:00:00:00:01
                  profile: flatcar
                """ + spec.indent(2);
        Path examples = Path.of("example-repo/profiles");
        String profile = Files.readString(examples.resolve("flatcar.yaml"))
                .replace("# - ssh-ed25519 AAAA... you@example.com", "[ssh-ed25519 AAAA a, ssh-ed25519 AAAA a]");
        SortedMap<String, SourceFile> files = new TreeMap<>();
        files.put("all.yaml", SourceFiles.of((documents + "---\n" + profile).getBytes(UTF_8)));
        files.put("flatcar.ign", SourceFiles.of(Files.readAllBytes(examples.resolve("flatcar.ign"))));
        DesiredState state = FleetReader.read(files);
        assertEquals(List.of(), state.problems());
        Host host = state.hosts().get("n1");
        return new DeclaredHosts(
                host, IgnitionConfig.of(host, state.profileOf(host), SecretValues.NONE, "#!/bin/sh\n"));
    }
}
