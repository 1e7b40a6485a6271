package ingot.simulation;

import ingot.sim.Fault;
import ingot.sim.cluster.SimulatedCluster;
import ingot.status.ClusterRecord;
import ingot.status.ClusterView;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One seed: a cluster's bring-up, and what befalls it. */
final class ClusterStory {
    private static final List<Fault> HOST_FAULTS = List.of(
            Fault.NO_LINK,
            Fault.SET_UP_HANGS,
            Fault.KUBELET_MISSING,
            Fault.KUBELET_DISABLED,
            Fault.KUBELET_CRASHES,
            Fault.KUBELET_MISNAMED,
            Fault.API_NAME_UNKNOWN,
            Fault.API_FILTERED,
            Fault.CLOCK_OFF,
            Fault.KUBEADM_FAILS,
            Fault.KUBEADM_FAILS_LATE,
            Fault.KUBEADM_FAILS_LATE,
            Fault.NODE_NEVER_REGISTERS,
            Fault.NODE_NEVER_READY);

    private final World world;
    private final Faults dice;
    private final Person person;
    private final int controlPlane;
    private final Set<Server> switchedOff = new HashSet<>();
    private int renames;

    ClusterStory(long seed) {
        controlPlane = seed % 3 == 0 ? 1 : 3;
        // A worker from the start, one that may be added on the way, and one for the last daemon.
        world = new World(seed, controlPlane + 3);
        dice = world.faults;
        person = world.person;
    }

    World world() {
        return world;
    }

    void run() {
        setUp();
        if (dice.chance(0.7)) {
            dice.crash = dice.pick(List.of(0.0, 0.001, 0.005));
            dice.loss = dice.pick(List.of(0.0, 0.05, 0.2));
            dice.late = dice.pick(List.of(0.0, 0.1));
        }
        // Other stories tell of installs.
        world.clock.runUntil(
                () -> world.servers.stream().anyMatch(server -> server.agent() != null), 10 * World.MINUTE);
        for (int round = 0; round < 14; round++) {
            world.clock.run(dice.chance(0.7) ? dice.between(0, 30_000) : dice.between(30_000, 300_000));
            if (dice.chance(0.25)) edit();
            else if (dice.chance(0.5)) hostMishap();
            else mishap();
        }
        end();
    }

    private void setUp() {
        if (dice.chance(0.2)) world.statusBranch = "status";
        person.onFailure = dice.pick(List.of("exclude", "exclude", "exclude", "retry", "ask"));
        person.cluster = new ClusterWish();
        for (Server server : world.servers) {
            if (dice.chance(0.15)) server.set(dice.pick(HOST_FAULTS), true);
        }
        person.edit(wishes -> IntStream.rangeClosed(0, controlPlane)
                .forEach(slot -> wishes.put(slot, Wish.member(slot, slot < controlPlane))));
        world.startAnother();
    }

    private void edit() {
        int slot = dice.pick(List.copyOf(person.wishes().keySet()));
        switch (dice.random.nextInt(8)) {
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

    /** Mostly to a host on which kubeadm is at work. */
    private void hostMishap() {
        List<Server> busy = world.servers.stream().filter(Server::runsKubeadm).toList();
        Server server = dice.pick(busy.isEmpty() || dice.chance(0.3) ? world.servers : busy);
        Fault fault = dice.pick(HOST_FAULTS);
        switch (dice.random.nextInt(8)) {
            case 0, 1 -> {
                if (server.on) server.reboot();
            }
            case 2 -> {
                // A host that is switched off twice stays off.
                if (switchedOff.add(server)) server.powerOff();
            }
            case 3, 4 -> awhile("server " + server.number + " can't reach ingot", mute -> server.mute = mute);
            case 5 -> awhile("BMC " + server.number + " is dead", dead -> server.deadBmc = dead);
            default -> awhile("server " + server.number + " has " + fault, present -> server.set(fault, present));
        }
    }

    private void mishap() {
        DaemonProcess.DataDir data = world.daemon().data;
        switch (dice.random.nextInt(12)) {
            case 0, 1 -> world.daemon().kill();
            case 2, 3 -> world.loseDataDirectory();
            case 4 -> world.startAnother();
            case 5 -> world.daemon().pause(dice.between(1_000, 300_000));
            case 6 -> {
                world.daemon().pause(dice.between(20_000, 200_000));
                world.startAnother();
            }
            case 7 -> awhile("Git is down", down -> world.forge.down = down);
            case 8 -> awhile("the disk is full", full -> data.full = full);
            case 9 -> intrude();
            default ->
                awhile(
                        "the API is down",
                        down -> world.kubernetes.clusters().forEach(cluster -> cluster.setOutage(down)));
        }
    }

    /** Someone with a worker's credentials asks for more than that worker may have. */
    private void intrude() {
        SimulatedCluster cluster = world.clusterOracle.given();
        Server thief = world.servers.get(controlPlane);
        Server victim = dice.pick(world.servers);
        if (cluster == null || thief.node == null || victim.node == null || thief == victim) return;
        String token = thief.member.run() == null
                ? "abcdef"
                : thief.member.run().token().split("\\.", 2)[0];
        String name = "intruder-" + world.clock.millis();
        boolean serving = dice.chance(0.5);
        String subject = serving && dice.chance(0.5) ? thief.node : victim.node;
        world.stirred("an intruder files " + name);
        cluster.file(new ClusterView.Csr(
                name,
                name,
                serving,
                serving ? "system:node:" + thief.node : "system:bootstrap:" + token,
                serving ? List.of("system:nodes") : List.of("system:bootstrappers", "system:bootstrappers:ingot"),
                List.of("system:node:" + subject),
                List.of("system:nodes"),
                serving ? List.of(subject) : List.of(),
                serving ? List.of(victim.address) : List.of(),
                false,
                Set.of("digital signature", serving ? "server auth" : "client auth"),
                null,
                false));
    }

    private void awhile(String what, Consumer<Boolean> state) {
        world.stirred(what);
        state.accept(true);
        world.clock.after(dice.between(5_000, 330_000), () -> {
            world.stirred("no longer: " + what);
            state.accept(false);
        });
    }

    private void end() {
        world.servers.forEach(server -> HOST_FAULTS.forEach(fault -> server.set(fault, false)));
        new Ending(world).run();
        isReady();
        // The daemon that knows the cluster from Git alone adds a node to it.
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
        // One that had joined when a person excluded it needs a reinstall, and must say so.
        long expelled = person.wishes().values().stream()
                .filter(wish -> world.clusterOracle.expelled(world.serverOf(wish)))
                .filter(wish -> world.status(wish.name).conditions().stream()
                        .anyMatch(condition -> condition.reason() == Reason.NODE_REMOVED))
                .count();
        if (cluster.etcdMembers().size() != controlPlane - expelled)
            throw new AssertionError("etcd ends with " + cluster.etcdMembers());
        world.clusterOracle.atRest();
    }
}
