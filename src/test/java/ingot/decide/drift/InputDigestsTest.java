package ingot.decide.drift;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.SourceFile;
import ingot.fleet.source.SourceFiles;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InputDigestsTest {
    private static final String URL = "https://example.com/d.raw";
    private static final String SUM = "sha256:" + "ab".repeat(32);

    /** Returns the digests of the install and of its setup. */
    private static List<String> digests(String mac, String interfaces, String ignition) {
        SortedMap<String, SourceFile> files = new TreeMap<>();
        files.put(
                "a.ign",
                SourceFiles.of("{\"ignition\": {\"version\": \"%s\"}}"
                        .formatted(ignition)
                        .getBytes(UTF_8)));
        files.put(
                "a.yaml", SourceFiles.of("""
                apiVersion: ingot/v1
                kind: Host
                metadata: {name: n1}
                spec: {bmc: {address: "ipmi://bmc", credentials: bmc}, profile: p, bootMac: %s, interfaces: {%s}}
                ---
                apiVersion: ingot/v1
                kind: Profile
                metadata: {name: p}
                spec: {image: {url: "%s", checksum: "%s"}, ignition: %s}
                """.formatted(mac, interfaces, URL, SUM, ignition.isEmpty() ? "null" : "a.ign")
                        .getBytes(UTF_8)));
        DesiredState state = FleetReader.read(files);
        assertEquals(List.of(), state.problems());
        Host host = state.hosts().get("n1");
        return List.of(
                InputDigests.ofInstall(host, state.profileOf(host)), InputDigests.ofSetup(host, state.profileOf(host)));
    }

    @Test
    void fieldsThatAreNotSetLeaveTheStoredDigestsAlone() {
        assertEquals(
                List.of(InputDigests.digest(URL, SUM, "[]", "", ""), InputDigests.digest("[]", "", "", "")),
                digests("525400000001", "", ""));
    }

    @Test
    void interfacesAndIgnitionAreInputs() {
        List<String> all = Stream.concat(
                        Stream.of(
                                        "",
                                        "boot0: {mtu: 9000}",
                                        "boot0: {addresses: [192.0.2.9/24]}",
                                        "a: {vlan: 1}",
                                        "a: {vlan: 2}",
                                        "b: {vlan: 2}",
                                        "a: {mode: broadcast, members: [525400000002]}",
                                        "a: {mode: 802.3ad, members: [525400000002]}",
                                        "a: {mode: 802.3ad, members: [525400000002, 525400000001]}")
                                .map(interfaces -> digests("525400000001", interfaces, "")),
                        Stream.of("3.2.0", "3.3.0").map(version -> digests("525400000001", "", version)))
                .flatMap(List::stream)
                .toList();
        assertEquals(all, all.stream().distinct().toList());
    }

    @Test
    void aNewBootMacIsNoNewInput() {
        assertEquals(
                digests("525400000001", "boot0: {mtu: 9000}", ""), digests("525400000002", "boot0: {mtu: 9000}", ""));
    }
}
