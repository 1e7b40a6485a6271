package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A Profile's {@code burnIn} tests the hardware before the first install. */
class BurnInTest extends HostScene {
    BurnInTest() {
        person.terms.burnIn = true;
    }

    @Test
    void aFaultExcludesItsHostAtOnceAndTheOthersGoOn() {
        server.badMemory = true;

        declare(3, wish -> {});

        assertPhase(Phase.EXCLUDED);
        assertEquals(Reason.BURN_IN_FAILED, status().reason());
        assertTrue(status().message().contains("The memory gave a wrong result."), status().message());
        assertDisks(Kind.BLANK, Kind.BLANK);
        assertEquals(List.of(false, 1), List.of(server.on, server.powerOns));
        assertEquals(List.of(1, 1), List.of(world.servers.get(1).installs, world.servers.get(2).installs));
    }

    @Test
    void eachRackHasItsOwnLimitAndABurnInTakesNoInstallSlot() {
        world.oracle.progressIsKept = true;

        push(7, wish -> {});
        // The Fleet allows three installs, and one burn-in in each of the two racks.
        await(() -> world.servers.stream().filter(machine -> machine.burning).count() == 2 && running() == 7);
        assertEquals(
                0, world.servers.stream().mapToInt(machine -> machine.installs).sum());
        world.settle();

        assertEquals(7, world.burnInOracle.judged);
        assertTrue(world.status().values().stream().allMatch(host -> host.phase() == Phase.READY), this::log);
    }

    @Test
    void progressShowsAndSurvivesARestartOfTheDaemon() {
        push(1, wish -> {});
        await(() -> world.log.stream().anyMatch(line -> line.matches(".*The burn-in is at [4-6]0%.*")));

        world.restart();
        world.settle();

        assertPhase(Phase.READY);
        assertEquals(1, world.burnInOracle.judged);
    }

    @Test
    void aReinstallHasNoBurnInAndNorHasADiskThatIsHeld() {
        world.servers.get(1).disks[0] = Content.FILES;
        declare(2, wish -> {});

        declare(wish -> wish.reinstall = 1);

        assertEquals(List.of(2, 1), List.of(server.installs, world.burnInOracle.judged));
    }

    @Test
    void aHostThatMayNotBeExcludedIsNotTestedUntilItPasses() {
        person.onFailure = "retry";
        server.badMemory = true;

        declare(wish -> {});

        assertEquals(Reason.BURN_IN_FAILED, status().reason());
        assertEquals(1, world.burnInOracle.judged);
    }
}
