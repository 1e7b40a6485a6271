package ingot.simulation.story;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.host.HostRecord;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * The base of tests that tell a fixed story of one cluster. The oracles judge such a story as they judge a random one.
 */
public abstract class ClusterScene {
    public final World world;
    public final Person person;
    public final ClusterWish wish = new ClusterWish();

    public ClusterScene() {
        this(5);
    }

    public ClusterScene(int machines) {
        world = new World(7, machines);
        person = world.person;
    }

    /** Declares the hosts, with the control plane first, and starts a daemon. */
    public void start(int controlPlane, int workers) {
        person.cluster = wish;
        person.edit(wishes -> IntStream.range(0, controlPlane + workers)
                .forEach(slot -> wishes.put(slot, Wish.member(slot, slot < controlPlane))));
        world.startAnother();
    }

    public void await(BooleanSupplier condition) {
        assertTrue(world.clock.runUntil(condition, 60 * World.MINUTE), () -> String.join("\n", world.log));
    }

    /** Waits until the first {@code kubeadm init} begins, and returns the server that runs it. */
    public Server awaitFounder() {
        await(() -> world.clusterOracle.inits > 0);
        return world.servers.stream().filter(Server::runsKubeadm).findFirst().orElseThrow();
    }

    public SimulatedCluster awaitCluster() {
        await(() -> cluster() != null);
        return cluster();
    }

    public SimulatedCluster cluster() {
        return world.clusterOracle.given();
    }

    public HostRecord status(Server server) {
        return world.status(world.wishFor(server).name);
    }

    public List<String> etcd() {
        return cluster().etcdMembers().stream()
                .map(member -> member.name())
                .sorted()
                .toList();
    }

    public long logged(String words) {
        return world.log.stream().filter(line -> line.contains(words)).count();
    }

    public void assertHost(Server server, Phase phase, Reason reason) {
        HostRecord record = status(server);
        assertEquals(Arrays.asList(phase, reason), Arrays.asList(record.phase(), record.reason()), record.message());
    }

    public void assertCluster(Phase phase, Reason reason, String words) {
        ClusterRecord record = world.clusterStatus();
        assertEquals(Arrays.asList(phase, reason), Arrays.asList(record.phase(), record.reason()), record.message());
        assertTrue(record.message().contains(words), record.message());
    }

    public void settlesReady(String words) {
        world.settle();
        assertCluster(Phase.READY, null, words);
        world.clusterOracle.atRest();
    }
}
