package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Image;
import ingot.simulator.Fault;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reboots, rescues and firmware updates of a cluster's members. */
class RestartTest extends RollScene {
    RestartTest() {
        person.terms.sshKeys = 1;
        person.confirmAbove = 10;
    }

    private List<Integer> starts() {
        return hosts().stream().map(server -> server.powerOns).toList();
    }

    @Test
    void theFleetsRebootGoesThroughTheClusterOneDrainedMemberAtATime() {
        running(3, 2);
        cluster().deploy("web", 1, List.of("host-3", "host-4"));

        person.change(terms -> terms.reboot = 1);
        settlesReady("Ready");

        assertEquals(List.of(2, 2, 2, 2, 2), starts());
        assertEquals(List.of(5, 1), List.of(world.rollOracle.taken.size(), world.rollOracle.mostAtOnce));
        assertEquals(0, world.clusterOracle.etcdRemovals);
        assertQuietThroughARestart();
    }

    @Test
    void itStopsAtAMemberThatDoesNotComeBackAndGoesOnWhenItDoes() {
        person.terms.maxUnavailable = 2;
        running(3, 2);
        server(0).set(Fault.INSTALL_NEVER_BOOTS, true);

        person.change(terms -> terms.reboot = 1);
        world.settle();
        assertHost(server(0), Phase.BLOCKED, Reason.HOST_NOT_BACK);
        assertEquals(List.of(2, 1, 1, 1, 1), starts());

        server(0).set(Fault.INSTALL_NEVER_BOOTS, false);
        server(0).reboot();
        settlesReady("Ready");
        assertEquals(List.of(2, 2, 2, 2, 2), starts());
    }

    @Test
    void aRebootThatComesWithARollHidesNoWipeFromThePlanAndIsNotMadeBesides() {
        running(3, 1);

        person.change(terms -> {
            terms.reboot = 1;
            terms.image = Image.good(1);
        });
        assertPlanned(server(3), Plan.Verb.WIPE, "The image changed");
        settlesReady("Ready");

        assertEquals(List.of(2, 2, 2, 2), starts());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aRescuedMemberIsDrainedAndRejoinsAfterwards(int slot) {
        running(3, 1);

        person.edit(slot, wish -> wish.state = "rescue");
        world.settle();
        assertHost(server(slot), Phase.PAUSED, Reason.RESCUING);
        assertTrue(cordoned(server(slot)));

        person.edit(slot, wish -> wish.state = "active");
        settlesReady("Ready");
        assertFalse(cordoned(server(slot)));
        assertInstalls(1, 1, 1, 1);
    }

    @Test
    void aMemberThatLeavesItsClusterDuringARescueLosesItsNode() {
        running(1, 1);
        person.edit(1, wish -> wish.state = "rescue");
        world.settle();

        person.edit(1, wish -> wish.role = null);
        world.settle();

        assertEquals(Set.of("host-0"), cluster().nodes().keySet());
    }
}
