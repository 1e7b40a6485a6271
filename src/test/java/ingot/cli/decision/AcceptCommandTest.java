package ingot.cli.decision;

import static ingot.cli.harness.Run.ingot;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.cli.harness.Run;
import ingot.cli.repo.LocalFleet;
import ingot.fleet.Architecture;
import ingot.fleet.BootMode;
import ingot.fleet.Host;
import ingot.fleet.Mac;
import ingot.git.Changes;
import ingot.git.checkout.WorkTree;
import ingot.status.Text;
import ingot.status.discovered.DiscoveredMachine;
import ingot.status.discovered.FoundBmc;
import ingot.status.discovered.FoundBmc.Login;
import ingot.status.discovered.Inspection;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.RecordSignature;
import ingot.status.host.Hardware;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code ingot accept} in a clone whose discovered machines the test writes. */
class AcceptCommandTest {
    private static final String CERTIFICATE = "sha256:" + "ab".repeat(32);
    private static final String NETWORK = "{cidr: 192.0.2.0/24, gateway: 192.0.2.101, pool: 192.0.2.100-192.0.2.104}";

    private Path dir;
    private WorkTree clone;

    @BeforeEach
    void declareARange(@TempDir Path root) {
        dir = root.resolve("fleet");
        clone = WorkTree.create(dir, root.resolve("origin.git"));
        fleet(NETWORK, "");
    }

    @AfterEach
    void close() {
        clone.close();
    }

    private void push(String path, String text) {
        clone.commit(new Changes(Map.of(path, text), Set.of()), "Change the fleet");
        clone.push("main");
    }

    private void fleet(String networks, String more) {
        push("fleet.yaml", """
                {apiVersion: ingot/v1, kind: Fleet, metadata: {name: fleet}, spec: {networks: [%s],
                  discovery: {networkBoot: true, bmcs: [{range: 198.51.100.0/24, credentials: factory}]}, %s}}
                """.formatted(networks, more));
    }

    private void discovered(String id, String serial, FoundBmc bmc, Inspection boot) {
        var hardware = new Hardware(null, "One", serial, null, null, null, List.of(), List.of());
        push(
                DiscoveredFiles.path(id),
                DiscoveredFiles.render(
                        id, new DiscoveredMachine(hardware, bmc, boot), RecordSignature.of(text -> "0")));
    }

    private void scanned(int last, String serial, Login login) {
        var bmc = new FoundBmc("redfish://198.51.100." + last, CERTIFICATE, login, null, null, List.of());
        discovered("198-51-100-" + last, serial, bmc, null);
    }

    private void inspected(String bmcAddress) {
        var boot = new Inspection("52:54:00:00:00:07", BootMode.BIOS, Architecture.X86_64, bmcAddress, 0);
        discovered("52-54-00-00-00-07", "S7", null, boot);
    }

    private Run accept(Object... arguments) {
        return ingot(Stream.concat(Stream.of("accept", "-C", dir), Stream.of(arguments))
                .toArray());
    }

    private Map<String, Host> hosts() {
        return LocalFleet.read(dir).desired().hosts();
    }

    private void assertRefused(int status, String words, Object... arguments) {
        String before = clone.head().commit();
        accept(arguments).expect(status, words);
        assertEquals(before, clone.head().commit());
    }

    @Test
    void namesAndAddressesFollowTheBmcsAndSkipWhatIsTaken() throws IOException {
        push("old.yaml", """
                {apiVersion: ingot/v1, kind: Host, metadata: {name: node-01},
                  spec: {bmc: {address: "ipmi://203.0.113.1", credentials: bmc}, address: 192.0.2.100}}
                """);
        scanned(10, "S10", Login.ACCEPTED);
        scanned(9, "S9", Login.ACCEPTED);
        scanned(11, null, Login.UNTRUSTED);

        accept("--all", "--rack", "r1").expect(0, "198-51-100-11 is left out");

        assertEquals("""
                apiVersion: ingot/v1
                kind: Host
                metadata:
                  name: "node-02"
                spec:
                  rack: "r1"
                  bmc:
                    address: "redfish://198.51.100.9"
                    credentials: "factory"
                    tls:
                      fingerprint: "%s"
                  systemSerial: "S9"
                  address: "192.0.2.102"
                """.formatted(CERTIFICATE), Files.readString(dir.resolve("hosts/r1/node-02.yaml")));
        assertEquals("192.0.2.103", hosts().get("node-03").address());
        assertRefused(1, "No discovered machine is ready", "--all");
        accept("198-51-100-11").expect(0, "node-04");
    }

    @Test
    void withoutAChoiceTheMachinesAreListed() {
        scanned(9, "S9", Login.REFUSED);
        assertRefused(0, "198-51-100-9  S9");
        assertRefused(0, "--credentials NAME");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\"\n  takeover: true\n#", "{x}: [y] & *z", "007"})
    void aStrangersSerialStaysText(String serial) {
        scanned(9, Text.plain(serial), Login.ACCEPTED);
        accept("--all", "--name", "s-{serial}").expect(0);

        Host host = hosts().values().iterator().next();
        assertEquals(List.of(Text.plain(serial), false), List.of(host.systemSerial(), host.takeover()));
    }

    @Test
    void anInspectedMachineGetsItsPortItsModeAndTheDefaultSecret() {
        fleet("{cidr: 192.0.2.0/24}", "hostDefaults: {bmc: {credentials: site}}");
        inspected("203.0.113.7");
        accept("--all").expect(0);

        Host host = hosts().get("node-01");
        assertEquals(
                "ipmi://203.0.113.7:623 site",
                host.bmc().address() + " " + host.bmc().credentials());
        assertEquals(List.of(new Mac("52:54:00:00:00:07"), BootMode.BIOS), List.of(host.bootMac(), host.bootMode()));
        assertNull(host.address());
    }

    @Test
    void aMachineThatNamesAnotherMachinesBmcIsLeftOut() {
        scanned(1, "S1", Login.ACCEPTED);
        inspected("198.51.100.1");

        accept("--all").expect(0);

        assertEquals(
                List.of("S1"), hosts().values().stream().map(Host::systemSerial).toList());
    }

    @Test
    void aMachineWithoutABmcAddressNeedsOne() {
        inspected(null);
        assertRefused(1, "--bmc ADDRESS", "52-54-00-00-00-07");
        assertRefused(2, "--credentials", "52-54-00-00-00-07", "--bmc", "redfish://203.0.113.7");
        accept("52-54-00-00-00-07", "--bmc", "redfish://203.0.113.7", "--credentials", "own")
                .expect(0);
    }

    @Test
    void aMistakeChangesNothingAndIsNamed() {
        for (int last = 1; last <= 5; last++) scanned(last, "S" + last, Login.ACCEPTED);

        assertRefused(1, "the id nope", "198-51-100-1", "nope");
        assertRefused(1, "too few free addresses", "--all");
        assertRefused(1, "a Host would be invalid", "198-51-100-1", "--profile", "debain");
        assertRefused(1, "Put {n} into --name", "198-51-100-1", "198-51-100-2", "--name", "same");
        assertRefused(2, "--name", "198-51-100-1", "--name", "../{n}");
        assertRefused(2, "--rack", "198-51-100-1", "--rack", "../up");
        assertRefused(2, "has no value", "198-51-100-1", "--name", "{rack}-{n}");
        assertRefused(2, "--bmc is for one machine", "198-51-100-1", "--bmc", "ipmi://203.0.113.7");

        push("hosts/node-01.yaml", "# Notes\n");
        assertRefused(1, "hosts/node-01.yaml exists", "198-51-100-1");
        fleet(NETWORK + ", {cidr: 203.0.113.0/24, pool: 203.0.113.0/25}", "");
        assertRefused(2, "Give --network", "198-51-100-1");
        push("broken.yaml", "apiVersion: ingot/v1\nkind: Host\n[");
        assertRefused(1, "ingot validate", "198-51-100-1");
    }
}
