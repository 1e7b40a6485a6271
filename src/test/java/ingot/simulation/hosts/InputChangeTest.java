package ingot.simulation.hosts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.HostScene;
import ingot.simulation.world.Image;
import ingot.simulator.Fault;
import ingot.status.Phase;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Edits that reach installed hosts only through a new install. */
class InputChangeTest extends HostScene {
    private List<Integer> installs() {
        return world.servers.stream().limit(3).map(machine -> machine.installs).toList();
    }

    @Test
    void aNewSshKeyDoesNotRollTheFleetUnconfirmed() {
        person.terms.rolling = true;
        declare(3, wish -> {});
        person.change(terms -> terms.sshKeys++);
        world.settle();
        assertEquals(List.of(1, 1, 1), installs());
        assertTrue(
                person.plan().steps().stream()
                        .allMatch(step -> step.held() && step.why().contains("sshKeys")),
                person.plan()::toString);

        person.confirm();
        world.settle();
        assertEquals(List.of(2, 2, 2), installs());
    }

    @Test
    void aNewImageRollsUnconfirmedAndThePlanNamesBothDigests() {
        person.terms.rolling = true;
        declare(3, wish -> {});
        person.change(terms -> terms.image = Image.good(1));
        String why = person.plan().steps().get(0).why();
        assertTrue(why.contains("0a0a") && why.contains("0b0b"), why);
        world.settle();
        assertEquals(List.of(2, 2, 2), installs());
    }

    @Test
    void aHostWhoseNetworkHasChangedSinceItsInstallSaysSo() {
        person.network = "cidr: 192.0.2.0/24, gateway: 192.0.2.1";
        declare(wish -> {});
        person.network = "cidr: 192.0.2.0/24, gateway: 192.0.2.2";
        declare(wish -> {});
        assertPhase(Phase.READY);
        assertEquals(1, status().conditions().size(), status()::toString);
        assertEquals(1, server.installs);

        declare(wish -> wish.reinstall = 1);
        assertEquals(List.of(), status().conditions());
    }

    @Test
    void aReinstallEndsTheConditionThatAskedForIt() {
        declare(wish -> {});
        person.change(terms -> terms.image = Image.bad(1, Fault.INSTALL_NEVER_BOOTS));
        world.settle();

        declare(wish -> wish.reinstall = 1);

        assertEquals(List.of(), status().conditions());
    }
}
