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

/**
 * Judges the loss of a cluster's data, by what the pods and volumes really are, and by what the person was shown and
 * confirmed.
 */
public final class WorkloadOracle {
    /** A change may take this many milliseconds to reach the cluster, when packets are late. */
    private static final long IN_FLIGHT = 30_000;

    private final World world;
    /** The volume claims whose data has not been wiped yet. */
    private final Set<String> filled = new HashSet<>();

    private long gateFalseSince = Long.MAX_VALUE;
    /** The number of evictions of pods with data, and of wipes of volumes, that were judged. */
    int judged;

    public WorkloadOracle(World world) {
        this.world = world;
    }

    /** Binds a claim to a folder on the server. The data stays there until the server is wiped. */
    public void addVolume(String claim, Server server) {
        world.stirred("the volume " + claim + " is put on server " + server.number);
        world.clusterOracle.given().addVolume(claim, server.node);
        filled.add("default/" + claim);
    }

    /** Sets the condition that the Cluster's only {@code readyWhen} gate looks at. */
    public void setGate(boolean available) {
        world.stirred("the gate is " + available);
        world.clusterOracle
                .given()
                .setConditions(ClusterWish.GATE, new ClusterView.Fact("Available", available ? "True" : "False", ""));
        gateFalseSince = available ? Long.MAX_VALUE : Math.min(gateFalseSince, world.clock.millis());
    }

    /** Judges the cordon of a member that is in service, and that is to be wiped or to leave the cluster. */
    void takingOut(Server server, boolean revertsTheLastChange) {
        world.clock.check(
                Breach.GATE_IGNORED,
                revertsTheLastChange || gateFalseSince > world.clock.millis() - IN_FLIGHT,
                () -> server + " is taken out while a gate is false");
    }

    /** Judges a change when it reaches the cluster. */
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

    /** Judges the loss of the server's volumes, when the installer begins to write or erase the root disk. */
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
