package ingot.simulation.clusters;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.story.RollScene;
import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Image;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.StatusPage;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What ingot puts right in a cluster, and what it tells a person that it can't. */
class ClusterUpkeepTest extends RollScene {
    private static final String CONFIG = "{apiVersion: kubeadm.k8s.io/v1beta4, kind: ClusterConfiguration, %s}";

    private List<Reason> afterEditing(String fields) {
        wish.config = CONFIG.formatted(fields);
        person.edit(wishes -> {});
        world.settle();
        return world.clusterStatus().conditions().stream()
                .map(Condition::reason)
                .toList();
    }

    @Test
    void aDeletedComponentIsPutBack() {
        running(1, 1);
        cluster().delete(ClusterWish.NETWORK);
        await(() -> !cluster().nodes().get("host-1").ready());
        await(() -> cluster().nodes().get("host-1").ready());
        settlesReady("2 hosts");
    }

    @Test
    void aFailedCloudInitHasItsOwnReasonAtOnce() {
        server(1).set(Fault.SET_UP_FAILS, true);
        start(1, 1);
        world.clock.run(4 * World.MINUTE);
        assertHost(server(1), Phase.EXCLUDED, Reason.SET_UP_FAILED);
        assertTrue(
                status(server(1)).remedy().contains("reinstall: 1"),
                status(server(1)).remedy());
    }

    @Test
    void anEditOfTheKubeadmFileThatReachesNoHostIsACondition() {
        wish.config = CONFIG.formatted("clusterName: a, networking: {podSubnet: 10.0.0.0/16}");
        running(1, 0);
        assertEquals(
                List.of(Reason.KUBEADM_CONFIG_CHANGED),
                afterEditing("clusterName: a, networking: {podSubnet: 10.1.0.0/16}"));
        assertEquals(
                List.of(),
                afterEditing("networking: {podSubnet: 10.0.0.0/16}, kubernetesVersion: v1.34.3, clusterName: a"));
        assertQuietThroughARestart();
    }

    @Test
    void theStatusPageShowsARollAndNoHostThatOnlyWaits() {
        running(3, 3);
        push(Image.good(1));
        await(() -> server(1).installs == 2 && status(server(1)).reason() == Reason.FIRST_BOOTING);
        String page = Forge.text(world.forge.main().files.get(StatusPage.PATH));
        assertTrue(page.replace("\\", "").contains("| cluster prod | 1 of 6 | host-1 | 4 |"), page);
        assertFalse(page.contains("raise maxUnavailable"), page);
        assertNull(status(server(1)).condition(Condition.UP_TO_DATE));
        settlesReady("6 hosts");
        assertFalse(Forge.text(world.forge.main().files.get(StatusPage.PATH)).contains("## Rolls"));
    }
}
