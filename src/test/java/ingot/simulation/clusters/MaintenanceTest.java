package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Image;
import ingot.simulation.world.Terms;
import ingot.simulation.world.World;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Maintenance windows. The clock starts at midnight. */
class MaintenanceTest extends RollScene {
    private static final String OPENS = "2030-01-01T01:00:00Z";

    MaintenanceTest() {
        person.terms.windows = List.of(new Terms.Window(60, 90), new Terms.Window(120, 150));
    }

    private void until(int minute) {
        world.clock.run(minute * World.MINUTE - world.clock.millis());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRollWaitsForTheWindowThoughFirstInstallsDoNot(boolean inACluster) {
        if (inACluster) running(3, 0);
        else runningAlone(3);
        push(Image.good(1));
        assertPlanned(server(0), Plan.Verb.WIPE, OPENS);
        assertQuietThroughARestart();
        until(60);
        assertEquals(List.of(), world.rollOracle.taken);
        assertWaits(server(0), Reason.OUTSIDE_WINDOW, OPENS);
        until(62);
        assertEquals(server(0), world.rollOracle.taken.get(0));
        until(90);
        assertInstalls(2, 2, 2);
    }

    @Test
    void aReinstallAndAPowerOffWaitToo() {
        runningAlone(2);
        person.edit(0, host -> host.reinstall++);
        person.edit(1, host -> host.power = "off");
        until(60);
        hosts().forEach(server ->
                assertEquals(Reason.OUTSIDE_WINDOW, status(server).reason()));
        assertTrue(server(0).up && server(1).up);
        until(70);
        assertInstalls(2, 1);
        assertFalse(server(1).on);
    }

    @Test
    void aHostThatIsStoppedIsFinishedAndTheNextWaits() {
        runningAlone(2);
        until(89);
        push(Image.good(1));
        until(120);
        assertInstalls(2, 1);
        assertHost(server(0), Phase.READY, null);
        until(130);
        assertInstalls(2, 2);
    }

    @Test
    void aBlockedDrainIsGivenUpUntilTheNextWindow() {
        running(1, 1);
        cluster().deploy("db", 1, List.of("host-1"));
        push(Image.good(1));
        until(89);
        assertTrue(cordoned(server(1)));
        until(92);
        assertFalse(cordoned(server(1)));
        assertHost(server(1), Phase.READY, null);
        cluster().deploy("db", 0, List.of("host-1"));
        until(120);
        assertInstalls(1, 1);
        until(130);
        assertInstalls(1, 2);
    }

    @Test
    void aHostThatIsDownDoesNotWait() {
        running(1, 1);
        server(1).loseRootDisk();
        world.settle();
        person.edit(1, host -> host.reinstall++);
        until(50);
        assertInstalls(1, 2);
    }
}
