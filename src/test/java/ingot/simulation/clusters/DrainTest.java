package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A member is taken out of service. */
@Tag("long")
class DrainTest extends RollScene {
    @SuppressWarnings("ImmutableEnumChecker") // The edits hold no state.
    enum Way {
        REINSTALL(Plan.Verb.WIPE, host -> host.reinstall++),
        POWER_OFF(Plan.Verb.POWER_OFF, host -> host.power = "off"),
        RETIRE(Plan.Verb.ERASE, host -> host.state = "retired"),
        LEAVE(Plan.Verb.DRAIN, host -> host.role = null);

        final Plan.Verb verb;
        final Consumer<Wish> edit;

        Way(Plan.Verb verb, Consumer<Wish> edit) {
            this.verb = verb;
            this.edit = edit;
        }
    }

    DrainTest() {
        person.terms.rolling = false;
    }

    private void ask(int slot, Way way) {
        person.edit(slot, way.edit);
        assertPlanned(server(slot), way.verb, "The host is drained first");
        person.confirm();
    }

    @ParameterizedTest
    @EnumSource
    void aBlockedDrainNamesThePodAndTheBudgetAndStopsNothing(Way way) {
        running(1, 2);
        Server host = server(1);
        cluster().deploy("db", 1, List.of("host-1"));
        ask(1, way);
        world.clock.run(30 * World.MINUTE);
        assertHost(host, Phase.BLOCKED, Reason.DRAIN_BLOCKED);
        assertEquals(
                "The Deployment default/db is protected by the PodDisruptionBudget default/db.",
                status(host).message());
        assertTrue(host.up && cordoned(host) && host.powerOns == 1);
        if (way == Way.POWER_OFF)
            assertTrue(world.clusterStatus().remedy().startsWith(status(host).remedy()));

        cluster().deploy("db", 0, List.of("host-1"));
        settlesReady("Ready");
        assertEquals(List.of(), cluster().podsOn("host-1"));
        assertEquals(way == Way.REINSTALL || way == Way.LEAVE, host.up);
        assertEquals(
                way == Way.REINSTALL || way == Way.POWER_OFF, cluster().nodes().containsKey("host-1"));
        assertEquals(way == Way.POWER_OFF, cordoned(host));
    }

    @ParameterizedTest
    @EnumSource
    void aControlPlaneHostLeavesEtcdUnlessItIsOnlySwitchedOff(Way way) {
        running(3, 1);
        ask(1, way);
        await(() -> !server(1).on || !cluster().nodes().containsKey("host-1"));
        assertEquals(way == Way.POWER_OFF, etcd().contains("host-1"));
        settlesReady("Ready");
    }

    @ParameterizedTest
    @EnumSource
    void aControlPlaneHostStaysWhileTheQuorumNeedsIt(Way way) {
        person.terms.maxUnavailable = 3;
        running(3, 1);
        server(2).loseRootDisk();
        world.settle();
        ask(1, way);
        world.settle();
        assertEquals(Reason.QUORUM_NEEDED, status(server(1)).reason());
        assertTrue(server(1).up && !cordoned(server(1)) && etcd().size() == 3);
        assertQuietThroughARestart();
    }

    @ParameterizedTest
    @EnumSource
    void aChangeThatIsTakenBackDuringTheDrainUncordons(Way way) {
        running(1, 1);
        Forge.Commit before = world.forge.main();
        cluster().deploy("db", 1, List.of("host-1"));
        ask(1, way);
        await(() -> cordoned(server(1)));
        person.revertTo(before);
        settlesReady("2 hosts");
        assertTrue(!cordoned(server(1)) && server(1).powerOns == 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"REINSTALL", "RETIRE", "LEAVE"})
    void aHostThatHasLeftEtcdJoinsAgainWithItsDiskAsItWas(Way way) {
        running(3, 1);
        Forge.Commit before = world.forge.main();
        ask(1, way);
        await(() -> etcd().size() == 2);
        person.revertTo(before);
        settlesReady("4 hosts");
        assertInstalls(1, 1, 1, 1);
        assertEquals(3, etcd().size());
        assertFalse(cordoned(server(1)));
    }

    @Test
    void aHostThatIsOnAgainIsUncordoned() {
        running(1, 1);
        ask(1, Way.POWER_OFF);
        world.settle();
        person.edit(1, host -> host.power = "on");
        settlesReady("2 hosts");
        assertTrue(server(1).up && !cordoned(server(1)));
    }

    @Test
    void withoutADrainNoBudgetHoldsAHost() {
        person.confirmAbove = 10;
        running(1, 2);
        cluster().deploy("db", 1, List.of("host-1"));
        person.edit(wishes -> List.of(1, 2).forEach(slot -> {
            wishes.get(slot).drain = false;
            wishes.get(slot).power = "off";
        }));
        world.settle();
        assertFalse(server(1).on || server(2).on);
    }

    @Test
    void aHostThatComesBackWhileItsBmcIsAwayIsDrainedAfterAll() {
        running(1, 2);
        Server host = server(1);
        cluster().deploy("db", 1, List.of("host-1"));
        host.set(Fault.KUBELET_CRASHES, true);
        world.settle();
        host.deadBmc = true;
        person.edit(1, Way.REINSTALL.edit);
        await(() -> status(host).departure() != null);
        world.clock.run(20_000);
        host.set(Fault.KUBELET_CRASHES, false);
        world.clock.run(30_000);
        host.deadBmc = false;
        world.clock.run(30 * World.MINUTE);
        assertHost(host, Phase.BLOCKED, Reason.DRAIN_BLOCKED);
        assertEquals(1, host.powerOns);
    }

    @Test
    void aHostThatIsRemovedInItsTurnGivesTheTurnBack() {
        running(1, 2);
        cluster().deploy("db", 1, List.of("host-1"));
        ask(1, Way.REINSTALL);
        await(() -> cordoned(server(1)));
        person.edit(wishes -> wishes.remove(1));
        ask(2, Way.REINSTALL);
        await(() -> server(2).installs == 2);
        assertEquals(1, server(1).installs);
    }

    @Test
    void theMachineThatIsReplacedIsDrainedFirst() {
        running(1, 2);
        cluster().deploy("db", 1, List.of("host-1"));
        person.edit(1, host -> {
            host.bmcOf = host.macOf = 9;
            host.reinstall++;
        });
        world.clock.run(30 * World.MINUTE);
        assertHost(server(9), Phase.BLOCKED, Reason.DRAIN_BLOCKED);
        assertEquals(List.of("db-0"), cluster().podsOn("host-1"));

        cluster().deploy("db", 0, List.of("host-1"));
        await(() -> server(9).installs == 1);
    }

    @Test
    void hostsThatAreNotReadyForAMomentAreNotAllStopped() {
        person.confirmAbove = 10;
        running(1, 4);
        List<Server> workers = hosts().subList(1, 5);
        workers.forEach(server -> server.set(Fault.KUBELET_CRASHES, true));
        world.settle();
        person.edit(wishes -> List.of(1, 2, 3, 4).forEach(slot -> wishes.get(slot).reinstall++));
        await(() -> workers.stream().anyMatch(server -> server.installs == 2));
        assertEquals(
                3,
                workers.stream()
                        .filter(server -> server.powerOns == 1 && server.up)
                        .count());
    }

    @Test
    void aHostThatEtcdReliesOnWaitsForOneWhoseDrainIsBlocked() {
        person.terms.maxUnavailable = 3;
        running(3, 1);
        cluster().deploy("db", 1, List.of("host-1"));
        ask(1, Way.REINSTALL);
        await(() -> status(server(1)).reason() == Reason.DRAIN_BLOCKED);
        server(2).set(Fault.NODE_NEVER_READY, true);
        await(() -> !cluster().nodes().get("host-2").ready());
        person.edit(2, Way.POWER_OFF.edit);
        person.confirm();
        world.clock.run(30 * World.MINUTE);
        assertTrue(server(2).on);
        assertEquals(Reason.BUDGET_SPENT, status(server(2)).reason());
    }

    @Test
    void aHostThatIsDeclaredOffTakesUpTheBudgetUntilItIsOff() {
        running(1, 2);
        server(1).slowShutdown = true;
        person.edit(1, host -> host.power = "off");
        await(() -> cordoned(server(1)));
        person.edit(2, host -> host.reinstall++);

        await(() -> cordoned(server(2)));

        assertFalse(server(1).on);
    }
}
