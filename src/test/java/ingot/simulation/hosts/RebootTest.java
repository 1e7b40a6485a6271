package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.bmc.Bmc;
import ingot.decide.plan.Plan;
import ingot.simulation.story.HostScene;
import ingot.simulation.world.Forge;
import ingot.simulator.Fault;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import ingot.status.report.Inventory;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Raising {@code reboot} restarts a host once. */
class RebootTest extends HostScene {
    private long shutdowns() {
        return Collections.frequency(server.commands, Bmc.PowerCommand.SHUTDOWN);
    }

    @Test
    void aRaiseRestartsTheHostOnceWhateverHappensAfterwards() {
        declare(wish -> {});
        Forge.Commit before = world.forge.main();

        push(1, wish -> wish.reboot = 1);
        assertEquals(
                List.of(Plan.Verb.REBOOT),
                person.plan().steps().stream().map(Plan.Step::action).toList());
        world.settle();
        assertEquals(List.of(1L, 2, 1), List.of(shutdowns(), server.powerOns, server.installs));

        person.revertTo(before);
        world.settle();
        world.loseKey();
        world.loseDataDirectory();
        world.settle();
        declare(wish -> wish.reboot = 1);
        world.statusBranch = "empty";
        world.loseDataDirectory();
        world.settle();

        assertEquals(List.of(1L, 2), List.of(shutdowns(), server.powerOns), this::log);
    }

    @Test
    void aDaemonThatDiesAtAnyMomentRestartsTheHostOnce() {
        declare(wish -> wish.power = "on");
        declare(wish -> wish.power = "unmanaged");
        for (int second = 1; second <= 60; second += 2) {
            int number = second;
            int starts = server.powerOns;
            push(1, wish -> wish.reboot = number);
            await(() -> world.latest.get("host-0").phase() != Phase.READY);
            world.clock.run(second * 500L);
            world.restart();
            world.settle();

            assertPhase(Phase.READY);
            assertEquals(starts + 1, server.powerOns, this::log);
        }
    }

    @Test
    void aSystemThatIgnoresTheShutdownIsCutOffOnlyOnceThatIsConfirmed() {
        declare(wish -> {});
        server.ignoresShutdown = true;

        declare(wish -> wish.reboot = 1);
        assertEquals(Reason.POWER_NEVER_WENT_OFF, status().reason());
        assertEquals(1, server.powerOns);

        confirm("would have its power cut");
        assertPhase(Phase.READY);
        assertEquals(2, server.powerOns);
    }

    @Test
    void aRebootAppliesStagedBiosSettingsWhichAreThenReadAgain() {
        declare(wish -> wish.scheme = "redfish");
        declare(wish -> wish.turbo = "new");
        Condition staged = status().condition(Condition.BIOS_CURRENT);
        assertTrue(staged.remedy().contains("ingot reboot host-0"), staged::toString);

        declare(wish -> wish.reboot = 1);

        assertEquals("new", server.bios.current.get("Turbo"));
        assertNull(status().condition(Condition.BIOS_CURRENT));
    }

    @Test
    void theFleetsRebootNeedsAConfirmationAndStopsAtAHostThatDoesNotComeBack() {
        declare(4, wish -> {});
        world.rollOracle.watch();
        world.servers.get(1).set(Fault.INSTALL_NEVER_BOOTS, true);

        person.change(terms -> terms.reboot = 1);
        world.settle();
        assertEquals(Reason.CONFIRMATION_NEEDED, status().reason());
        assertTrue(person.confirm());
        world.settle();

        assertEquals(
                Arrays.asList(null, Reason.HOST_NOT_BACK, Reason.ROLL_HALTED, Reason.ROLL_HALTED),
                world.status().values().stream().map(HostRecord::reason).toList());
        assertEquals(List.of(2, 2, 1, 1), starts());

        person.exclude("host-1");
        world.settle();
        assertEquals(List.of(2, 2, 2, 2), starts());
    }

    @Test
    void aHostWithoutAProfileDoesNotWaitForAnotherThatIsLeftOff() {
        inUse(server);
        declare(2, wish -> wish.profile = false);
        technician.stopWith(world.servers.get(1), Inventory.Hazard.CHASSIS_OPEN);
        world.settle();

        declare(wish -> wish.reboot = 1);

        assertEquals(1, status().reboot(), this::log);
    }

    private List<Integer> starts() {
        return world.servers.stream().limit(4).map(machine -> machine.powerOns).toList();
    }

    @Test
    void aRaiseThatCameWhileTheFirstInstallWasBlockedDoesNotRestartTheMachineAtItsAdoption() {
        inUse(server);
        declare(wish -> {});
        person.change(terms -> terms.reboot = 1);
        world.settle();

        declare(wish -> wish.state = "adopted");

        assertEquals(0, shutdowns(), this::log);
    }
}
