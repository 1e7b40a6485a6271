package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.plan.Plan;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.simulator.cluster.Workload;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A drain or a wipe stops at the data that a cluster keeps on a host, and at a gate that is false. */
class ClusterDataTest extends RollScene {
    private Plan.Step assertHeld(Server server, String words) {
        assertHost(server, Phase.BLOCKED, Reason.CONFIRMATION_NEEDED);
        assertTrue(status(server).message().contains(words), status(server).message());
        Plan.Step step = person.planNow().steps().stream()
                .filter(Plan.Step::held)
                .findFirst()
                .orElseThrow();
        assertTrue(step.why().contains(words), step::why);
        assertTrue(
                status(server).message().contains(step.confirmation()),
                "plan shows the digest that the daemon waits for");
        return step;
    }

    @ParameterizedTest
    @CsvSource({"BARE, Pod default/db-0", "KEEPS_EMPTY_DIR, StatefulSet default/db"})
    void aPodWithDataHoldsEvenAPowerOff(Workload kind, String owner) {
        running(1, 2);
        cluster().deploy("db", kind, 0, List.of("host-1"));
        person.edit(1, host -> host.power = "off");
        world.settle();
        assertFalse(assertHeld(server(1), owner).foreignData());
        assertTrue(server(1).up && !cordoned(server(1)));
        assertQuietThroughARestart();

        person.confirm();
        world.settle();
        assertFalse(server(1).on);
    }

    @ParameterizedTest
    @CsvSource({"BARE, barePods", "KEEPS_EMPTY_DIR, emptyDir"})
    void theClusterCanWaiveIt(Workload kind, String setting) {
        running(1, 2);
        cluster().deploy("db", kind, 0, List.of("host-1"));
        person.edit(1, host -> host.power = "off");
        world.settle();
        wish.drain = setting + ": delete";
        person.edit(wishes -> {});
        world.settle();
        assertFalse(server(1).on);
    }

    @Test
    void theConfirmationOfAnOwnerLastsForTheRollAndNoLonger() {
        running(1, 3);
        cluster().deploy("db", Workload.KEEPS_EMPTY_DIR, 0, List.of("host-1", "host-2", "host-3"));
        push(Image.good(1));
        world.settle();
        person.confirm();
        world.settle();
        assertInstalls(1, 2, 2, 2);

        cluster().deploy("db", Workload.KEEPS_EMPTY_DIR, 0, List.of("host-1", "host-2", "host-3"));
        push(Image.good(2));
        world.settle();
        assertHeld(server(1), "StatefulSet default/db");
    }

    @Test
    void aVolumeHoldsAWipeButNotAPowerOff() {
        running(1, 2);
        world.workloadOracle.addVolume("db", server(1));
        person.edit(1, host -> host.power = "off");
        world.settle();
        assertFalse(server(1).on);

        person.edit(1, host -> {
            host.power = "on";
            host.reinstall++;
        });
        world.settle();
        assertTrue(assertHeld(server(1), "PersistentVolumeClaim default/db").foreignData());
        person.confirm("host-1");
        settlesReady("3 hosts");
        assertInstalls(1, 2, 1);
    }

    @Test
    void eachVolumeOfARollIsConfirmedByItself() {
        running(1, 2);
        world.workloadOracle.addVolume("db-0", server(1));
        world.workloadOracle.addVolume("db-1", server(2));
        push(Image.good(1));
        world.settle();
        person.confirm("host-1");
        world.settle();
        assertInstalls(1, 2, 1);
        assertHeld(server(2), "default/db-1");
    }

    @Test
    void skippingTheDrainDoesNotGiveUpAVolume() {
        running(1, 1);
        world.workloadOracle.addVolume("db", server(1));
        person.edit(1, host -> {
            host.drain = false;
            host.reinstall++;
        });
        world.settle();
        assertHeld(server(1), "default/db");

        wish.drain = "localVolumes: delete";
        person.edit(wishes -> {});
        settlesReady("2 hosts");
        assertInstalls(1, 2);
    }

    @Test
    void aHostLeavesItsClusterWithAVolumeOnlyOnceThatIsConfirmed() {
        person.terms.rolling = false;
        running(1, 2);
        world.workloadOracle.addVolume("db", server(1));
        person.edit(1, host -> host.role = null);
        world.settle();
        assertHeld(server(1), "default/db");
        person.confirm("host-1");
        world.settle();
        assertFalse(cluster().nodes().containsKey("host-1"));
    }

    @Test
    void aDrainGetsPastAPodThatToleratesTheCordon() {
        running(1, 1);
        cluster().deploy("operator", Workload.TOLERATES_CORDON, 0, List.of("host-1"));
        person.edit(1, host -> host.power = "off");
        world.settle();
        assertFalse(server(1).on);
    }

    @ParameterizedTest(name = "they detach: {0}")
    @CsvSource({"true", "false"})
    void aDrainWaitsAWhileForVolumesToDetach(boolean detach) {
        running(1, 1);
        cluster().setAttached("host-1", 1);
        person.edit(1, host -> host.power = "off");
        await(() -> cordoned(server(1)));
        world.clock.run(20_000);
        int commands = server(1).commands.size();
        assertEquals(Reason.DRAINING, status(server(1)).reason());
        if (detach) cluster().setAttached("host-1", 0);
        world.clock.run(10_000);
        assertEquals(detach, server(1).commands.size() > commands);
        world.settle();
        assertFalse(server(1).on);
    }

    @Test
    void aRollWaitsForAGateThatIsFalse() {
        running(1, 2);
        world.workloadOracle.setGate(false);
        push(Image.good(1));
        world.settle();
        assertInstalls(1, 1, 1);
        assertWaits(server(1), Reason.WAITING_FOR_GATE, ClusterWish.GATE);
        assertTrue(person.planNow().steps().stream().anyMatch(step -> step.why().contains(ClusterWish.GATE)));
        assertQuietThroughARestart();

        world.workloadOracle.setGate(true);
        world.settle();
        assertInstalls(1, 2, 2);
    }

    @Test
    void aGateThatTheDrainTurnsFalseHoldsOnlyTheNextHostAndNotTheRevert() {
        running(1, 2);
        Forge.Commit before = world.forge.main();
        push(Image.good(1));
        await(() -> cordoned(server(1)));
        world.workloadOracle.setGate(false);
        world.settle();
        assertInstalls(1, 2, 1);

        person.revertTo(before);
        world.settle();
        person.confirm();
        world.settle();
        assertInstalls(1, 3, 1);
    }

    @Test
    void aHostThatIsDownIsMendedWhateverTheGatesSay() {
        running(1, 2);
        server(1).loseRootDisk();
        world.workloadOracle.setGate(false);
        world.settle();
        person.edit(1, host -> host.reinstall++);
        world.settle();
        assertInstalls(1, 2, 1);
    }

    @Test
    void aHoldEndsQuietlyWhenSomeoneElseSwitchesTheHostOff() {
        running(1, 2);
        cluster().deploy("db", Workload.BARE, 0, List.of("host-1"));
        person.edit(1, host -> host.power = "off");
        world.settle();
        cluster().setOutage(true);

        world.technician.switchOff(server(1));
        world.settle();

        assertHost(server(1), Phase.READY, null);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aMemberThatRegistersAgainBeforeItsWipeIsCheckedForVolumesAgain(int controlPlane) {
        running(controlPlane, 3 - controlPlane);
        person.edit(1, wish -> wish.reinstall++);
        world.clock.runUntil(() -> status(server(1)).reason() == Reason.NETWORK_BOOTING, 30 * World.MINUTE);
        person.edit(1, wish -> wish.state = "paused");
        world.settle();
        server(1).reboot();
        world.settle();
        world.workloadOracle.addVolume("late", server(1));

        person.edit(1, wish -> wish.state = "active");
        world.settle();

        assertInstalls(1, 1, 1);
        assertTrue(status(server(1)).message().contains("default/late"), status(server(1))::message);
    }

    @Test
    void aVolumeOnANodeThatAFailedJoinLeftIsFoundAfterAPause() {
        person.onFailure = "ask";
        running(1, 0);
        server(1).set(Fault.KUBEADM_FAILS_LATE, true);
        person.edit(wishes -> wishes.put(1, Wish.member(1, false)));
        world.settle();
        person.edit(1, wish -> wish.reinstall++);
        await(() -> server(1).powerOns == 2);
        server(1).noLink = true;
        person.edit(1, wish -> wish.state = "paused");
        world.settle();
        assertTrue(cluster().nodes().get("host-1").ready());
        world.workloadOracle.addVolume("data", server(1));

        server(1).noLink = false;
        person.edit(1, wish -> wish.state = "active");
        world.settle();

        assertHost(server(1), Phase.BLOCKED, Reason.CONFIRMATION_NEEDED);
        assertInstalls(1, 1);
    }
}
