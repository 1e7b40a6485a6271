package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.ClusterScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Something happens to a control-plane host while kubeadm runs on it. */
class InterruptedJoinTest extends ClusterScene {
    /** The second control-plane host, as its member enters etcd or begins to vote. */
    private Server second(boolean voting) {
        start(3, 1);
        awaitCluster();
        await(() -> cluster().etcdMembers().size() == 2
                && (!voting || cluster().etcdMembers().stream().noneMatch(member -> member.learner())));
        return world.servers.subList(0, 3).stream()
                .filter(Server::runsKubeadm)
                .findFirst()
                .orElseThrow();
    }

    private void passes(int minutes) {
        world.clock.run(minutes * World.MINUTE);
    }

    @Test
    void aFounderThatWasDeclaredOffIsNotStartedAsARival() {
        start(3, 1);
        Server founder = awaitFounder();
        founder.mute = true;
        person.edit(founder.number, host -> host.power = "off");
        passes(50);
        assertCluster(Phase.READY, null, "3 hosts");

        person.edit(founder.number, host -> host.power = "on");
        passes(15);
        assertHost(founder, Phase.EXCLUDED, Reason.INIT_NOT_UNDONE);
        assertFalse(founder.on);
    }

    @Test
    void aShortOutageOfAnExcludedFounderStartsNoRival() {
        start(3, 1);
        Server founder = awaitFounder();
        person.exclude(world.wishFor(founder).name);
        passes(10);
        assertCluster(Phase.BLOCKED, Reason.ANOTHER_CLUSTER, "Readmit it, or switch it off");

        world.kubernetes.clusters().get(0).setOutage(true);
        passes(3);
        assertEquals(1, world.clusterOracle.inits);

        founder.powerOff();
        settlesReady("with 3 hosts, and without 1 excluded");
    }

    @Test
    void aHostThatGoesSilentAtTheEndOfItsJoinHoldsUpNoOther() {
        Server second = second(true);
        second.mute = true;

        passes(60);

        assertCluster(Phase.READY, null, "3 hosts");
        assertFalse(etcd().contains(second.node));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 200, 300})
    void anExcludedMemberStaysIfAnotherDiesJustBeforeItsRemoval(int millis) {
        start(3, 0);
        settlesReady("3 hosts");
        person.exclude("host-0");
        await(() -> world.latest.get("host-0").phase() == Phase.EXCLUDED);
        world.clock.run(millis);
        assertEquals(3, etcd().size());

        world.servers.get(2).reboot();

        assertFalse(world.clock.runUntil(() -> etcd().size() == 2, 10_000));
    }

    /** The deadlines fall into each phase of kubeadm in turn. */
    @ParameterizedTest
    @ValueSource(ints = {16, 20, 24, 28, 32, 36, 40, 44, 48})
    void aJoinThatOutlastsItsDeadlineIsUndoneWithoutLossOfTheQuorum(int seconds) {
        start(3, 0);
        await(() -> world.latest.values().stream().anyMatch(record -> record.phase() == Phase.READY));

        person.joinTimeouts = "join: %ds, clusterReady: 5m".formatted(seconds);
        person.edit(wishes -> {});
        world.daemon().engine.nudge();
        assertFalse(world.clock.runUntil(() -> !cluster().quorate(), 5 * World.MINUTE));
    }

    /** The pushes fall into each phase of kubeadm in turn. */
    @ParameterizedTest
    @ValueSource(ints = {0, 4, 8, 12, 16, 20, 24})
    void aJoinerThatIsDeclaredOffIsStoppedWithoutLossOfTheQuorum(int seconds) {
        Server second = joiner();
        world.clock.run(seconds * 1000L);
        person.edit(second.number, host -> host.power = "off");
        world.daemon().engine.nudge();
        assertFalse(world.clock.runUntil(() -> !cluster().quorate(), 5 * World.MINUTE));
    }

    @Test
    void aSilentJoinerThatLeavesAndComesBackJoinsAgain() {
        world.rollOracle.watch();
        Server second = joiner();
        second.mute = true;
        person.edit(second.number, host -> host.role = null);
        passes(10);
        person.edit(second.number, host -> host.role = "control-plane");
        passes(1);
        second.mute = false;
        settlesReady("3 hosts");
    }

    @Test
    void aJoinerThatWasSwitchedOffBeforeItsOrderHoldsTheTurnOnceItRunsKubeadm() {
        start(3, 0);
        List<Server> servers = world.servers.subList(0, 3);
        await(() -> servers.stream().anyMatch(this::hasTurn));
        Server second = servers.stream().filter(this::hasTurn).findFirst().orElseThrow();
        second.powerOff();
        cluster().setOutage(true);
        await(() -> logged("switched off while it joined") > 0);
        cluster().setOutage(false);
        await(second::runsKubeadm);

        person.exclude(world.wishFor(second).name);
        world.daemon().engine.nudge();

        assertFalse(world.clock.runUntil(
                () -> servers.stream().filter(Server::runsKubeadm).count() > 1, 5 * World.MINUTE));
    }

    @Test
    void aReadmittedJoinerDoesNotTakeBackATurnThatWasGivenAway() {
        start(3, 0);
        List<Server> servers = world.servers.subList(0, 3);
        await(() -> servers.stream().anyMatch(this::hasTurn));
        Server second = servers.stream().filter(this::hasTurn).findFirst().orElseThrow();
        String name = world.wishFor(second).name;
        second.deadBmc = true;
        second.powerOff();
        passes(1);
        person.exclude(name);
        world.daemon().engine.nudge();
        passes(5);
        assertTrue(person.confirm());
        await(() -> servers.stream().anyMatch(Server::runsKubeadm));

        person.readmitAll();
        world.daemon().engine.nudge();
        await(() -> world.latest.get(name).excluded() == null);

        assertEquals(
                Membership.Step.PREPARING, world.latest.get(name).membership().step());
        second.deadBmc = false;
        settlesReady("3 hosts");
    }

    private boolean hasTurn(Server server) {
        HostRecord record = world.latest.get(world.wishFor(server).name);
        return record != null && record.has(HostRecord.Mark.JOIN_MAY_RUN);
    }

    /** Returns the second control-plane host, as kubeadm begins to run on it. */
    private Server joiner() {
        start(3, 0);
        await(() -> world.latest.values().stream().anyMatch(record -> record.phase() == Phase.READY));
        await(() -> world.servers.stream().anyMatch(Server::runsKubeadm));
        return world.servers.stream().filter(Server::runsKubeadm).findFirst().orElseThrow();
    }

    @Test
    void aPowerCutThatTakesTheQuorumIsPutRight() {
        Server second = second(true);
        second.powerOff();
        passes(60);
        assertCluster(Phase.READY, null, "Ready");
        assertTrue(second.on);
    }

    @Test
    void anOutageOfGitDoesNotUndoAJoinThatSucceededBeforeAPowerCut() {
        Server second = second(true);
        second.mute = true;
        await(() -> !second.runsKubeadm());
        second.powerOff();
        second.mute = false;
        await(() -> status(second).phase() == Phase.FAILED);
        world.forge.down = true;
        passes(2);

        world.forge.down = false;

        settlesReady("4 hosts");
        assertEquals(0, world.clusterOracle.etcdRemovals);
    }

    @Test
    void aFounderThatLosesPowerAfterItsInitIsStartedAgain() {
        start(3, 1);
        Server founder = awaitFounder();
        await(() -> world.clusterStatus().origin() != null);
        founder.powerOff();
        settlesReady("4 hosts");
    }

    @Test
    void aLearnerThatIsDeclaredOffMakesWay() {
        Server second = second(false);
        second.powerOff();
        person.edit(second.number, host -> host.power = "off");
        passes(60);
        assertCluster(Phase.READY, null, "3 hosts");
        assertEquals(2, etcd().size());
    }

    @Test
    void aLearnerThatIsRemovedFromGitMakesWay() {
        Server second = second(false);
        second.powerOff();
        person.edit(wishes -> wishes.remove(second.number));
        passes(60);
        // ingot no longer asks that host's BMC, so only a person can say that it is off.
        assertTrue(person.confirm());
        passes(10);
        assertCluster(Phase.READY, null, "3 hosts");
        assertEquals(2, etcd().size());
    }

    @Test
    void aLearnerThatIsReinstalledJoins() {
        Server second = second(false);
        second.powerOff();
        person.edit(second.number, host -> host.reinstall++);
        settlesReady("4 hosts");
    }

    @Test
    void aClusterThatOutlivesItsRecordIsNotReset() {
        start(3, 1);
        Server founder = awaitFounder();
        await(() -> status(founder).membership().step() == Membership.Step.FOUNDING);
        Forge.Commit duringInit = world.forge.main();
        world.settle();

        person.forcePush(duringInit);
        world.loseDataDirectory();
        passes(60);
        assertHost(founder, Phase.READY, null);
        assertEquals(List.of(3, 4), List.of(etcd().size(), cluster().nodes().size()));
    }

    @Test
    void membersThatOutliveTheirRecordsAreNotRebootedAndCanBeAdopted() {
        start(3, 0);
        List<Server> late = world.servers.subList(1, 3);
        late.forEach(server -> server.noLink = true);
        awaitCluster();
        await(() -> late.stream()
                .allMatch(server -> status(server).stage() == Stage.NETWORK_BOOT
                        && status(server).phase() == Phase.PROVISIONING));
        Forge.Commit early = world.forge.main();
        late.forEach(server -> server.noLink = false);
        settlesReady("3 hosts");
        List<Integer> powerOns = late.stream().map(server -> server.powerOns).toList();

        person.forcePush(early);
        world.loseDataDirectory();
        passes(60);
        late.forEach(server -> assertHost(server, Phase.BLOCKED, Reason.MEMBER_NOT_ON_RECORD));

        late.forEach(server -> person.edit(server.number, host -> host.state = "adopted"));
        settlesReady("3 hosts");
        assertEquals(powerOns, late.stream().map(server -> server.powerOns).toList());
    }

    @Test
    void aSilentJoinerIsNotRestartedWhileEtcdNeedsItsVote() {
        start(3, 0);
        await(() -> cluster() != null
                && etcd().size() == 2
                && world.servers.stream().noneMatch(Server::runsKubeadm));
        await(() -> world.servers.stream().anyMatch(Server::runsKubeadm));
        Server last =
                world.servers.stream().filter(Server::runsKubeadm).findFirst().orElseThrow();
        Server other = world.servers.stream()
                .filter(server -> server != last
                        && server.member != null
                        && server.member.run().token() != null)
                .findFirst()
                .orElseThrow();
        last.mute = true;
        await(() -> !last.runsKubeadm());
        other.deadBmc = true;
        other.powerOff();

        world.clock.run(15 * World.MINUTE);

        assertEquals(1, last.powerOns);
        assertHost(last, Phase.BLOCKED, Reason.CLUSTER_REFUSED);
        other.deadBmc = last.mute = false;
        settlesReady("3 hosts");
    }

    @Test
    void anOutageOfGitDoesNotUseUpTheTimeToJoin() {
        start(1, 1);
        Server worker = world.servers.get(1);
        await(() -> world.log.toString().contains("Running kubeadm join"));
        world.forge.down = true;
        worker.reboot();
        passes(10);

        world.forge.down = false;

        settlesReady("2 hosts");
        assertEquals(0, logged("host-1 Failed"));
    }
}
