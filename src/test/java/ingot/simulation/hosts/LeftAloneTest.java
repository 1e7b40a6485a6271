package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Image;
import ingot.simulation.world.World;
import ingot.status.Phase;
import org.junit.jupiter.api.Test;

/** Tests what the status and the plan say about hosts that ingot leaves as they are. */
class LeftAloneTest extends HostScene {
    @Test
    void anExcludedHostKeepsItsRemedyWhenItsProfileChanges() {
        server.noLink = true;
        declare(wish -> {});
        assertPhase(Phase.EXCLUDED);
        String advice = status().remedy().replaceFirst(" \\(Once that is fixed.*", "");
        assertTrue(advice.startsWith("Check the cable"), advice);

        person.change(terms -> terms.image = Image.good(1));
        world.settle();

        assertPhase(Phase.EXCLUDED);
        assertEquals(
                advice + " (The host or its profile has changed since, but the host stays excluded."
                        + " To readmit it, delete exclusions/host-0.yaml: ingot readmit host-0)",
                status().remedy());
    }

    @Test
    void aReadyHostThatIsDeclaredOffSaysThatItIsOff() {
        declare(wish -> {});
        declare(wish -> wish.power = "off");
        assertFalse(server.on);
        assertPhase(Phase.READY);
        assertEquals("The host is off, as declared.", status().message());

        server.deadBmc = true;
        world.clock.run(10 * World.MINUTE);
        assertPhase(Phase.READY);
        assertEquals("The host is declared off, but the BMC does not say whether it is.", status().message());

        server.deadBmc = false;
        declare(wish -> wish.power = "on");
        assertEquals("The host was installed, and has booted.", status().message());
    }
}
