package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.Order;
import ingot.boot.harness.Waits;
import ingot.e2e.harness.Checkout;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.fleet.BootMode;
import ingot.secrets.Key;
import ingot.simulator.Fault;
import ingot.simulator.Rack;
import ingot.simulator.SimulatedHost;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.report.Call;
import ingot.status.report.InstallerInventory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks that a caller can't act as another host, and that the repository can't refer to files outside itself. */
class TrespassTest extends Site {
    @Scenario
    void aHostsTokensOpenNothingOfAnotherHosts() throws IOException {
        build(2);
        hosts().forEach(host -> host.set(Fault.KERNEL_HANGS));
        pushRack();
        BootHosts bootHosts = start().provisioner().engine().bootHosts();
        await(
                "both to be due to boot the installer",
                () -> hosts().stream().allMatch(host -> pendingBoot(bootHosts, host) != null));
        BootHost.InstallerOffer own = pendingBoot(bootHosts, host(1));
        BootHost.InstallerOffer other = pendingBoot(bootHosts, host(2));
        String firstBoot = Key.load(flags.key).sign("first-boot", host(1).name() + " " + own.attempt());
        var working = new Call.Working("b");

        for (String token : List.of(own.token(), firstBoot)) {
            assertFalse(bootHosts.admits(other.attempt(), token));
            var report = new Call.Report("b", BootMode.UEFI, List.of(), null, List.of(), InstallerInventory.NOTHING);
            for (Call call : List.of(report, working, new Call.Written("b", List.of()), new Call.Booted()))
                assertEquals(
                        new Order.Unknown(), Waits.result(bootHosts.call(other.attempt(), token, "127.0.0.1", call)));
        }
        // The host's own tokens are not interchangeable either: one is for the installer, and the other for the first
        // boot.
        assertEquals(new Order.Unknown(), Waits.result(bootHosts.call(own.attempt(), firstBoot, "127.0.0.1", working)));
        assertEquals(
                new Order.Unknown(),
                Waits.result(bootHosts.call(own.attempt(), own.token(), "127.0.0.1", new Call.Booted())));
        assertTrue(bootHosts.admits(own.attempt(), own.token()));
        assertNotEquals(
                new Order.Unknown(),
                Waits.result(bootHosts.call(own.attempt(), firstBoot, "127.0.0.1", new Call.Booted())));
    }

    @Scenario
    void aCallerAtAnotherAddressGetsNoOrderUntilThatAddressIsDeclaredAProxy() throws IOException {
        build(1);
        pushRack();
        push(Map.of(Rack.FLEET_PATH, Rack.fleetYaml().replace("bootProxies: [127.0.0.1]", "bootProxies: []")));
        start();

        Checkout status =
                awaitEach(hosts(), "to tell of the caller", record -> record.condition(Condition.SOLE_CALLER) != null);
        assertContains(status.of(host(1)).condition(Condition.SOLE_CALLER).message(), "came from 127.0.0.1");
        assertEquals(0, host(1).counts().writesBegun());

        pushFleet();
        assertEquals(List.of(), awaitPhase(Phase.READY, hosts()).of(host(1)).conditions());
    }

    private static BootHost.@Nullable InstallerOffer pendingBoot(BootHosts bootHosts, SimulatedHost host) {
        BootHost known = bootHosts.byMac(host.machine().bootMac());
        return known == null ? null : known.installer();
    }

    @Scenario
    void neitherALinkNorDotsLeadOutOfTheRepository() throws IOException {
        build(1);
        Path outside = Files.writeString(dir.resolve("outside.yaml"), host(1).yaml());
        String profile = Rack.profileYaml(rack.image());
        Map<String, String> files = new TreeMap<>(Map.of("link.yaml", outside.toString(), "link", dir.toString()));
        List<String> names = List.of("link.yaml", "link/outside.yaml", "../../outside.yaml", outside.toString());
        for (int i = 0; i < names.size(); i++) {
            files.put(
                    "p" + i + ".yaml",
                    profile.replaceFirst("name: .*", "name: p" + i) + "  userData: " + names.get(i) + "\n");
        }
        repo.links = Set.of("link.yaml", "link");
        String commit = push(files);
        start();

        Checkout status = awaitRevision(commit);
        Map<String, String> problems = new HashMap<>();
        status.fleet().problems().forEach(problem -> problems.put(problem.file(), problem.message()));
        assertContains(problems.get("link.yaml"), "symbolic link");
        assertContains(problems.get("p0.yaml"), "symbolic link");
        assertContains(problems.get("p1.yaml"), "does not exist");
        assertContains(problems.get("p2.yaml"), "is outside");
        assertContains(problems.get("p3.yaml"), "is outside");
        assertEquals(0, host(1).counts().bmcRequests());
    }
}
