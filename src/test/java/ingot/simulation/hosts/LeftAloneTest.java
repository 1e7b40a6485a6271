package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Image;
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
}
