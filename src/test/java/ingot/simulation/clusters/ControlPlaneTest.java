package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.cluster.ClusterException;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterChange;
import ingot.status.host.Membership;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Silence proves nothing of kubeadm, etcd keeps a majority of hosts that have joined, and no cluster waits for itself.
 */
class ControlPlaneTest extends RollScene {
    private Server excludeTheFounderWhileItsApiIsSilent() {
        start(3, 0);
        Server founder = awaitFounder();
        person.exclude(world.wishFor(founder).name);
        await(() -> !world.kubernetes.clusters().isEmpty());
        world.kubernetes.clusters().forEach(cluster -> cluster.setOutage(true));
        world.clock.run(60 * World.MINUTE);
        assertEquals(1, world.clusterOracle.inits);
        return founder;
    }

    private Server awaitSecondJoin() {
        await(() -> cluster() != null && world.servers.stream().anyMatch(Server::runsKubeadm));
        return world.servers.stream().filter(Server::runsKubeadm).findFirst().orElseThrow();
    }

    @Test
    void anotherHostRunsInitOnceTheExcludedFounderIsOff() {
        Server founder = excludeTheFounderWhileItsApiIsSilent();
        world.technician.switchOff(founder);
        settlesReady("2 hosts");
        assertEquals(2, world.clusterOracle.inits);
    }

    @Test
    void orOnceAPersonConfirmsThatItIs() {
        Server founder = excludeTheFounderWhileItsApiIsSilent();
        founder.deadBmc = true;
        world.technician.switchOff(founder);
        world.clock.run(60 * World.MINUTE);
        assertEquals(1, world.clusterOracle.inits);
        assertTrue(person.planNow().steps().stream()
                .anyMatch(step ->
                        step.held() && step.why().contains(world.wishFor(founder).name + " may still run kubeadm")));
        person.confirm();
        settlesReady("2 hosts");
    }

    @Test
    void aJoinThatOutlastsItsDeadlineKeepsTheTurnWhileItRuns() {
        world.servers.subList(1, 3).forEach(server -> server.set(Fault.KUBELET_CRASHES, true));
        person.joinTimeouts = "join: 60s, clusterReady: 5m";
        start(3, 0);
        Server second = awaitSecondJoin();
        second.mute = second.deadBmc = true;
        world.clock.run(3 * World.MINUTE);
        second.mute = second.deadBmc = false;
        world.servers.forEach(server -> server.set(Fault.KUBELET_CRASHES, false));
        world.settle();
        person.readmitAll();
        settlesReady("3 hosts");
    }

    @Test
    void anExcludedFounderStaysInEtcdUntilAMajorityHasJoined() {
        start(3, 0);
        Server founder = awaitFounder();
        Server second = awaitSecondJoin();
        second.mute = true;
        await(() -> etcd().size() == 2 && cluster().etcdMembers().stream().noneMatch(member -> member.learner()));
        person.exclude(world.wishFor(founder).name);
        world.clock.run(2 * World.MINUTE);
        assertTrue(etcd().contains(founder.node), etcd()::toString);
        second.mute = false;
        settlesReady("2 hosts");
        assertFalse(etcd().contains(founder.node));
    }

    @Test
    void aHostThatTheClusterNeedsIsStartedBeforeItsReinstall() {
        person.terms.rolling = false;
        running(3, 0);
        world.technician.switchOff(server(0));
        server(0).deadBmc = true;
        world.technician.switchOff(server(1));
        person.edit(1, host -> host.reinstall++);
        world.clock.run(10 * World.MINUTE);
        assertTrue(cluster().quorate());
        server(0).deadBmc = false;
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }

    @Test
    void aRemovalThatEtcdKeepsRefusingIsShownWithoutFlapping() {
        running(3, 0);
        var tries = new AtomicInteger();
        world.kubernetes.witness((cluster, change) -> {
            if (change instanceof ClusterChange.RemoveEtcdMember) {
                tries.incrementAndGet();
                throw new ClusterException("unhealthy cluster");
            }
            world.clusterOracle.changing(cluster, change);
        });
        person.edit(1, host -> host.reinstall++);
        world.clock.run(10 * World.MINUTE);
        assertHost(server(1), Phase.BLOCKED, Reason.CLUSTER_REFUSED);
        assertTrue(status(server(1)).message().contains("unhealthy cluster"));

        int commits = world.forge.commits;
        long lines = logged("host-1");
        tries.set(0);
        world.clock.run(10 * World.MINUTE);
        assertEquals(commits, world.forge.commits);
        assertEquals(lines, logged("host-1"));
        assertTrue(tries.get() > 0 && tries.get() <= 60, tries + " tries in ten minutes");

        world.kubernetes.witness(world.clusterOracle::changing);
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }

    @Test
    void aWorkerThatARewindHasForgottenIsNotRestartedUndrained() {
        start(1, 0);
        settlesReady("Ready");
        person.edit(wishes -> wishes.put(1, Wish.member(1, false)));
        await(() -> world.status().containsKey("host-1") && status(server(1)).reason() == Reason.FIRST_BOOTING);
        Forge.Commit midway = world.forge.main();
        settlesReady("2 hosts");
        person.forcePush(midway);
        world.loseDataDirectory();
        world.settle();
        assertHost(server(1), Phase.BLOCKED, Reason.MEMBER_NOT_ON_RECORD);
        assertEquals(1, server(1).powerOns);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aWorkerThatWasOffAndIsOnAgainNoLongerHoldsUpTheRoll(int maxUnavailable) {
        person.terms.maxUnavailable = maxUnavailable;
        running(3, 2);
        person.edit(3, host -> host.power = "off");
        world.settle();
        cluster().deploy("db", 1, List.of("host-0"));
        push(Image.good(1));
        await(() -> cordoned(server(0)));
        person.edit(3, host -> host.power = "on");
        await(() -> server(3).up);
        world.clock.run(5 * World.MINUTE);
        assertNull(status(server(3)).departure());
        assertFalse(cordoned(server(3)));
        cluster().deploy("db", 0, List.of());
        world.clock.run(90 * World.MINUTE);
        assertInstalls(2, 2, 2, 2, 2);
        assertEquals(Membership.Step.JOINED, status(server(3)).membership().step());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aHostThatIsStillShuttingDownAfterItsPowerOffWasTakenBackCountsAsAway(int reinstall) {
        person.terms.maxUnavailable = 2;
        running(3, 0);
        server(1).slowShutdown = true;
        server(1).commands.clear();
        person.edit(1, wish -> wish.power = "off");
        world.clock.runUntil(() -> !server(1).commands.isEmpty(), 30 * World.MINUTE);
        person.edit(wishes -> {
            wishes.get(1).power = "on";
            wishes.get(1).reinstall = reinstall;
            wishes.get(0).reinstall++;
        });
        settlesReady("3 hosts");
        assertInstalls(2, 1 + reinstall, 1);
    }

    @Test
    void anExclusionThatIsNotPushedYetGivesWayToAPersonsExclusionOfAnotherHost() {
        server(2).set(Fault.KUBELET_MISSING, true);
        start(3, 0);
        world.clock.runUntil(
                () -> world.latest.containsKey("host-2")
                        && world.latest.get("host-2").excluded() != null,
                60 * World.MINUTE);
        person.exclude("host-1");
        world.clock.run(5 * World.MINUTE);
        assertEquals(Phase.EXCLUDED, status(server(1)).phase());
        assertNull(status(server(2)).excluded());
    }

    @Test
    void aHostWhoseExclusionGaveWayCanStillJoin() {
        server(2).set(Fault.KUBEADM_FAILS_LATE, true);
        start(3, 0);
        await(() -> world.latest.containsKey("host-2")
                && world.latest.get("host-2").failure() != null
                && server(2).runsKubeadm());
        world.forge.down = true;
        await(() -> world.latest.get("host-2").excluded() != null);
        world.clock.run(World.MINUTE);
        world.forge.down = false;
        person.exclude("host-1");
        server(2).set(Fault.KUBEADM_FAILS_LATE, false);
        world.settle();

        person.readmitAll();

        world.settle();
        assertHost(server(2), Phase.READY, null);
    }
}
