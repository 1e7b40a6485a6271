package ingot.simulation.oracle;

import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.NodeContents;
import java.util.HashSet;
import java.util.Set;

/** Judges the loss of a cluster's data: by what the pods and volumes really are, and by what the person was shown and confirmed. */
public final class WorkloadOracle {
    /** A change may take this long to reach the cluster, when packets are late. */
    private static final long ON_ITS_WAY = 30_000;

    private final World world;
    /** The claims whose data has not been wiped yet. */
    private final Set<String> filled = new HashSet<>();

    private long gateFalseSince = Long.MAX_VALUE;
    /** How many evictions of pods with data, and wipes of volumes, were judged. */
    int judged;

    public WorkloadOracle(World world) {
        this.world = world;
    }

    /** Binds a claim to a folder on that server, where it stays until the server is wiped. */
    public void addVolume(String claim, Server server) {
        world.stirred("the volume " + claim + " is put on server " + server.number);
        world.clusterOracle.given().addVolume(claim, server.node);
        filled.add("default/" + claim);
    }

    /** Sets the condition that the Cluster's one gate looks at. */
    public void setGate(boolean holds) {
        world.stirred("the gate is " + holds);
        world.clusterOracle
                .given()
                .setConditions(ClusterWish.GATE, new ClusterView.Fact("Available", holds ? "True" : "False", ""));
        gateFalseSince = holds ? Long.MAX_VALUE : Math.min(gateFalseSince, world.clock.millis());
    }

    /** As a member that serves is cordoned, to be wiped or to leave. */
    void takingOut(Server server, boolean revertsTheLastChange) {
        world.clock.check(
                Breach.GATE_IGNORED,
                revertsTheLastChange || gateFalseSince > world.clock.millis() - ON_ITS_WAY,
                () -> server + " is taken out while a gate is false");
    }

    /** As the change reaches the cluster. */
    void changing(SimulatedCluster cluster, ClusterChange change) {
        if (!(change instanceof ClusterChange.Drain drain)) return;
        for (NodeContents.Pod pod : cluster.contents(drain.node(), false).pods()) {
            boolean bare = pod.controller() == null;
            if (!drain.pods().contains(pod) || !(bare || !pod.emptyDirs().isEmpty())) continue;
            judged++;
            world.clock.check(
                    Breach.POD_DATA_LOST,
                    waived(bare ? "barePods" : "emptyDir") || world.oracle.consents.anyShowed(pod.owner()),
                    () -> "the " + pod.owner() + " is evicted, and nobody has agreed to lose its data");
        }
    }

    /** As the installer begins to write or erase the server's root disk. */
    public void wiping(Server server) {
        SimulatedCluster cluster = world.clusterOracle.given();
        if (cluster == null || server.node == null) return;
        for (String claim : cluster.contents(server.node, true).claims()) {
            if (!filled.remove(claim)) continue;
            judged++;
            world.clock.check(
                    Breach.VOLUME_LOST,
                    waived("localVolumes")
                            || world.oracle.consents.any(server, consent -> consent.stands() && consent.shows(claim)),
                    () -> server + " is wiped with the volume of " + claim);
        }
    }

    private boolean waived(String setting) {
        return world.person.cluster.drain.contains(setting + ": delete");
    }
}
