package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.ClusterScene;
import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.World;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView.Fact;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When a cluster whose hosts have joined is Ready, and what it says meanwhile. */
class ReadinessTest extends ClusterScene {
    private static final String VERSION = "ClusterVersion version";
    private static final String GATE =
            "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, name: version, condition: Available%s}";
    private static final Fact AVAILABLE = new Fact("Available", "True", "");

    private SimulatedCluster awaitFailingGate() {
        wish.gates.add(GATE.formatted(""));
        start(1, 1);
        SimulatedCluster cluster = awaitCluster();
        fail(cluster, "etcd is degraded");
        await(() -> logged("etcd is degraded") > 0);
        return cluster;
    }

    private static void fail(SimulatedCluster cluster, String message) {
        cluster.setConditions(VERSION, new Fact("Available", "False", ""), new Fact("Failing", "True", message));
    }

    @Test
    void aFailingGateAndAnOutageAreShownAndEndNoWait() {
        SimulatedCluster cluster = awaitFailingGate();
        world.clock.run(World.MINUTE);
        assertCluster(Phase.PROVISIONING, Reason.WAITING_FOR_GATE, "Failing=True: etcd is degraded");
        cluster.setOutage(true);
        world.clock.run(2 * World.MINUTE);
        assertCluster(Phase.PROVISIONING, Reason.API_UNREACHABLE, ClusterWish.ENDPOINT);
        cluster.setOutage(false);
        cluster.setConditions(VERSION, AVAILABLE);
        settlesReady("with 2 hosts.");
        assertEquals(0, logged("Failed"));
    }

    @Test
    void theTimeoutEndsTheWaitWithTheLastMessageAndRecoveryTurnsReady() {
        SimulatedCluster cluster = awaitFailingGate();
        world.clock.run(4 * World.MINUTE);
        fail(cluster, "ingress has no routers");
        world.clock.run(World.MINUTE / 2);
        assertCluster(Phase.PROVISIONING, Reason.WAITING_FOR_GATE, "ingress has no routers");
        world.clock.run(World.MINUTE);
        assertCluster(Phase.FAILED, Reason.WAITING_FOR_GATE, "ingress has no routers");
        cluster.setConditions(VERSION, AVAILABLE);
        settlesReady("with 2 hosts.");
    }

    @Test
    void aMessageThatComesBackIsLoggedOnce() {
        SimulatedCluster cluster = awaitFailingGate();
        for (int i = 0; i < 10; i++) {
            fail(cluster, i % 2 == 0 ? "ingress has no routers" : "etcd is degraded");
            world.clock.run(15_000);
        }
        assertEquals(List.of(1L, 1L), List.of(logged("etcd is degraded"), logged("ingress has no routers")));
    }

    @Test
    void anOptionalGatePassesAtOnceIfItsObjectIsAbsentAndCountsIfItIsThere() {
        wish.gates.add(GATE.formatted(", optional: true"));
        start(1, 1);
        await(() -> logged("host-0 Ready") > 0 && logged("host-1 Ready") > 0);
        world.clock.run(5_000);
        assertCluster(Phase.READY, null, "with 2 hosts.");
        fail(cluster(), "etcd is degraded");
        world.clock.run(World.MINUTE);
        assertCluster(Phase.PROVISIONING, Reason.WAITING_FOR_GATE, "etcd is degraded");
    }

    @Test
    void aRefusedComponentIsNamedAndExcludesNoHost() {
        start(1, 1);
        await(() -> !world.kubernetes.clusters().isEmpty());
        SimulatedCluster cluster = world.kubernetes.clusters().get(0);
        cluster.setRefused(ClusterWish.NETWORK, true);
        world.clock.run(20 * World.MINUTE);
        assertCluster(Phase.FAILED, Reason.COMPONENT_FAILED, ClusterWish.NETWORK);
        assertHost(world.servers.get(1), Phase.PROVISIONING, Reason.NODE_NOT_READY);
        cluster.setRefused(ClusterWish.NETWORK, false);
        settlesReady("with 2 hosts.");
    }

    @Test
    void aCertificateWarnsFromThirtyDaysBeforeItExpiresUntilItIsRenewed() {
        start(1, 0);
        await(() -> !world.kubernetes.clusters().isEmpty());
        world.kubernetes
                .clusters()
                .get(0)
                .setCertificatesExpire(
                        world.clock.now().plus(Duration.ofDays(30).plusHours(1)));
        settlesReady("with 1 host.");
        assertEquals(List.of(), world.clusterStatus().conditions());

        world.clock.run(60 * World.MINUTE);
        assertCluster(Phase.READY, null, "with 1 host.");
        Condition warning = world.clusterStatus().conditions().get(0);
        assertEquals(Reason.CERTIFICATE_EXPIRING, warning.reason());
        assertTrue(warning.message().contains("on host-0 expires at 2030-01-31"), warning.message());

        cluster().setCertificatesExpire(world.clock.now().plus(Duration.ofDays(365)));
        world.settle();
        assertEquals(List.of(), world.clusterStatus().conditions());
    }
}
