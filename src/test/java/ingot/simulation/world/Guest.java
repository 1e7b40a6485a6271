package ingot.simulation.world;

import ingot.boot.Order;
import ingot.fleet.Member;
import ingot.simulation.oracle.Breach;
import ingot.simulator.Fault;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.NodeAgent;
import ingot.status.host.DiskMark;
import ingot.status.host.Erasure;
import ingot.status.report.Call;
import ingot.status.report.Disk;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The software that runs on a server during one boot: the installer, or the system that an installer wrote. Both repeat
 * their calls until a daemon answers.
 */
final class Guest {
    /** An order, with the key and the latest fetches that the daemon had when it gave the order. */
    record Answered(Order order, List<DaemonProcess.Fetch> fetches, String key) {}

    private final World world;
    private final Server server;
    private final String attempt;
    private final String token;
    private final String address;
    private final String boot;
    private final long startedAt;
    private final int life;
    private int unanswered;
    private long pause = 2_000;

    Guest(World world, Server server, String attempt, String token, String address) {
        this.world = world;
        this.server = server;
        this.attempt = attempt;
        this.token = token;
        this.address = address;
        this.boot = Long.toHexString(world.faults.random.nextLong());
        this.life = server.life();
        this.startedAt = world.clock.millis();
    }

    void callHome(Call.Mirror array) {
        pause = 10_000;
        repeat(new Call.Booted(array), answered -> {
            if (server.agent() != null && answered.order() instanceof Order.Done) report(server.agent());
        });
    }

    private void report(NodeAgent agent) {
        agent.report(world.clock.now()).thenAccept(report -> {
            if (server.life() != life) return;
            send(new Call.Node(report), answered -> {
                Order order = answered == null ? new Order.Wait() : answered.order();
                if (order instanceof Order.Done || order instanceof Order.Unknown) return;
                obey(agent, order);
                server.later(4_000, () -> report(agent));
            });
        });
    }

    private void obey(NodeAgent agent, Order order) {
        if (order instanceof Order.Probe probe) {
            agent.probe(probe.endpoint());
        } else if (order instanceof Order.Join given) {
            var run = new KubeadmProgram.Run(
                    given.run(),
                    given.node(),
                    given.host().address(),
                    given.host().member().controlPlane(),
                    given.endpoint(),
                    given.token(),
                    given.authorities(),
                    "",
                    agent.version(),
                    server::has);
            if (!agent.begin(run)) return;
            server.node = run.node();
            server.address = run.address();
            world.stirred("server " + server.number + " runs kubeadm " + (run.token() == null ? "init" : "join"));
            world.clusterOracle.began(server, run);
        } else if (order instanceof Order.Reset reset) {
            if (!agent.reset(reset.run())) return;
            world.stirred("server " + server.number + " runs kubeadm reset");
            world.clusterOracle.resetting(server, agent.run());
        } else {
            world.clock.check(order instanceof Order.Wait, () -> "the system on " + server + " is told " + order);
        }
    }

    void install() {
        world.stirred("server " + server.number + " runs the installer");
        world.oracle.installerStarted(server);
        awaitOrder();
    }

    private void awaitOrder() {
        repeat(server.report(boot), answered -> {
            if (answered.order() instanceof Order.Write write) write(write, answered);
            else if (answered.order() instanceof Order.Wipe wipe) erase(wipe, answered);
            else if (answered.order() instanceof Order.BurnIn test) burnIn(test);
            else if (answered.order() instanceof Order.Rescue) rescue(answered);
            else leave(answered);
        });
    }

    private boolean downloadFails() {
        if (!world.faults.chance(world.faults.downloadError)) return false;
        repeat(new Call.Failed(boot, Call.Cause.DOWNLOAD, "the connection was reset", false), this::leave);
        return true;
    }

    private void burnIn(Order.BurnIn order) {
        if (downloadFails()) return;
        world.stirred("server " + server.number + " burns in");
        world.burnInOracle.beginning(server);
        server.burning = true;
        keepBurning(world.clock.millis(), order.duration().toMillis(), server.badMemory);
    }

    private void keepBurning(long began, long duration, boolean faulty) {
        int percent = (int) Math.min(100, (world.clock.millis() - began) * 100 / duration);
        boolean found = faulty && percent > 30;
        if (found || percent == 100) server.burning = false;
        if (percent == 100 && !found) world.burnInOracle.passed(server);
        var call = found
                ? new Call.Burning(boot, 100, List.of("The memory gave a wrong result."))
                : new Call.Burning(boot, percent, List.of());
        send(call, answered -> {
            Order order = answered == null ? new Order.Wait() : answered.order();
            if (order instanceof Order.Done) {
                server.burning = false;
                awaitOrder();
            } else if (order instanceof Order.Reboot || order instanceof Order.PowerOff) leave(answered);
            else server.later(server.burning ? 15_000 : 2_000, () -> keepBurning(began, duration, faulty));
        });
    }

    private void rescue(Answered answered) {
        if (downloadFails()) return;
        world.restartOracle.rescuing(server, answered.fetches());
        server.later(5_000, () -> {
            world.stirred("server " + server.number + " runs the rescue system");
            server.runRescueSystem();
            keepRescuing();
        });
    }

    /** Whoever works in the rescue system has its token, and now and then tries what else that opens. */
    private void keepRescuing() {
        if (world.faults.chance(0.1))
            send(
                    server.report(boot),
                    answered -> world.clock.check(
                            Breach.WRITE_UNASKED,
                            answered == null
                                    || !(answered.order() instanceof Order.Write
                                            || answered.order() instanceof Order.Wipe),
                            () -> "the token of the rescue system on " + server + " opens a write"));
        send(
                new Call.Rescuing(boot, "SHA256:" + boot),
                answered -> server.later(answered == null ? 5_000 : 30_000, this::keepRescuing));
    }

    void inspect() {
        world.stirred("server " + server.number + " is inspected");
        server.inspections++;
        repeat(server.report(boot), answered -> {
            world.discoveryOracle.ordered(server, answered.order());
            leave(answered);
        });
    }

    private void write(Order.Write order, Answered answered) {
        if (downloadFails()) return;
        world.burnInOracle.writing(server, order);
        List<Integer> roots = Bays.roots(order);
        world.oracle.disks.writing(server, order, fetchesSinceStart(answered));
        world.clock.check(
                !world.oldInstaller || (order.disable().isEmpty() && order.mirror() == null),
                () -> "the old installer on " + server + " is told to write a second disk");
        world.clock.check(
                order.secrets()
                        .byTag()
                        .keySet()
                        .equals(order.host().templateValues().secrets()),
                () -> server + " is given other secrets than its template names");
        var origin = new Server.Origin(
                order.stamp().host(),
                Wish.hints(order.host().rootDisk()),
                order.host().address(),
                answered.key());
        roots.forEach(disk -> begin(disk, origin, order.mark()));
        server.later(server.slowWrite ? 2 * World.MINUTE : world.faults.between(10_000, 60_000), () -> {
            server.writing = false;
            if (world.faults.chance(world.faults.writeError) || server.has(Fault.WRITE_ERROR)) {
                repeat(new Call.Failed(boot, Call.Cause.WRITE, "an I/O error", true), this::leave);
                return;
            }
            String signature = order.mirror() == null ? "ext4" : Server.RAID_MEMBER;
            var install = new Server.Content(
                    Server.Kind.INSTALL, order.stamp(), order.firstBootToken(), origin, null, signature);
            roots.forEach(disk -> server.disks[disk] = install);
            server.bootsFrom = roots.get(0);
            List<String> bootable = new ArrayList<>();
            for (Disk old : order.disable()) {
                if (Objects.equals(server.bays.readOnly, Bays.numberOf(old))) {
                    bootable.add(old.name());
                    continue;
                }
                var was = new Server.Origin(origin.host(), "", origin.address(), origin.key());
                server.disks[Bays.numberOf(old)] =
                        new Server.Content(Server.Kind.DISABLED, null, null, was, order.mark(), null);
            }
            world.oracle.written(server, install);
            server.installs++;
            server.image = world.person.image(order.stamp().image());
            Member member = order.host().member();
            server.member = member == null
                    ? null
                    : new NodeAgent(world.kubernetes, server.image.kubeadmFor(member.version()), server::has);
            server.ownJoin = member == null || !member.joinsByItself()
                    ? null
                    : new KubeadmProgram.Run(
                            order.stamp().attempt(),
                            order.host().name(),
                            order.host().address(),
                            false,
                            ClusterWish.ENDPOINT,
                            KubeadmProgram.BY_ITSELF,
                            Map.of(),
                            "",
                            server.member.version(),
                            server::has);
            world.rollOracle.written(
                    server, order.stamp(), member, order.profile().sshKeys().size());
            world.stirred("written: " + server);
            repeat(new Call.Written(boot, bootable), this::leave);
        });
    }

    private void erase(Order.Wipe order, Answered answered) {
        world.oracle.disks.erasing(server, order, fetchesSinceStart(answered));
        var origin = new Server.Origin(order.mark().host(), "", address, answered.key());
        order.disks().forEach(disk -> begin(Bays.numberOf(disk), origin, order.mark()));
        server.later(world.faults.between(5_000, 30_000), () -> {
            server.writing = false;
            order.disks().forEach(disk -> server.disks[Bays.numberOf(disk)] = Server.Content.BLANK);
            world.oracle.erased(origin.host(), server);
            server.erasures++;
            world.stirred("erased: " + server);
            repeat(
                    new Call.Erased(
                            boot,
                            order.disks().stream()
                                    .map(disk -> new Erasure(disk.name(), disk.serial(), "zeros", null))
                                    .toList()),
                    this::leave);
        });
    }

    /**
     * Returns the fetches that the daemon made since the installer started. Only desired state from those fetches can
     * allow a write.
     */
    private List<DaemonProcess.Fetch> fetchesSinceStart(Answered answered) {
        return answered.fetches().stream()
                .filter(fetch -> fetch.at() >= startedAt)
                .toList();
    }

    private void begin(int disk, Server.Origin origin, DiskMark mark) {
        world.workloadOracle.wiping(server);
        server.writing = true;
        server.disks[disk] =
                new Server.Content(Server.Kind.PARTIAL, null, null, origin, world.oldInstaller ? null : mark, null);
        world.stirred("server " + server.number + " begins to write disk " + disk);
        send(new Call.Working(boot), answered -> {});
    }

    private void leave(Answered answered) {
        world.clock.check(
                !(answered.order() instanceof Order.Write || answered.order() instanceof Order.Wipe),
                () -> "a second order in one boot of " + server);
        if (answered.order() instanceof Order.PowerOff) server.powerOff();
        else server.reboot();
    }

    private void repeat(Call call, Consumer<Answered> then) {
        send(call, answered -> {
            if (answered != null && !(answered.order() instanceof Order.Wait)) then.accept(answered);
            else server.later(pause, () -> repeat(call, then));
        });
    }

    /** Sends the call once. The consumer gets the answer, or null if the call times out. */
    private void send(Call call, Consumer<Answered> then) {
        boolean[] over = {false};
        Consumer<Answered> once = answered -> {
            if (!over[0]) {
                over[0] = true;
                then.accept(answered);
            }
        };
        server.later(15_000, () -> {
            if (!over[0]) unanswered++;
            once.accept(null);
        });
        // After eight unanswered calls no more are lost. A longer silence would be an outage, during which a deadline
        // may rightly pass.
        double loss = unanswered < 8 ? world.faults.loss : 0;
        boolean cutOff = server.agent() != null && (server.mute || server.has(Fault.NO_LINK));
        if (world.faults.chance(loss) || cutOff) return;
        world.clock.after(world.faults.latency(), () -> {
            DaemonProcess daemon = world.bootServer();
            if (daemon == null) return;
            if (call instanceof Call.Node node && !daemon.paused())
                world.clusterOracle.reported(node.report(), daemon.data);
            daemon.engine
                    .bootHosts()
                    .call(attempt, token, address, call)
                    .thenAccept(order -> daemon.sideEffect(() -> {
                        if (order instanceof Order.Join run) world.clusterOracle.ordering(server, run);
                        Answered answered = new Answered(order, daemon.fetches(), daemon.key);
                        if (!world.faults.chance(loss))
                            world.clock.after(world.faults.latency(), () -> deliver(once, answered));
                    }));
        });
    }

    private void deliver(Consumer<Answered> to, Answered answered) {
        if (server.life() == life) to.accept(answered);
    }
}
