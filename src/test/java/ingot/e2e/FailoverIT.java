package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.cluster.harness.ControlPlane;
import ingot.e2e.harness.BootFront;
import ingot.e2e.harness.Packaged;
import ingot.e2e.harness.Site;
import ingot.secrets.Key;
import ingot.simulator.Fault;
import ingot.simulator.SimulatedHost;
import ingot.status.Phase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks failover between two packaged daemons that share a Lease on a real API server. The 100 hosts know only one
 * boot address, which leads to whichever daemon is the leader.
 */
@Tag("outside")
class FailoverIT extends Site {
    @TempDir
    static Path planeDir;

    private static ControlPlane plane;

    private final String lease = "ingot-" + UUID.randomUUID();
    private final BootFront front = new BootFront();
    private Packaged first;
    private Packaged second;

    @BeforeAll
    static void startControlPlane() throws IOException {
        plane = ControlPlane.start(planeDir);
        Files.writeString(planeDir.resolve("lease.conf"), plane.kubeconfig("ingot", List.of("system:masters")));
    }

    @AfterAll
    static void stopControlPlane() {
        plane.close();
    }

    @AfterEach
    void closeFront() {
        front.close();
    }

    private Packaged replica(String dataDir) throws IOException {
        flags.dataDir = dir.resolve(dataDir);
        flags.takeNewPorts();
        front.add(flags);
        return launch().awaitListening();
    }

    private void awaitStandby(Packaged daemon) {
        await("a standby", () -> daemon.said("Standby: the Lease default/" + lease + " is held by"));
        assertEquals(200, daemon.get("/healthz").statusCode());
        assertEquals(503, daemon.get("/readyz").statusCode());
        assertContains(daemon.get("/readyz").body(), "Standby");
        assertContains(daemon.get("/metrics").body(), "\ningot_leader 0.0\n");
    }

    private void awaitLeader(Packaged daemon, int epoch) {
        await("a leader", () -> daemon.get("/readyz").statusCode() == 200);
        assertContains(daemon.get("/metrics").body(), "\ningot_leader 1.0\n");
        awaitStatus("epoch " + epoch, status -> status.epoch() == epoch);
    }

    /**
     * Starts both daemons and the installs. Returns when 30 hosts are stalled in their writes, some hosts are done, and
     * the rest are anywhere between waiting and booting.
     */
    private void beginInstalls() throws IOException {
        build(100);
        Key.loadOrCreate(flags.key);
        flags.more = List.of(
                "--lease=" + lease,
                "--lease-namespace=default",
                "--lease-kubeconfig=" + planeDir.resolve("lease.conf"),
                "--lease-duration=" + System.getProperty("ingot.lease", "12s"),
                "--boot-advertise=127.0.0.1:" + front.port);
        push(Map.of("README.md", ""));
        first = replica("first");
        await("the Lease", () -> first.said("This daemon holds the Lease"));
        second = replica("second");
        awaitStandby(second);

        stalled().forEach(host -> host.set(Fault.WRITE_STALLS));
        // Firmware may give up while there is no leader. The new leader restarts such a host when the networkBoot
        // timeout has passed.
        pushRack("maxInstalling: 60", "powerCheckEvery: 5s", "timeouts: {bmc: 2m, networkBoot: 1m}");
        awaitLeader(first, 1);
        await(
                "the middle",
                () -> stalled().stream().allMatch(host -> host.rootDisk().hasImage())
                        && hosts().stream()
                                .anyMatch(host -> host.machine().running().isPresent()));
        assertEquals(
                List.of(),
                second.log().stream().filter(line -> line.contains("node-")).toList());
    }

    private List<SimulatedHost> stalled() {
        return hosts().subList(0, 30);
    }

    private void assertAllFinish() {
        hosts().forEach(SimulatedHost::clearFaults);
        awaitPhase(Phase.READY, hosts());
        letPass();
        assertInstalled(1, hosts());
        stalled().forEach(host -> assertEquals(1, host.counts().powerOns(), host + " was restarted"));
        assertEquals(2, pull().epoch());
    }

    @Test
    void aKilledLeadersInstallsAreFinishedAndACleanStopHandsTheLeaseBack() throws IOException {
        beginInstalls();
        first.kill();
        // These hosts finish their writes while there is no leader.
        stalled().subList(0, 15).forEach(SimulatedHost::clearFaults);
        awaitLeader(second, 2);
        Packaged restarted = replica("first");
        assertAllFinish();

        awaitStandby(restarted);
        List<String> touches = touches(hosts());
        assertEquals(0, second.terminate(), second::toString);
        String holder = plane.admin()
                .get("/apis/coordination.k8s.io/v1/namespaces/default/leases/" + lease)
                .at("/spec/holderIdentity")
                .asText();
        assertFalse(second.said(", as " + holder + "."), "The Lease was not released.");
        // The restarted daemon still has its journal of epoch 1, from the middle of the installs.
        awaitLeader(restarted, 3);
        assertEquals(100, letPass(hosts(1, 2, 3)).count(Phase.READY));
        assertEquals(touches, touches(hosts()));
    }

    @Test
    void aPausedLeaderIsReplacedAndWakesOnlyToStop() throws Exception {
        beginInstalls();
        first.signal("STOP");
        stalled().subList(0, 15).forEach(SimulatedHost::clearFaults);
        awaitLeader(second, 2);

        // While the new leader is paused, any request that reaches a BMC must come from the old leader.
        second.signal("STOP");
        long before = awaitQuietBmcs();
        first.signal("CONT");
        int status = first.awaitExit();
        long after = awaitQuietBmcs();
        second.signal("CONT");
        assertEquals(List.of(1, before), List.of(status, after), first::toString);
        assertContains(first.toString(), "was not renewed within", "Stopping at once.");
        assertAllFinish();
    }

    /** Waits until ten polls in a row show no new request at any BMC, and returns the total number of requests. */
    private long awaitQuietBmcs() {
        long[] countAndLooks = {-1, 0};
        await("the BMCs to be quiet", () -> {
            long count = hosts().stream()
                    .mapToLong(host -> host.counts().bmcRequests())
                    .sum();
            countAndLooks[1] = count == countAndLooks[0] ? countAndLooks[1] + 1 : 0;
            countAndLooks[0] = count;
            return countAndLooks[1] >= 10;
        });
        return countAndLooks[0];
    }
}
