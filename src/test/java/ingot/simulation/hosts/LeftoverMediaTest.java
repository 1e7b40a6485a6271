package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.World;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An ISO that an attempt has left in the drive is ejected later, but never from under another attempt. */
class LeftoverMediaTest extends HostScene {
    @BeforeEach
    void anAttemptFindsItsHostInstalledWhileTheBmcIsSilent() {
        server.byMedia = true;
        push(1, wish -> {});
        Forge.Commit declared = world.forge.main();
        world.settle();
        technician.switchOff(server);
        person.forcePush(declared);
        world.loseDataDirectory();
        await(() -> server.on);
        world.clock.run(5_000);
        server.deadBmc = true;
        world.settle();
        assertNotNull(server.media);
    }

    @Test
    void theIsoIsEjectedOnceTheBmcAnswers() {
        server.deadBmc = false;
        world.settle();
        assertNull(server.media);
    }

    @Test
    void aDaemonThatHasBeenReplacedEjectsNothing() {
        world.daemon().pause(10 * World.MINUTE);
        server.deadBmc = false;
        world.startAnother();
        world.clock.run(9 * World.MINUTE);
        server.commands.clear();
        world.forge.down = true;
        world.clock.run(5 * World.MINUTE);
        assertEquals(List.of(), server.commands);
    }
}
