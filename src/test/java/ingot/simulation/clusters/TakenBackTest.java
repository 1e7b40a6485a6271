package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord;
import ingot.status.report.NodeReport;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A push changes its mind while a member is on its way out of service. The oracles judge each stop and each deleted
 * Node.
 */
class TakenBackTest extends RollScene {
    @Test
    void aNodeThatRegistersAgainDuringASecondStopIsDrainedBeforeItIsDeleted() {
        running(1, 2);
        push(Image.good(1));
        await(() -> status(server(1)).reason() == Reason.NETWORK_BOOTING);
        push(Image.good(2));
        world.daemon().engine.nudge();
        await(() -> cluster().nodes().containsKey("host-1"));

        await(() -> !cluster().nodes().containsKey("host-1") || cordoned(server(1)));

        assertTrue(cordoned(server(1)));
    }

    @Test
    void aControlPlaneHostThatRegistersAgainAndIsThenToStayReturnsToEtcd() {
        running(3, 0);
        Forge.Commit before = world.forge.main();
        person.edit(1, wish -> wish.reinstall++);
        await(() -> status(server(1)).reason() == Reason.NETWORK_BOOTING);
        person.edit(1, wish -> wish.state = "paused");
        world.settle();
        server(1).reboot();
        world.settle();
        // The volume stops the reinstall once the host is active again, so that there is time to revert it.
        world.workloadOracle.addVolume("late", server(1));
        person.edit(1, wish -> wish.state = "active");
        world.settle();

        person.revertTo(before);
        world.settle();
        person.confirm("host-1");

        settlesReady("3 hosts");
        assertEquals(3, etcd().size());
        assertInstalls(1, 1, 1);
    }

    @Test
    void aHostWhoseNodeTurnedReadyUnseenIsWeighedAgainstTheBudget() {
        running(1, 2);
        person.edit(1, wish -> wish.reinstall++);
        await(() -> server(1).installs == 2
                && server(1).member != null
                && server(1).member.outcome() == NodeReport.Outcome.SUCCEEDED);
        cluster().setOutage(true);
        world.clock.run(World.MINUTE);
        person.edit(1, wish -> wish.reinstall++);
        world.workloadOracle.setGate(false);
        world.clock.run(World.MINUTE);
        cluster().setOutage(false);
        world.settle();
        server(2).set(Fault.NODE_NEVER_READY, true);
        world.settle();

        world.workloadOracle.setGate(true);
        world.settle();

        assertHost(server(1), Phase.BLOCKED, Reason.BUDGET_SPENT);
        assertInstalls(1, 2, 1);
    }

    @Test
    void aDrainedHostThatIsThenDeclaredOffTakesUpTheBudgetUntilItsNodeIsGone() {
        running(3, 1);
        person.edit(1, wish -> wish.reinstall++);
        person.edit(3, wish -> wish.reinstall++);
        await(() -> etcd().size() == 2);

        person.edit(1, wish -> wish.power = "off");
        world.daemon().engine.nudge();

        await(() -> status(server(3)).departure() != null);
        assertFalse(cluster().nodes().containsKey("host-1"));
        world.settle();
        assertInstalls(1, 1, 1, 2);
    }

    @Test
    void aMemberWhoseWriteEndedAfterItsDeadlineJoinsWithoutAnotherWrite() {
        running(1, 2);
        person.edit(1, wish -> wish.reinstall++);
        endTheWriteLate(server(1));

        settlesReady("3 hosts");

        assertInstalls(1, 2, 1);
    }

    @Test
    void aMemberThatIsKnownOnlyByItsStampTakesUpTheBudget() {
        running(1, 2);
        person.edit(1, wish -> wish.reinstall++);
        Forge.Commit asked = world.forge.main();
        await(() -> server(1).installs == 2);
        person.forcePush(asked);
        world.loseDataDirectory();
        world.settle();
        assertHost(server(1), Phase.BLOCKED, Reason.NOT_INSTALLED_FOR_CLUSTER);

        person.edit(2, wish -> wish.reinstall++);
        world.settle();

        assertHost(server(2), Phase.BLOCKED, Reason.BUDGET_SPENT);
    }

    @Test
    void aHostWhoseWriteEndedAfterItsDeadlineIsStillRolled() {
        runningAlone(1);
        push(Image.good(1));
        endTheWriteLate(server(0));
        world.settle();

        push(Image.good(2));
        world.settle();

        assertEquals(Image.good(2), server(0).image);
    }

    @Test
    void aWriteWhoseEndWentUnreportedIsNotReadyUnlessItBoots() {
        server(0).byMedia = true;
        runningAlone(1);
        push(Image.bad(1, Fault.INSTALL_NEVER_BOOTS));
        await(() -> server(0).writing);
        world.daemon().pause(2 * World.MINUTE);
        await(() -> server(0).installs == 2);
        world.technician.switchOff(server(0));
        world.restart();

        world.settle();

        assertEquals(Reason.INSTALLED_NEVER_BOOTED, status(server(0)).failure().reason());
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "worker")
    void aWorkerThatLeftAndRegisteredAgainIsDrainedForItsReinstall(String role) {
        person.terms.rolling = false;
        running(1, 2);
        person.edit(1, wish -> wish.role = null);
        world.settle();
        server(1).reboot();
        await(() -> cluster().nodes().containsKey("host-1"));

        person.edit(1, wish -> {
            wish.role = role;
            wish.reinstall++;
        });

        await(() -> cordoned(server(1)) || !server(1).on);
        assertTrue(server(1).on);
        settlesReady(role == null ? "2 hosts" : "3 hosts");
        assertEquals(role != null, cluster().nodes().containsKey("host-1"));
    }

    @Test
    void anotherMachinesNodeWithTheNameOfAHostThatLeftIsLeftAlone() {
        person.terms.rolling = false;
        running(1, 2);
        person.edit(1, wish -> wish.role = null);
        world.settle();
        cluster().addNode("host-1");

        person.edit(1, wish -> wish.reinstall++);
        world.settle();

        assertInstalls(1, 2, 1);
        assertTrue(cluster().nodes().get("host-1").schedulable());
    }

    @Test
    void aWorkerThatLeavesInTheMiddleOfASilentJoinIsNotRolledUnconfirmed() {
        running(1, 1);
        push(Image.good(1));
        await(() -> server(1).runsKubeadm());
        server(1).mute = true;
        await(() -> !server(1).runsKubeadm());

        person.edit(1, wish -> wish.role = null);
        world.restart();
        world.settle();

        assertHost(server(1), Phase.BLOCKED, Reason.CONFIRMATION_NEEDED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHostThatIsOutOfEtcdDoesNotWaitForOneThatEtcdCannotSpare(boolean rolled) {
        running(3, 0);
        cluster().deploy("web", 1, List.of("host-0"));
        if (rolled) push(Image.good(1));
        else person.edit(0, wish -> wish.reinstall++);
        await(() -> cordoned(server(0)));
        person.exclude("host-1");
        await(() -> etcd().size() == 2);
        person.readmitAll();
        cluster().deploy("web", 0, List.of());
        world.settle();

        if (!rolled) person.edit(1, wish -> wish.reinstall++);

        settlesReady("3 hosts");

        assertInstalls(2, 2, rolled ? 2 : 1);
    }

    @Test
    void aNodeThatRegistersAgainWhileItsMachineShutsDownKeepsItsTurn() {
        running(1, 2);
        push(Image.good(1));
        await(() -> status(server(2)).reason() == Reason.NETWORK_BOOTING);
        server(2).slowShutdown = server(2).deadBmc = true;
        push(Image.good(2));
        world.daemon().engine.nudge();
        await(() -> server(2).running != null);
        server(2).deadBmc = false;

        await(() -> !server(2).on);

        assertNull(record("host-1").departure());
        settlesReady("3 hosts");
    }

    @Test
    void aMemberThatHasGoneOffKeepsItsTurnWhenTheImageChanges() {
        person.terms.maxUnavailable = 2;
        running(1, 3);
        server(2).slowShutdown = true;
        push(Image.good(1));
        await(() -> !server(3).on);
        push(Image.good(2));
        await(() -> !server(2).on);

        await(() -> server(2).on);

        assertNotNull(record("host-2").departure());
    }

    @Test
    void aHostThatIsDeclaredOffAsItsJoinEndsIsWeighedAgainstTheBudget() {
        running(1, 2);
        server(1).set(Fault.NODE_NEVER_READY, true);
        person.edit(1, wish -> wish.reinstall++);
        await(() -> record("host-1").message().startsWith("kubeadm has ended"));
        server(2).set(Fault.NODE_NEVER_READY, true);
        person.edit(1, wish -> wish.power = "off");
        await(() -> record("host-1").reason() == Reason.DRAINING);
        world.forge.down = true;
        server(1).set(Fault.NODE_NEVER_READY, false);
        world.clock.run(2 * World.MINUTE);

        world.forge.down = false;
        world.settle();

        assertHost(server(1), Phase.BLOCKED, Reason.BUDGET_SPENT);
    }

    @Test
    void aControlPlaneHostThatIsOffIsStartedIfEtcdCanSpareNobody() {
        running(3, 0);
        person.edit(0, wish -> wish.reinstall++);
        await(() -> server(0).runsKubeadm());
        server(0).mute = true;
        await(() -> !server(0).runsKubeadm());
        server(2).powerOff();
        world.daemon().pause(World.MINUTE);

        person.edit(wishes -> List.of(0, 2).forEach(slot -> wishes.get(slot).reinstall++));
        world.clock.run(3 * World.MINUTE);
        server(0).mute = false;

        settlesReady("3 hosts");
        assertInstalls(3, 1, 2);
    }

    /** Restarts the machine's write so late that it ends after ingot has given the attempt up. */
    private void endTheWriteLate(Server server) {
        await(() -> server.writing);
        world.technician.switchOff(server);
        world.clock.run(Person.INSTALL - 60_000);
        server.networkFirst = server.slowWrite = true;
        world.technician.switchOn(server);
        await(() -> server.installs == 2);
        server.networkFirst = server.slowWrite = false;
    }

    @Test
    void aReplacedDaemonDoesNotLiftItsSuccessorsCordon() {
        world.poll = Duration.ofMinutes(5);
        running(1, 2);
        person.edit(1, wish -> wish.power = "off");
        world.startAnother();
        await(() -> cordoned(server(1)));

        assertFalse(world.clock.runUntil(() -> !cordoned(server(1)), World.MINUTE));
        assertFalse(server(1).on);
    }

    @Test
    void aCordonedHostThatIsNowDeclaredOffStillTakesUpTheBudget() {
        running(1, 2);
        cluster().deploy("web", 2, List.of("host-1", "host-2"));
        push(Image.good(1));
        await(() -> cordoned(server(1)));

        person.edit(1, wish -> wish.power = "off");

        assertFalse(world.clock.runUntil(
                () -> cordoned(server(1)) && record("host-2").departure() != null, 10 * World.MINUTE));
    }

    @Test
    void aMemberThatWasAboutToLeaveEtcdIsNotRestartedWhileItIsStillIn() {
        running(3, 0);
        Forge.Commit before = world.forge.main();
        person.edit(1, wish -> wish.reinstall++);
        await(() -> leavesEtcd(record("host-1")));
        cluster().setOutage(true);
        person.revertTo(before);
        world.clock.run(10 * World.MINUTE);
        assertTrue(server(1).powerOns == 1 || etcd().size() == 2, etcd()::toString);

        cluster().setOutage(false);

        settlesReady("3 hosts");
        assertInstalls(1, 1, 1);
    }

    @Test
    void anInstallWhoseRollIsCalledOffBeforeItsJoinJoinsOnce() {
        running(3, 0);
        push(Image.good(1));
        await(() -> server(0).installs == 2);
        server(0).slowShutdown = true;
        push(Image.good(2));
        await(() -> status(server(0)).attempt().step() == Attempt.Step.POWER_OFF);
        person.change(terms -> terms.rolling = false);

        settlesReady("3 hosts");

        assertEquals(List.of(2, 0), List.of(server(0).installs, world.clusterOracle.resets));
    }

    @Test
    void aWorkerThatLeftInTheMiddleOfItsJoinIsRestartedToJoinAgain() {
        person.terms.rolling = false;
        running(1, 1);
        person.edit(1, wish -> wish.reinstall++);
        await(() -> server(1).runsKubeadm());
        person.edit(1, wish -> wish.role = null);
        world.daemon().engine.nudge();
        world.settle();

        person.edit(1, wish -> wish.role = "worker");

        settlesReady("2 hosts");
        assertInstalls(1, 2);
    }

    @Test
    void aHostThatIsSentBackFromItsInstallerKeepsItsTurnWhileItBoots() {
        person.terms.maxUnavailable = 2;
        runningAlone(3);
        push(Image.good(1));
        await(() -> server(1).powerOns == 2 && server(2).powerOns == 2);
        world.forge.down = true;
        world.clock.run(10 * World.MINUTE);

        push(Image.good(2));
        world.forge.down = false;

        await(() -> record("host-0").departure() != null);
        assertTrue(server(1).up || server(2).up);
    }

    @Test
    void anEvictionThatIsUnderWayDoesNotOvertakeTheUncordon() {
        running(1, 2);
        cluster().deploy("web", 2, List.of("host-1", "host-2"));
        world.faults.late = 0.5;
        // Whether the two requests cross depends on when the revert comes, so the story tries many moments.
        for (int seconds = 0; seconds < 30; seconds++) {
            person.edit(1, wish -> wish.power = "off");
            await(() -> cordoned(server(1)));
            world.clock.run(seconds * 1000L);

            person.edit(1, wish -> wish.power = "on");

            await(() -> !cordoned(server(1)));
            assertFalse(world.clock.runUntil(() -> cordoned(server(1)), World.MINUTE));
        }
    }

    @Test
    void aMemberThatIsOffWhenItsReinstallIsRevertedIsStartedOnlyOnce() {
        running(1, 2);
        Forge.Commit before = world.forge.main();
        person.edit(1, wish -> wish.reinstall++);
        await(() -> server(1).commands.contains(Bmc.PowerCommand.SHUTDOWN));
        cluster().setOutage(true);
        await(() -> !server(1).on);
        world.clock.run(World.MINUTE);

        person.revertTo(before);
        world.clock.run(3 * World.MINUTE);
        cluster().setOutage(false);

        settlesReady("3 hosts");
        assertEquals(2, server(1).powerOns);
    }

    @Test
    void aHostKeepsItsTurnWhileItsBmcHasNotAnsweredTheShutdown() {
        running(1, 2);
        // The gate keeps the host from getting a new turn for the roll at once.
        world.workloadOracle.setGate(false);
        server(2).slowShutdown = true;
        server(2).silentAfterShutdown = true;
        person.edit(2, wish -> wish.power = "off");
        await(() -> server(2).commands.contains(Bmc.PowerCommand.SHUTDOWN));
        server(2).silentAfterShutdown = false;
        person.terms.image = Image.good(1);
        person.edit(2, wish -> wish.power = "on");
        world.daemon().engine.nudge();
        assertFalse(world.clock.runUntil(() -> !cordoned(server(2)), 20_000));
        world.workloadOracle.setGate(true);
        world.settle();
        assertInstalls(1, 2, 2);
    }

    @Test
    void aHostKeepsItsTurnWhileItShutsDownThoughTheDaemonRestarts() {
        running(1, 2);
        world.workloadOracle.setGate(false);
        server(2).ignoresShutdown = true;
        person.edit(2, wish -> wish.power = "off");
        await(() -> server(2).commands.contains(Bmc.PowerCommand.SHUTDOWN));
        person.terms.image = Image.good(1);
        person.edit(2, wish -> wish.power = "on");
        await(() -> record("host-2").has(HostRecord.Mark.OWED_POWER));
        world.clock.run(2_000);
        world.restart();
        assertFalse(world.clock.runUntil(() -> !cordoned(server(2)), 3 * World.MINUTE));
    }

    @Test
    void aNodeThatRecoveredDuringAnOutageOfTheApiIsDrained() {
        running(1, 2);
        cluster().deploy("web", 0, List.of("host-1"));
        server(1).set(Fault.NO_LINK, true);
        await(() -> !cluster().nodes().get("host-1").ready());
        cluster().setOutage(true);
        person.edit(1, wish -> wish.power = "off");
        world.clock.run(5 * World.MINUTE);
        cluster().setOutage(false);
        // A kubelet needs some seconds to notice that the API is back.
        world.clock.run(10_000);
        server(1).set(Fault.NO_LINK, false);
        await(() -> !server(1).on);
        assertTrue(cordoned(server(1)));
    }

    @Test
    void aNodeThatRecoversDuringItsTurnIsNotCordonedOverTheBudget() {
        running(1, 2);
        List.of(1, 2).forEach(slot -> server(slot).set(Fault.NO_LINK, true));
        await(() -> !cluster().nodes().get("host-1").ready()
                && !cluster().nodes().get("host-2").ready());
        person.edit(1, wish -> wish.reinstall++);
        await(() -> record("host-1").message().contains("ingot waits a moment"));
        world.clock.run(2_000);
        server(1).set(Fault.NO_LINK, false);
        assertFalse(world.clock.runUntil(() -> cordoned(server(1)), World.MINUTE));
        assertHost(server(1), Phase.BLOCKED, Reason.BUDGET_SPENT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHostThatIsOutOfEtcdStillWaitsForTheWindowAndTheGates(boolean gate) {
        running(3, 0);
        person.exclude("host-1");
        await(() -> etcd().size() == 2);
        person.readmitAll();
        if (gate) world.workloadOracle.setGate(false);
        else person.terms.windows = List.of(new Terms.Window(600, 660));
        world.settle();

        person.edit(1, wish -> wish.reinstall++);
        world.clock.run(10 * World.MINUTE);

        assertEquals(
                gate ? Reason.WAITING_FOR_GATE : Reason.OUTSIDE_WINDOW,
                status(server(1)).reason());
        assertFalse(cordoned(server(1)));
    }

    @Test
    void theBudgetIsCheckedAgainBeforeThePowerIsCut() {
        running(1, 2);
        server(1).ignoresShutdown = true;
        person.edit(1, wish -> wish.reinstall++);
        await(() -> server(1).commands.contains(Bmc.PowerCommand.SHUTDOWN));
        server(2).set(Fault.NO_LINK, true);
        world.clock.run(15 * World.MINUTE);
        assertHost(server(1), Phase.BLOCKED, Reason.BUDGET_SPENT);
        assertFalse(cordoned(server(1)));
        server(2).set(Fault.NO_LINK, false);
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }

    @Test
    void aNodeThatWentDownInABlockedDrainAndRecoversIsDrainedAfterAll() {
        running(1, 2);
        cluster().deploy("web", 2, List.of("host-1", "host-2"));
        server(1).ignoresShutdown = true;
        person.edit(1, wish -> wish.reinstall++);
        await(() -> cordoned(server(1)));
        world.clock.run(World.MINUTE);
        server(1).deadBmc = true;
        server(1).set(Fault.NO_LINK, true);
        await(() -> record("host-1").departure().step() == Disruption.Step.CLEAR);
        server(1).set(Fault.NO_LINK, false);
        world.clock.run(20_000);
        server(1).deadBmc = false;
        world.clock.run(10 * World.MINUTE);
        assertHost(server(1), Phase.BLOCKED, Reason.DRAIN_BLOCKED);
    }

    @Test
    void aHostThatHasLeftEtcdJoinsAgainThoughItsTurnChangedItsPurpose() {
        running(3, 0);
        Forge.Commit before = world.forge.main();
        push(Image.good(1));
        await(() -> leavesEtcd(record("host-0")));
        server(0).deadBmc = true;
        await(() -> etcd().size() == 2);
        person.edit(0, wish -> wish.reinstall++);
        world.daemon().engine.nudge();
        await(() -> record("host-0").departure().purpose() == Disruption.Purpose.REINSTALL);
        person.revertTo(before);
        world.daemon().engine.nudge();
        world.clock.run(World.MINUTE);
        server(0).deadBmc = false;
        settlesReady("3 hosts");
        assertEquals(3, etcd().size());
    }

    /** Whether the late requests cross depends on their timing, so the story tries many. */
    @Test
    void theNextHostWaitsUntilTheCordonOfATurnThatWasTakenBackIsLifted() {
        person.terms.maxUnavailable = 2;
        running(3, 0);
        cluster().deploy("web", 2, List.of("host-0", "host-1"));
        world.faults.late = 0.5;
        person.edit(0, wish -> wish.power = "off");
        for (int round = 0; round < 20; round++) {
            int going = round % 2;
            await(() -> cordoned(server(going)));
            person.edit(wishes -> {
                wishes.get(going).power = "on";
                wishes.get(1 - going).power = "off";
            });
            await(() -> cordoned(server(1 - going)));
            assertFalse(cordoned(server(going)));
        }
    }

    @Test
    void theNextHostWaitsUntilTheNodeOfOneThatHasLeftIsGone() {
        person.terms.rolling = false;
        running(1, 12);
        world.faults.late = 0.5;
        for (int slot = 1; slot <= 12; slot++) person.edit(slot, wish -> wish.role = null);
        world.clock.run(World.MINUTE);
        person.confirm();
        await(() -> cluster().nodes().size() == 1);
        assertEquals(1, world.rollOracle.mostAtOnce);
    }

    @Test
    void aControlPlaneHostThatJoinsAgainIsAwayUntilItsNodeIsReady() {
        person.terms.maxUnavailable = 2;
        running(3, 0);
        Forge.Commit before = world.forge.main();
        person.edit(0, wish -> wish.reinstall++);
        await(() -> !server(0).on);
        person.revertTo(before);
        world.daemon().engine.nudge();
        await(() -> server(0).runsKubeadm());
        server(0).set(Fault.NODE_NEVER_READY, true);
        person.edit(1, wish -> wish.reinstall++);
        assertFalse(world.clock.runUntil(() -> cordoned(server(1)), 3 * World.MINUTE));
        server(0).set(Fault.NODE_NEVER_READY, false);
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }

    @Test
    void aStopThatHasBegunIsSeenThroughAfterItsWindow() {
        running(1, 1);
        int now = (int) (world.clock.millis() / World.MINUTE);
        person.terms.windows = List.of(new Terms.Window(now, now + 3));
        server(1).ignoresShutdown = true;
        person.edit(1, wish -> wish.reinstall++);
        world.clock.run(15 * World.MINUTE);
        assertInstalls(1, 2);
    }

    @Test
    void hostsThatLeaveOneAfterAnotherAreNeverBlocked() {
        person.terms.rolling = false;
        running(1, 2);
        person.edit(wishes -> List.of(1, 2).forEach(slot -> wishes.get(slot).role = null));
        world.settle();
        assertEquals(1, cluster().nodes().size());
        assertEquals(0, logged("BudgetSpent"));
    }

    @Test
    void twoBrokenControlPlaneHostsThatVoteDoNotWaitForEachOther() {
        running(3, 0);
        push(Image.bad(1, Fault.NODE_NEVER_READY));
        await(() -> record("host-0").failure() != null);
        server(1).set(Fault.NO_LINK, true);
        person.edit(1, wish -> wish.reinstall++);
        await(() -> !server(1).on);
        server(1).set(Fault.NO_LINK, false);
        await(() -> server(1).installs == 2 && record("host-1").failure() != null);

        push(Image.good(2));

        settlesReady("3 hosts");
        assertInstalls(3, 3, 2);
    }

    @Test
    void aHostThatHasLeftEtcdDoesNotWaitForAnotherWhenItsReinstallBecomesARoll() {
        person.terms.maxUnavailable = 2;
        running(3, 0);
        cluster().deploy("web", 1, List.of("host-0"));
        push(Image.good(1));
        await(() -> record("host-0").reason() == Reason.DRAIN_BLOCKED);
        server(1).ignoresShutdown = true;
        server(1).set(Fault.NO_LINK, true);
        person.edit(1, wish -> wish.reinstall++);
        await(() -> etcd().size() == 2);
        person.edit(1, wish -> wish.reinstall--);
        await(() -> record("host-1").has(HostRecord.Mark.ASKS_FOR_TURN));
        server(1).set(Fault.NO_LINK, false);
        cluster().deploy("web", 0, List.of());

        settlesReady("3 hosts");
        assertInstalls(2, 2, 2);
    }

    @Test
    void aMemberLeavesEtcdOnlyOnceTheNextDaemonWouldKnowOfIt() {
        running(3, 0);
        Forge.Commit before = world.forge.main();
        person.edit(0, wish -> wish.reinstall++);
        await(() -> cordoned(server(0)));
        world.forge.down = true;
        world.clock.run(World.MINUTE);

        world.daemon().kill();
        world.forge.down = false;
        person.revertTo(before);
        world.loseDataDirectory();

        settlesReady("3 hosts");
        assertEquals(3, etcd().size());
    }

    private static boolean leavesEtcd(HostRecord record) {
        return record.departure() != null && record.departure().step() == Disruption.Step.LEAVING_ETCD;
    }

    /** The record as the daemon has it, which is ahead of the repository. */
    private HostRecord record(String host) {
        return world.daemon().engine.view().hosts().get(host);
    }

    @Test
    void aDrainedWorkerIsNotStoppedWhileItsClusterCannotSayWhetherItIsStillSpared() {
        running(1, 2);
        server(1).commands.clear();
        person.edit(1, wish -> wish.reinstall++);
        await(() -> record("host-1").reason() == Reason.CHANGING_POWER);
        cluster().setOutage(true);
        world.clock.run(3 * World.MINUTE);
        assertEquals(List.of(), server(1).commands);
        assertEquals(Reason.CLUSTER_NOT_ANSWERING, record("host-1").reason());
        assertNotNull(record("host-1").departure(), "The host keeps its turn, so that it is not drained twice.");

        cluster().setOutage(false);
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }

    @Test
    void aRetryStopsNoWorkerWhileItsClusterIsAwayEither() {
        running(1, 2);
        server(1).commands.clear();
        person.edit(1, wish -> wish.reinstall++);
        await(() -> record("host-1").reason() == Reason.CHANGING_POWER);
        server(1).deadBmc = true;
        await(() -> record("host-1").failure() != null);
        cluster().setOutage(true);
        world.clock.run(5_000);
        server(1).deadBmc = false;
        world.clock.run(5 * World.MINUTE);
        assertEquals(List.of(), server(1).commands);

        cluster().setOutage(false);
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }
}
