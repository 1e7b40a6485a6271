package ingot.simulation.story;

import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Faults;
import ingot.simulation.world.Server;
import ingot.simulation.world.World;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.cluster.ClusterView;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The things that may go wrong for a cluster, its hosts and its daemon in a random story. */
final class Mishaps {
    static final List<Fault> HOST_FAULTS = List.of(
            Fault.NO_LINK,
            Fault.SET_UP_HANGS,
            Fault.SET_UP_FAILS,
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
    /** The number of a server that is a worker. */
    private final int worker;

    private final Set<Server> switchedOff = new HashSet<>();
    private long lastEndsAt;

    Mishaps(World world, int worker) {
        this.world = world;
        this.dice = world.faults;
        this.worker = worker;
    }

    /** From now on the daemon may crash, and packets be lost or late. */
    void unsettle() {
        dice.crash = dice.pick(List.of(0.0, 0.001, 0.005));
        dice.loss = dice.pick(List.of(0.0, 0.05, 0.2));
        dice.late = dice.pick(List.of(0.0, 0.1));
    }

    /** Runs the clock until all temporary faults have ended. */
    void runOut() {
        world.clock.run(Math.max(0, lastEndsAt - world.clock.millis()));
    }

    void repairHosts() {
        world.servers.forEach(server -> HOST_FAULTS.forEach(fault -> server.set(fault, false)));
    }

    /** Causes a fault on one host, usually a host on which kubeadm is running. */
    void toAHost() {
        List<Server> busy = world.servers.stream().filter(Server::runsKubeadm).toList();
        Server server = dice.pick(busy.isEmpty() || dice.chance(0.3) ? world.servers : busy);
        Fault fault = dice.pick(HOST_FAULTS);
        switch (dice.random.nextInt(8)) {
            case 0, 1 -> {
                if (server.on) server.reboot();
            }
            case 2 -> {
                // Each host is switched off only once, because ingot leaves a host off that is switched off twice.
                if (switchedOff.add(server)) server.powerOff();
            }
            case 3, 4 -> outage("server " + server.number + " can't reach ingot", mute -> server.mute = mute);
            case 5 -> outage("BMC " + server.number + " is dead", dead -> server.deadBmc = dead);
            default -> outage("server " + server.number + " has " + fault, present -> server.set(fault, present));
        }
    }

    void toTheRest() {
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
            case 7 -> outage("Git is down", down -> world.forge.down = down);
            case 8 -> outage("the disk is full", full -> data.full = full);
            case 9 -> intrude();
            default ->
                outage(
                        "the API is down",
                        down -> world.kubernetes.clusters().forEach(cluster -> cluster.setOutage(down)));
        }
    }

    /** Files a certificate request with a worker's credentials, for more than that worker may have. */
    private void intrude() {
        SimulatedCluster cluster = world.clusterOracle.given();
        Server thief = world.servers.get(worker);
        Server victim = dice.pick(world.servers);
        if (cluster == null || thief.node == null || victim.node == null || thief == victim) return;
        String token = thief.member == null || thief.member.run() == null
                ? "abcdef"
                : thief.member.run().token().split("\\.", 2)[0];
        // A thief who has the shared credentials can pose as a host that is joining, as the manual says.
        boolean shared = token.equals(KubeadmProgram.BY_ITSELF) && world.clusterOracle.hasJoined(victim);
        String name = "intruder-" + world.clock.millis();
        boolean serving = dice.chance(0.5);
        String subject = serving && dice.chance(0.5) ? thief.node : victim.node;
        world.stirred("an intruder files " + name);
        cluster.file(new ClusterView.Csr(
                name,
                name,
                serving,
                serving ? "system:node:" + thief.node : shared ? token : "system:bootstrap:" + token,
                serving ? List.of("system:nodes") : List.of("system:bootstrappers", "system:bootstrappers:ingot"),
                List.of("system:node:" + subject),
                List.of("system:nodes"),
                serving ? List.of(subject) : List.of(),
                serving ? List.of(victim.address) : List.of(),
                false,
                Set.of("digital signature", serving ? "server auth" : "client auth"),
                null,
                false,
                world.clock.now()));
    }

    private void outage(String what, Consumer<Boolean> state) {
        world.stirred(what);
        state.accept(true);
        // A few outages outlast every deadline and back-off.
        long duration = dice.chance(0.05) ? dice.between(15, 40) * World.MINUTE : dice.between(5_000, 330_000);
        lastEndsAt = Math.max(lastEndsAt, world.clock.millis() + duration + 1);
        world.clock.after(duration, () -> {
            world.stirred("no longer: " + what);
            state.accept(false);
        });
    }
}
