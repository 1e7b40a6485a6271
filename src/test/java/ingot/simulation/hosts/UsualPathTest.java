package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Bays;
import ingot.simulation.world.Server.Content;
import ingot.simulation.world.Server.Kind;
import ingot.simulation.world.Wish;
import ingot.simulator.Fault;
import ingot.status.Phase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The everyday jobs need no confirmation, with today's installer and with that of 0.1.0. */
class UsualPathTest extends HostScene {
    @ParameterizedTest(name = "old installer: {0}")
    @ValueSource(booleans = {false, true})
    void aBlankRackInADaemonsFirstRevision(boolean oldInstaller) {
        world.oldInstaller = oldInstaller;
        person.edit(wishes -> world.servers.forEach(machine -> {
            Wish wish = new Wish("host-" + machine.number, machine.number);
            wish.takeover = machine.number % 2 == 0;
            wishes.put(machine.number, wish);
        }));
        world.startAnother();
        world.settle();
        assertTrue(
                world.status().values().stream()
                        .allMatch(host ->
                                host.phase() == Phase.READY && host.conditions().isEmpty()),
                this::log);
    }

    @ParameterizedTest(name = "old installer: {0}")
    @ValueSource(booleans = {false, true})
    void aReinstallWhoseFirstWriteFails(boolean oldInstaller) {
        world.oldInstaller = oldInstaller;
        server.disks[1] = Content.FILES;
        declare(wish -> {});
        server.set(Fault.WRITE_ERROR, true);
        push(1, wish -> wish.reinstall = 1);
        await(() -> server.disks[0].kind() == Kind.PARTIAL && !server.writing);
        server.set(Fault.WRITE_ERROR, false);
        world.settle();
        assertEquals(2, server.installs);
        assertPhase(Phase.READY);
    }

    @ParameterizedTest(name = "old installer: {0}")
    @ValueSource(booleans = {false, true})
    void theTakeoverOfARunningHostWithOneDisk(boolean oldInstaller) {
        world.oldInstaller = oldInstaller;
        server.bays.state[1] = Bays.State.GONE;
        inUse(server);
        declare(wish -> {
            wish.hint = Wish.Hint.NONE;
            wish.takeover = true;
        });
        assertDisks(Kind.INSTALL, Kind.BLANK);
        assertPhase(Phase.READY);
    }
}
