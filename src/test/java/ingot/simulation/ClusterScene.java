package ingot.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.sim.cluster.SimulatedCluster;
import ingot.status.ClusterRecord;
import ingot.status.HostRecord;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** The stage for a told story of one cluster. Both oracles watch it, as they do a random one. */
abstract class ClusterScene {
    final World world;
    final Person person;
    final ClusterWish wish = new ClusterWish();

    ClusterScene() {
        this(5);
    }

    ClusterScene(int machines) {
        world = new World(7, machines);
        person = world.person;
    }

    /** Declares that many hosts, the control plane first, and starts a daemon. */
    void start(int controlPlane, int workers) {
        person.cluster = wish;
        person.edit(wishes -> IntStream.range(0, controlPlane + workers)
                .forEach(slot -> wishes.put(slot, Wish.member(slot, slot < controlPlane))));
        world.startAnother();
    }

    void await(BooleanSupplier condition) {
        assertTrue(world.clock.runUntil(condition, 60 * World.MINUTE), () -> String.join("\n", world.log));
    }

    /** Gives the server that runs the first init, as that begins. */
    Server awaitFounder() {
        await(() -> world.clusterOracle.inits > 0);
        return world.servers.stream().filter(Server::runsKubeadm).findFirst().orElseThrow();
    }

    SimulatedCluster awaitCluster() {
        await(() -> cluster() != null);
        return cluster();
    }

    SimulatedCluster cluster() {
        return world.clusterOracle.given();
    }

    HostRecord status(Server server) {
        return world.status(world.wishFor(server).name);
    }

    List<String> etcd() {
        return cluster().etcdMembers().stream()
                .map(member -> member.name())
                .sorted()
                .toList();
    }

    long logged(String words) {
        return world.log.stream().filter(line -> line.contains(words)).count();
    }

    void assertHost(Server server, Phase phase, Reason reason) {
        HostRecord record = status(server);
        assertEquals(Arrays.asList(phase, reason), Arrays.asList(record.phase(), record.reason()), record.message());
    }

    void assertCluster(Phase phase, Reason reason, String words) {
        ClusterRecord record = world.clusterStatus();
        assertEquals(Arrays.asList(phase, reason), Arrays.asList(record.phase(), record.reason()), record.message());
        assertTrue(record.message().contains(words), record.message());
    }

    void settlesReady(String words) {
        world.settle();
        assertCluster(Phase.READY, null, words);
        world.clusterOracle.atRest();
    }
}
