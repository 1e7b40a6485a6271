package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ingot.decide.plan.Plan;
import ingot.simulation.story.RollScene;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A new version of Kubernetes is declared. */
class UpgradeTest extends RollScene {
    private static final String NEXT = "1.35.1";

    private void declare(String version) {
        person.change(terms -> terms.version = version);
    }

    private List<String> versions() {
        return cluster().nodes().values().stream()
                .map(ClusterView.Node::version)
                .distinct()
                .toList();
    }

    @Test
    void holdOnlyReportsIt() {
        person.terms.rolling = false;
        running(3, 1);
        declare(NEXT);
        assertEquals(List.of(), person.plan().steps());
        settlesReady("4 hosts");
        assertInstalls(1, 1, 1, 1);
        assertWaits(server(3), Reason.VERSION_CHANGED, NEXT);
        assertEquals(KubeadmProgram.VERSION, cluster().configuredVersion());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rollingUpgradesTheControlPlaneAndThenTheWorkers(boolean withANewImage) {
        person.terms.maxUnavailable = 2;
        running(3, 2);
        if (withANewImage) person.terms.image = new Image(1, NEXT, null);
        declare(NEXT);
        assertPlanned(server(4), Plan.Verb.WIPE, "The host is drained first");
        settlesReady("5 hosts");
        assertInstalls(2, 2, 2, 2, 2);
        assertEquals(hosts().subList(0, 3), world.rollOracle.taken.subList(0, 3));
        assertEquals(List.of(NEXT), versions());
        assertEquals(
                List.of(NEXT, NEXT),
                List.of(cluster().configuredVersion(), world.clusterStatus().version()));
    }

    @Test
    void anImageWithAnotherKubeadmHaltsTheRollAndARevertMendsItsHost() {
        person.terms.image = new Image(0, KubeadmProgram.VERSION, null);
        running(3, 1);
        Forge.Commit before = world.forge.main();
        declare(NEXT);
        world.settle();
        assertHost(server(0), Phase.FAILED, Reason.KUBEADM_VERSION_DIFFERS);
        assertWaits(server(1), Reason.ROLL_HALTED, "host-0");
        assertInstalls(2, 1, 1, 1);
        assertEquals(KubeadmProgram.VERSION, cluster().configuredVersion());

        person.revertTo(before);
        settlesReady("4 hosts");
        assertEquals(
                List.of(1, 1, 1),
                hosts().stream().skip(1).map(server -> server.installs).toList());
    }

    @Test
    void aSkippedMinorVersionIsRefused() {
        running(3, 1);
        declare("1.36.0");
        hosts().forEach(server -> assertPlanned(server, Plan.Verb.HOLD, "VersionSkipped"));
        world.settle();
        assertCluster(Phase.BLOCKED, Reason.VERSION_SKIPPED, "would skip a minor version");
        assertInstalls(1, 1, 1, 1);
        hosts().forEach(server -> assertWaits(server, Reason.VERSION_SKIPPED, "1.36.0"));
    }

    @ParameterizedTest
    @CsvSource({"1.33.9", "1.34.2"})
    void aDowngradeIsRefused(String older) {
        running(3, 1);
        person.terms.image = Image.good(1);
        declare(older);
        world.settle();
        assertInstalls(1, 1, 1, 1);
        hosts().forEach(server -> assertWaits(server, Reason.VERSION_BEHIND, older));
    }

    @Test
    void workersWaitForASoleControlPlaneHostToBeUpgradedByHand() {
        running(1, 2);
        declare(NEXT);
        world.settle();
        assertInstalls(1, 1, 1);
        assertWaits(server(1), Reason.CONTROL_PLANE_OLDER, NEXT);
        assertQuietThroughARestart();

        cluster().upgradeNode("host-0", NEXT);
        settlesReady("3 hosts");
        assertInstalls(1, 2, 2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUpgradeByHandWipesNothing(boolean whileNoDaemonRuns) {
        running(3, 1);
        if (whileNoDaemonRuns) world.daemon().kill();
        hosts().forEach(server -> cluster().upgradeNode(server.node, NEXT));
        if (!whileNoDaemonRuns) world.settle();
        declare(NEXT);
        settlesReady("4 hosts");
        assertInstalls(1, 1, 1, 1);
        assertEquals(List.of(), world.rollOracle.taken);
        assertEquals(NEXT, world.clusterStatus().version());
        hosts().forEach(server -> assertNull(status(server).condition(Condition.UP_TO_DATE)));
    }

    @Test
    void aNewMemberThatWasWrittenForAnEarlierVersionIsRolledOnceItsJoinHasFailed() {
        person.onFailure = "retry";
        running(3, 0);
        person.edit(wishes -> wishes.put(3, Wish.member(3, false)));
        await(() -> server(3).writing);

        person.change(terms -> terms.version = "1.35.0");

        settlesReady("4 hosts");
        assertEquals("1.35.0", cluster().nodes().get("host-3").version());
    }

    @Test
    void aWorkerThatARollHasBrokenDoesNotHaltTheUpgradeThatItWaitsFor() {
        person.terms.maxUnavailable = 2;
        running(3, 1);
        server(3).loseRootDisk();
        world.settle();
        push(Image.bad(1, Fault.KUBEADM_FAILS_LATE));
        world.settle();
        assertInstalls(1, 1, 1, 2);

        person.change(terms -> {
            terms.image = Image.good(2);
            terms.version = "1.35.0";
        });
        world.settle();

        assertInstalls(2, 2, 2, 3);
        settlesReady("Ready");
    }

    @Test
    void thePlanShowsTheRollOfAMemberThatIsStillJoiningWithAnEarlierVersion() {
        running(3, 1);
        person.edit(wishes -> wishes.put(4, Wish.member(4, false)));
        world.clock.runUntil(
                () -> world.status().containsKey("host-4") && status(server(4)).reason() == Reason.JOINING,
                30 * World.MINUTE);
        declare("1.34.9");
        assertPlanned(server(4), Plan.Verb.WIPE, "rolls");
    }

    @Test
    void thePlanShowsTheRollOfAnInstallThatHasYetToBoot() {
        running(3, 0);
        person.edit(wishes -> wishes.put(3, Wish.member(3, false)));
        await(() ->
                world.status().containsKey("host-3") && world.status("host-3").reason() == Reason.FIRST_BOOTING);

        person.change(terms -> terms.version = "1.34.4");

        assertPlanned(server(3), Plan.Verb.WIPE, "");
    }
}
