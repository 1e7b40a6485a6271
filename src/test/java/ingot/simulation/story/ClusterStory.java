package ingot.simulation.story;

import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.Faults;
import ingot.simulation.world.Person;
import ingot.simulation.world.Server;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import java.util.List;
import java.util.stream.IntStream;

/** A random story in which a cluster is brought up while things go wrong. The seed decides the whole story. */
public final class ClusterStory {
    private final World world;
    private final Faults dice;
    private final Person person;
    private final int controlPlane;
    private final Mishaps mishaps;
    private int renames;

    public ClusterStory(long seed) {
        this(seed, seed % 3 == 0 ? 1 : 3);
    }

    /** Returns a story of workers that join someone else's cluster by themselves. */
    public static ClusterStory ofSelfJoins(long seed) {
        return new ClusterStory(seed, 0);
    }

    private ClusterStory(long seed, int controlPlane) {
        this.controlPlane = controlPlane;
        // The three further machines are a worker from the start, a worker that may be added during the story, and a
        // worker that the last daemon adds.
        world = new World(seed, controlPlane + 3);
        dice = world.faults;
        person = world.person;
        mishaps = new Mishaps(world, controlPlane);
    }

    public World world() {
        return world;
    }

    public void run() {
        setUp();
        if (dice.chance(0.7)) mishaps.unsettle();
        // Skip ahead to the first running system, because other stories cover the installs.
        world.clock.runUntil(
                () -> world.servers.stream().anyMatch(server -> server.agent() != null), 10 * World.MINUTE);
        for (int round = 0; round < 14; round++) {
            world.clock.run(dice.chance(0.7) ? dice.between(0, 30_000) : dice.between(30_000, 300_000));
            if (dice.chance(0.25)) edit();
            else if (dice.chance(0.5)) mishaps.toAHost();
            else mishaps.toTheRest();
        }
        end();
    }

    private void setUp() {
        if (dice.chance(0.2)) world.statusBranch = "status";
        person.onFailure = dice.pick(List.of("exclude", "exclude", "exclude", "retry", "ask"));
        person.cluster = new ClusterWish();
        if (controlPlane == 0) {
            world.addClusterWithoutKubeadm(person.cluster);
            world.rollOracle.watchChanges();
        }
        for (Server server : world.servers) {
            if (dice.chance(0.15)) server.set(dice.pick(Mishaps.HOST_FAULTS), true);
        }
        person.edit(wishes -> IntStream.rangeClosed(0, controlPlane)
                .forEach(slot -> wishes.put(slot, Wish.member(slot, slot < controlPlane))));
        world.startAnother();
    }

    private void edit() {
        int slot = dice.pick(List.copyOf(person.wishes().keySet()));
        // The stories of rolls, which cover reinstalls, all use kubeadm.
        switch (dice.random.nextInt(controlPlane == 0 ? 12 : 8)) {
            case 8, 9, 10, 11 -> person.edit(slot, wish -> wish.reinstall++);
            case 0 -> person.edit(slot, wish -> wish.name = "renamed-" + renames++);
            case 1 -> person.edit(wishes -> wishes.computeIfAbsent(controlPlane + 1, key -> Wish.member(key, false)));
            case 2 -> person.edit(slot, wish -> wish.label++);
            case 3 -> {
                person.cluster.networkVersion++;
                person.edit(wishes -> {});
            }
            case 4 -> person.exclude(person.wishes().get(slot).name);
            case 5 -> person.retry(List.of(person.wishes().get(slot).name));
            default -> person.readmitAll();
        }
    }

    private void end() {
        dice.stop();
        mishaps.runOut();
        mishaps.repairHosts();
        new Ending(world).run();
        isReady();
        // The last daemon knows the cluster from Git alone, and must be able to add a node to it.
        person.edit(wishes -> wishes.put(controlPlane + 2, Wish.member(controlPlane + 2, false)));
        world.settle();
        isReady();
    }

    private void isReady() {
        ClusterRecord record = world.clusterStatus();
        if (record.phase() != Phase.READY) throw new AssertionError("the cluster ends as " + record);
        SimulatedCluster cluster = world.clusterOracle.given();
        for (Wish wish : person.wishes().values()) {
            ClusterView.Node node = cluster.nodes().get(world.serverOf(wish).node);
            if (node == null
                    || !node.ready()
                    || node.marks() == null
                    || !node.marks().contains("step=" + wish.label + ";"))
                throw new AssertionError(wish + " ends with the Node " + node);
        }
        List<ClusterView.Csr> pending = cluster.pendingCsrs().stream()
                .filter(csr -> csr.serving()
                        && csr.name().startsWith("csr-")
                        && !csr.dnsNames().contains("localhost"))
                .toList();
        if (!pending.isEmpty()) throw new AssertionError("kubelets have no serving certificate: " + pending);
        // A control-plane host that had joined when a person excluded it needs a reinstall, and its status must say so.
        long expelled = person.wishes().values().stream()
                .filter(wish -> world.clusterOracle.expelled(world.serverOf(wish)))
                .filter(wish -> world.status(wish.name).conditions().stream()
                        .anyMatch(condition -> condition.reason() == Reason.NODE_REMOVED))
                .count();
        if (cluster.etcdMembers().size() != Math.max(1, controlPlane) - expelled)
            throw new AssertionError("etcd ends with " + cluster.etcdMembers());
        world.clusterOracle.atRest();
    }
}
