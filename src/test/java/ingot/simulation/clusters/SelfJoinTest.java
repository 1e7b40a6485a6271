package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.ClusterScene;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView.Csr;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stories of a cluster that kubeadm did not make, whose hosts join by themselves. */
class SelfJoinTest extends ClusterScene {
    private final SimulatedCluster theirs = world.addClusterWithoutKubeadm(wish);
    private final Server server = world.servers.get(0);

    private void awaitReason(Reason reason, String words) {
        await(() -> world.status().containsKey("host-0") && status(server).reason() == reason);
        assertTrue(status(server).message().contains(words), status(server).message());
    }

    private void request(String uid, String node) {
        theirs.file(new Csr(
                uid,
                uid,
                false,
                KubeadmProgram.BY_ITSELF,
                List.of(),
                List.of("system:node:" + node),
                List.of("system:nodes"),
                List.of(),
                List.of(),
                false,
                Set.of("digital signature", "client auth"),
                null,
                false,
                world.clock.now()));
    }

    private void assertPending(String uid, String words) {
        assertTrue(theirs.pendingCsrs().stream().anyMatch(csr -> csr.uid().equals(uid)));
        assertTrue(
                world.clusterStatus().pendingCsrs().stream()
                        .anyMatch(csr -> csr.why().contains(words)),
                world.clusterStatus()::toString);
    }

    @Test
    void aRollDrainsEachHostAndReplacesItsNode() {
        person.terms.rolling = true;
        world.rollOracle.watch();
        start(0, 2);
        settlesReady("with 2 hosts.");
        assertTrue(theirs.nodes().get("host-0").marks().contains("step=0"));
        assertEquals(List.of(), theirs.pendingCsrs());
        String before = theirs.nodes().get("host-0").uid();
        theirs.deploy("web", 1, List.of("host-0", "host-1"));

        person.change(terms -> terms.sshKeys++);
        settlesReady("with 2 hosts.");

        assertEquals(List.of(2, 2), List.of(server.installs, world.servers.get(1).installs));
        assertEquals(1, world.rollOracle.mostAtOnce);
        assertNotEquals(before, theirs.nodes().get("host-0").uid());
    }

    @ParameterizedTest
    @CsvSource({
        "KUBELET_CRASHES, KUBELET_NOT_RUNNING, No kubelet is running",
        "API_NAME_UNKNOWN, API_NAME_NOT_RESOLVED, api.test:6443",
        "API_FILTERED, API_NOT_ANSWERING, api.test:6443",
        "NODE_NEVER_REGISTERS, NODE_NEVER_REGISTERED, no Node named host-0",
        "NODE_NEVER_READY, NODE_NOT_READY, container runtime is down"
    })
    void aHostThatDoesNotJoinSaysWhy(Fault fault, Reason reason, String words) {
        server.set(fault, true);
        start(0, 1);
        awaitReason(reason, words);
        await(() -> status(server).failure() != null);
        assertEquals(reason, status(server).failure().reason());

        server.set(fault, false);
        settlesReady("with 1 host.");
        assertEquals(1, server.installs);
    }

    @Test
    void aHostWhoseNodeHasComeAfterAllIsNotRestarted() {
        person.onFailure = "ask";
        server.set(Fault.NODE_NEVER_REGISTERS, true);
        start(0, 1);
        world.settle();
        server.commands.clear();

        server.set(Fault.NODE_NEVER_REGISTERS, false);
        world.settle();
        person.retry(List.of("host-0"));
        settlesReady("with 1 host.");
        assertEquals(List.of(), server.commands);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNodeThatTakesTheNameDuringTheInstallIsNotClaimed(boolean duringTheWrite) {
        start(0, 1);
        await(() -> duringTheWrite ? server.writing : server.on);
        theirs.addNode("host-0");
        awaitReason(Reason.NODE_NAME_TAKEN, "that ingot did not bring in");

        person.exclude("host-0");
        world.clock.run(10 * World.MINUTE);
        assertEquals(duringTheWrite ? 1 : 0, server.installs);
        assertNull(theirs.nodes().get("host-0").marks());
    }

    @Test
    void aRequestUnderTheHostsFullNameIsShownOnTheHost() {
        server.set(Fault.KUBELET_CRASHES, true);
        start(0, 1);
        awaitReason(Reason.KUBELET_NOT_RUNNING, "No kubelet");
        request("full", "host-0.example.com");
        awaitReason(Reason.CSR_PENDING, "asks for the name system:node:host-0.example.com");
    }

    @Test
    void aRequestorThatIsNotListedIsNamed() {
        wish.requestors = "another";
        person.onFailure = "ask";
        start(0, 1);
        awaitReason(Reason.CSR_PENDING, KubeadmProgram.BY_ITSELF + ", which the Cluster's requestors don't list");
        world.settle();

        wish.requestors = KubeadmProgram.BY_ITSELF;
        person.edit(wishes -> {});
        settlesReady("with 1 host.");
    }

    @Test
    void noRequestFromBeforeTheInstallIsApprovedNorASecondOne() {
        request("early", "host-0");
        server.set(Fault.KUBELET_CRASHES, true);
        server.set(Fault.NODE_NEVER_REGISTERS, true);
        start(0, 1);
        awaitReason(Reason.CSR_PENDING, "older than the host's install");

        server.set(Fault.KUBELET_CRASHES, false);
        await(() -> world.clusterOracle.approvals > 0);
        request("second", "host-0");
        world.loseDataDirectory();
        world.clock.run(World.MINUTE);
        assertPending("second", "one request for each join");

        server.set(Fault.NODE_NEVER_REGISTERS, false);
        settlesReady("with 1 host.");
        assertPending("second", "is not joining now");
        assertPending("early", "is not joining now");
    }

    @Test
    void aHostIsNotInstalledWhileAnotherNodeMayHaveItsName() {
        theirs.addNode("host-0");
        theirs.setOutage(true);
        start(0, 1);
        awaitReason(Reason.WAITING_FOR_CLUSTER, "whether the host's name is free");
        theirs.setOutage(false);
        world.settle();
        assertHost(server, Phase.BLOCKED, Reason.NODE_NAME_TAKEN);
        assertFalse(server.on);

        theirs.deleteNode("host-0");
        settlesReady("with 1 host.");
    }

    @Test
    void withKubeadmTheClusterAndItsHostsAreBlockedAndTheRemedyNamesTheSetting() {
        wish.requestors = null;
        start(0, 0);
        world.settle();
        assertCluster(Phase.BLOCKED, Reason.NOT_MADE_BY_KUBEADM, "kubeadm-config");
        assertTrue(world.clusterStatus().remedy().contains("external.join: self"));

        person.edit(wishes -> wishes.put(0, Wish.member(0, false)));
        world.settle();
        assertHost(server, Phase.BLOCKED, Reason.NOT_MADE_BY_KUBEADM);
        assertEquals(List.of(), server.commands);

        wish.requestors = KubeadmProgram.BY_ITSELF;
        person.edit(wishes -> {});
        settlesReady("with 1 host.");
    }
}
