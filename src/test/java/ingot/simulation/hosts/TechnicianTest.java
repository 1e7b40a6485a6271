package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc.PowerCommand;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Server;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.report.Inventory;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A person at the machine wins against the declared power. */
class TechnicianTest extends HostScene {
    @ParameterizedTest
    @EnumSource
    void aMachineThatWentOffWithAHazardStaysOff(Inventory.Hazard hazard) {
        declare(wish -> {});
        technician.stopWith(server, hazard);
        world.settle();
        assertFalse(server.on);
        assertPhase(Phase.BLOCKED);

        technician.switchOn(server);
        world.settle();
        assertPhase(Phase.READY);
    }

    @ParameterizedTest(name = "declared {0}")
    @ValueSource(strings = {"on", "off"})
    void theSecondSwitchWithinAnHourStands(String declared) {
        declare(wish -> {});
        declare(wish -> wish.power = declared);
        boolean on = declared.equals("on");
        for (boolean expected : List.of(on, !on)) {
            if (on) technician.switchOff(server);
            else technician.switchOn(server);
            world.settle();
            assertEquals(expected, server.on, this::log);
        }
    }

    @Test
    void aRoomThatWasShutDownIsNotStartedWithoutAConfirmation() {
        declare(6, wish -> {});
        world.servers.forEach(technician::switchOff);
        world.clock.run(60 * World.MINUTE);
        assertTrue(running() <= person.confirmAbove, this::log);
        assertTrue(person.confirm());
        world.settle();
        assertEquals(6, running());
    }

    @Test
    void aMachineThatAPersonStartsJustBeforeIngotDoesIsNotTakenForIngotsOwn() {
        server.disks[0] = Content.DATA;
        world.faults.journalDelay = 20_000;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").phase() == Phase.PROVISIONING);
        technician.switchOn(server);
        world.settle();
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void anOpenChassisStaysOffWhenTheKeyIsLost() {
        declare(wish -> {});
        technician.stopWith(server, Inventory.Hazard.CHASSIS_OPEN);
        world.settle();
        world.loseKey();
        world.settle();
        assertFalse(server.on);
    }

    @Test
    void aMachineThatStartsBeforeIngotHasSwitchedItOnIsAskedToShutDown() {
        server.disks[0] = Content.DATA;
        server.noLink = true;
        push(1, wish -> {});
        await(() -> !server.commands.isEmpty());
        server.deadBmc = true;
        technician.switchOn(server);
        world.clock.run(40_000);
        server.deadBmc = false;
        await(() -> !server.on);
        assertFalse(server.commands.contains(PowerCommand.OFF), server.commands::toString);
    }

    @Test
    void aMachineThatAPersonStartsWhileTheDaemonsDiskIsFullIsLeftRunning() {
        server.disks[0] = Content.DATA;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").phase() == Phase.PROVISIONING);
        world.daemon().data.full = true;
        world.clock.run(World.MINUTE);
        technician.switchOn(server);
        world.clock.run(World.MINUTE);
        world.daemon().data.full = false;
        world.settle();
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @ParameterizedTest(name = "stepped {0} the first switch")
    @ValueSource(strings = {"before", "after"})
    void theSecondSwitchStandsThroughASteppedClockAndARestart(String when) {
        declare(wish -> {});
        if (when.equals("before")) world.clock.step(300 * World.MINUTE);
        technician.switchOff(server);
        world.settle();
        if (when.equals("after")) world.clock.step(300 * World.MINUTE);
        world.settle();
        world.restart();
        technician.switchOff(server);
        world.settle();
        assertFalse(server.on);
    }

    @Test
    void restoresStillCountWhenTwoHostsSwapMachines() {
        declare(3, wish -> wish.profile = false);
        technician.switchOff(server);
        technician.switchOff(world.servers.get(1));
        world.clock.run(2 * World.MINUTE);
        push(2, wish -> wish.bmcOf = wish.macOf = 1 - wish.bmcOf);
        world.clock.run(2 * World.MINUTE);
        technician.switchOff(world.servers.get(2));
        world.settle();
        assertEquals(2, running());
    }

    @Test
    void aHalfWrittenDiskIsAnyonesOnceAPersonHasStartedItsMachine() {
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> {});
        await(() -> server.disks[0].kind() == Server.Kind.PARTIAL);
        declare(wish -> wish.power = "off");
        server.deadBmc = true;
        world.clock.run(2 * World.MINUTE);
        technician.switchOn(server);
        push(1, wish -> wish.power = "on");
        world.clock.run(World.MINUTE);
        server.deadBmc = false;
        world.settle();
        assertEquals(Reason.HOST_IN_USE, status().reason());
        int commits = world.forge.commits;
        world.clock.run(120 * World.MINUTE);
        assertEquals(commits, world.forge.commits);
    }

    @Test
    void aDaemonThatStoodStillRestoresNothingBeforeItHasFetched() {
        declare(wish -> {});
        world.daemon().pause(10 * World.MINUTE);
        world.startAnother();
        for (int time = 0; time < 2; time++) {
            technician.switchOff(server);
            world.clock.run(5 * World.MINUTE - 1);
        }
        world.forge.down = true;
        world.clock.run(5 * World.MINUTE);
        assertFalse(server.on);
    }

    @Test
    void aMachineThatAPersonStartsAfterAnAttemptFailedToIsLeftRunning() {
        server.disks[0] = Content.DATA;
        person.onFailure = "retry";
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").phase() == Phase.PROVISIONING);
        server.deadBmc = true;
        world.clock.run(5 * World.MINUTE);
        technician.switchOn(server);
        world.clock.run(World.MINUTE);
        server.deadBmc = false;
        world.settle();
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void aMachineThatAPersonStartsWhileTheDaemonIsDownIsLeftRunning() {
        server.disks[0] = Content.DATA;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").phase() == Phase.PROVISIONING);
        world.forge.down = true;
        world.clock.run(1_000);
        world.daemon().kill();
        technician.switchOn(server);
        world.forge.down = false;
        world.settle();
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void aMachineThatStartsWhileItsBootOrderIsBeingSetIsLeftRunning() {
        server.disks[0] = Content.DATA;
        push(1, wish -> {});
        await(() ->
                world.latest.containsKey("host-0") && world.latest.get("host-0").phase() == Phase.PROVISIONING);
        server.deadBmc = true;
        world.clock.run(10_000);
        technician.switchOn(server);
        server.deadBmc = false;
        world.settle();
        assertEquals(List.of(), server.commands);
        assertEquals(Reason.HOST_IN_USE, status().reason());
    }

    @Test
    void aDaemonThatHasNotYetHeardOfItsSuccessorRestoresNothing() {
        world.poll = Duration.ofMinutes(10);
        push(1, wish -> {});
        await(() -> server.up);
        world.clock.run(World.MINUTE);
        DaemonProcess replaced = world.daemon();
        world.startAnother();
        await(() -> log().contains("epoch 2"));
        world.daemon().pause(10 * World.MINUTE);

        technician.switchOff(server);
        await(() -> !replaced.alive());

        assertFalse(server.on);
    }

    @Test
    void aHazardIsSeenEvenIfTheBmcNeverShowedTheMachineOn() {
        push(1, wish -> {});
        await(() -> server.on);
        server.vagueBmc = true;
        await(() -> status().phase() == Phase.READY);

        technician.stopWith(server, Inventory.Hazard.POWER_FAULT);
        server.vagueBmc = false;
        world.settle();

        assertFalse(server.on);
    }

    @Test
    void powerIsRestoredIfTheHourIsOverWhenASecondSwitchIsSeen() {
        declare(wish -> {});
        technician.switchOff(server);
        world.settle();
        server.deadBmc = true;
        technician.switchOff(server);
        world.clock.run(70 * World.MINUTE);
        server.deadBmc = false;
        world.settle();

        assertTrue(server.on);
    }

    @Test
    void readmittingAHostAsksAnewForItsDeclaredPower() {
        server.disks[0] = Content.DATA;
        declare(wish -> {
            wish.profile = false;
            wish.power = "off";
        });
        server.deadBmc = true;
        technician.switchOn(server);
        await(() -> server.running != null);
        server.deadBmc = false;
        world.settle();
        server.deadBmc = true;
        technician.switchOn(server);
        person.exclude("host-0");
        world.settle();
        server.deadBmc = false;
        person.readmitAll();
        world.settle();

        assertFalse(server.on);
    }

    @Test
    void aMachineThatSomeonePutsToUseHoldsUpNoHostThatSharedItsFault() {
        List<Server> four = world.servers.subList(0, 4);
        four.forEach(each -> each.noLink = true);
        push(4, wish -> {});
        world.clock.run(World.MINUTE);
        await(() -> status().failure() != null
                && status().failure().shared()
                && !server.on
                && status().activeAttempt() == null
                && !status().has(HostRecord.Mark.POWERED_BY_INGOT)
                && world.status("host-1").reason() == Reason.NETWORK_BOOTING);
        technician.switchOn(server);
        world.clock.run(30 * World.MINUTE);
        four.forEach(each -> each.noLink = false);
        world.clock.run(30 * World.MINUTE);
        assertEquals(Phase.READY, world.status("host-1").phase());
    }
}
