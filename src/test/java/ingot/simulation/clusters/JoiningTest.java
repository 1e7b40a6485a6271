package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.ClusterScene;
import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.ClusterFile;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How hosts found and join a cluster, and what becomes of those that can't. */
class JoiningTest extends ClusterScene {
    @Test
    void aFounderThatFailsIsResetAndAnotherTakesOver() {
        start(3, 1);
        Server first = awaitFounder();
        first.set(Fault.KUBEADM_FAILS_LATE, true);
        await(() -> world.clusterOracle.inits == 2);
        assertNull(first.agent().run());
        first.set(Fault.KUBEADM_FAILS_LATE, false);
        settlesReady("with 4 hosts.");
        assertEquals(List.of("host-0", "host-1", "host-2"), etcd());
        assertNotEquals(first.node, world.clusterStatus().founder().host());
        assertEquals(1, first.installs);
    }

    @Test
    void aSilentFounderIsSwitchedOffAndStaysOffUntilItIsReinstalled() {
        start(3, 1);
        Server first = awaitFounder();
        first.mute = true;
        settlesReady("with 3 hosts, and without 1 excluded");
        assertHost(first, Phase.EXCLUDED, Reason.INIT_NOT_UNDONE);
        assertFalse(first.on);

        first.mute = false;
        person.edit(first.number, host -> host.reinstall++);
        person.readmitAll();
        settlesReady("with 4 hosts.");
        assertEquals(List.of("host-0", "host-1", "host-2"), etcd());
    }

    @Test
    void aSoleFounderThatWasSilentIsStartedAndTriesAgain() {
        start(1, 1);
        Server first = awaitFounder();
        first.mute = true;
        await(() -> !first.on);
        first.mute = false;
        settlesReady("with 2 hosts.");
        assertEquals(List.of(2, 1), List.of(world.clusterOracle.inits, first.installs));
    }

    @ParameterizedTest
    @CsvSource({
        "SET_UP_HANGS, SET_UP_UNFINISHED",
        "KUBELET_MISSING, KUBELET_MISSING",
        "KUBELET_DISABLED, KUBELET_DISABLED",
        "KUBELET_CRASHES, KUBELET_NOT_RUNNING",
        "CLOCK_OFF, CLOCK_OFF",
        "API_NAME_UNKNOWN, API_NAME_NOT_RESOLVED",
        "API_FILTERED, API_NOT_ANSWERING",
        "KUBEADM_FAILS, KUBEADM_FAILED",
        "KUBEADM_FAILS_LATE, KUBEADM_FAILED",
        "KUBELET_MISNAMED, CSR_PENDING",
        "NODE_NEVER_REGISTERS, NODE_NEVER_REGISTERED",
        "NODE_NEVER_READY, NODE_NOT_READY"
    })
    void aWorkerThatNeverJoinsIsExcludedWithItsReasonAndJoinsOnceMended(Fault fault, Reason reason) {
        Server bad = world.servers.get(2);
        bad.set(fault, true);
        start(1, 2);
        settlesReady("with 2 hosts, and without 1 excluded");
        assertHost(bad, Phase.EXCLUDED, reason);
        assertEquals(Set.of("host-0", "host-1"), cluster().nodes().keySet());

        bad.set(fault, false);
        person.readmitAll();
        settlesReady("with 3 hosts.");
        assertEquals(1, bad.installs);
    }

    @Test
    void aWorkerThatFallsSilentIsExcluded() {
        Server bad = world.servers.get(1);
        start(1, 1);
        await(bad::runsKubeadm);
        bad.set(Fault.NO_LINK, true);
        settlesReady("with 1 host, and without 1 excluded");
        assertHost(bad, Phase.EXCLUDED, Reason.HOST_WENT_SILENT);
    }

    @Test
    void oneControlPlaneHostOfThreeIsExcludedAndLeavesNoMember() {
        world.servers.get(2).set(Fault.KUBEADM_FAILS_LATE, true);
        start(3, 1);
        settlesReady("with 3 hosts, and without 1 excluded");
        assertHost(world.servers.get(2), Phase.EXCLUDED, Reason.KUBEADM_FAILED);
        assertEquals(List.of("host-0", "host-1"), etcd());
        assertTrue(world.clusterOracle.etcdRemovals > 0);
    }

    @Test
    void aSecondControlPlaneHostOfThreeIsNotExcludedAndKeepsTrying() {
        List<Server> bad = world.servers.subList(1, 3);
        bad.forEach(server -> server.set(Fault.KUBEADM_FAILS_LATE, true));
        start(3, 2);
        world.clock.run(45 * World.MINUTE);
        assertEquals(
                1,
                bad.stream()
                        .filter(server -> status(server).phase() == Phase.EXCLUDED)
                        .count());
        assertEquals(Reason.WAITING_FOR_CONTROL_PLANE, world.clusterStatus().reason());
        assertHost(world.servers.get(4), Phase.READY, null);

        bad.forEach(server -> server.set(Fault.KUBEADM_FAILS_LATE, false));
        settlesReady("with 4 hosts, and without 1 excluded");
    }

    @Test
    void aTokenIsExtendedWhileItsHostNeedsIt() {
        person.joinTimeouts = "join: 2h, clusterReady: 5m";
        Server slow = world.servers.get(1);
        start(1, 1);
        await(slow::runsKubeadm);
        slow.mute = true;
        Map<String, Instant> first = cluster().tokens();
        world.clock.run(45 * World.MINUTE);
        assertTrue(world.clock.now().isAfter(first.values().iterator().next()));
        assertEquals(first.keySet(), cluster().tokens().keySet());
        slow.mute = false;
        settlesReady("with 2 hosts.");
    }

    @Test
    void workersJoinAnExternalCluster() {
        SimulatedCluster theirs = existing();
        world.secrets.put("admin", Map.of("kubeconfig", theirs.kubeconfig()));
        wish.kubeconfig = "admin";
        start(0, 2);
        settlesReady("with 2 hosts.");
        assertEquals(Set.of("host-0", "host-1", "host-4"), theirs.nodes().keySet());
    }

    @Test
    void aClusterWhosePkiIsGivenGrowsAndIsNeverInitialised() {
        SimulatedCluster theirs = existing();
        wish.pki = "pki";
        start(2, 1);
        Server elder = world.servers.get(4);
        elder.disks[0] = Server.Content.DATA;
        elder.on = true;
        person.edit(wishes -> wishes.put(4, Wish.member(4, true)));
        person.edit(4, host -> host.state = "adopted");
        world.settle();
        assertCluster(Phase.BLOCKED, Reason.CLUSTER_SECRET_UNUSABLE, "no such secret");

        theirs.setOutage(true);
        world.secrets.put("pki", theirs.authorities());
        world.settle();
        assertEquals(Reason.API_UNREACHABLE, world.clusterStatus().reason());

        theirs.setOutage(false);
        settlesReady("with 4 hosts.");
        assertEquals(List.of("host-0", "host-1", "host-4"), etcd());
        assertFalse(world.forge.main().files.containsKey(ClusterFile.pkiPath(ClusterWish.NAME)));
    }

    @Test
    void aStrangersClusterAtTheEndpointIsLeftAlone() {
        SimulatedCluster theirs = existing();
        start(1, 1);
        world.settle();
        assertCluster(Phase.BLOCKED, Reason.ANOTHER_CLUSTER, ClusterWish.ENDPOINT);
        assertEquals(0, theirs.changes());
    }

    private SimulatedCluster existing() {
        SimulatedCluster theirs = world.kubernetes.addCluster(ClusterWish.ENDPOINT, "host-4", "192.0.2.14");
        world.clusterOracle.give(theirs);
        return theirs;
    }
}
