package ingot.simulation.oracle;

import ingot.fleet.Member;
import ingot.simulation.world.Image;
import ingot.simulation.world.Server;
import ingot.simulation.world.Terms;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.EtcdMember;
import ingot.status.cluster.ClusterView.Node;
import ingot.status.cluster.NodeContents;
import ingot.status.file.DecisionFiles;
import ingot.status.host.Stamp;
import ingot.status.report.NodeReport.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Judges how hosts are taken out of service, by what runs on the servers and what is in the cluster. This oracle reads
 * none of the daemon's records.
 */
public final class RollOracle {
    /**
     * For this many milliseconds a daemon can't know that a host has died. A Node turns NotReady 50 s after its host
     * has died, and the daemon's view of etcd is as old.
     */
    private static final long UNNOTICED = 65_000;

    /** Within this many milliseconds, a change to the cluster and a push may cross on their way. */
    private static final long IN_FLIGHT = 30_000;

    /** This oracle looks at the Nodes every two seconds, and the daemon's watch lags a little behind the cluster. */
    private static final long BLUR = 2_500;

    /** What an install was made from. {@code role} and {@code version} are null for a host outside the cluster. */
    private record InstallInputs(Image image, int sshKeys, String role, String version) {}

    private static final class Service {
        final List<InstallInputs> installs = new ArrayList<>();
        Stamp stamp;
        /** Whether a status has called the present install Ready. */
        boolean wasReady;
        /** Whether the host had joined its cluster when it was called Ready. */
        boolean joined;
        /** Whether the host counts towards a budget: it has been called Ready, and no person has given it up since. */
        boolean counts;
        /** Whether some revision has asked to take the present install out of service. */
        boolean asked;
        /** When the documents last asked for a reboot or for new firmware. */
        long restartAskedAt = -IN_FLIGHT;
        /** Whether some revision has asked for a reboot, a rescue or new firmware. */
        boolean askedToRestart;
        /** Whether the cluster has dropped the present install because of that request. */
        boolean dropped;
        /** Whether the host was in service when ingot disturbed it, and is not back yet. */
        boolean taken;
        /** The {@link Server#life} in which the host was told to stop. */
        int stoppedIn = -1;

        /** The UIDs of the pods that were on the host's Node when the Node was cordoned. */
        List<String> atCordon = List.of();

        /**
         * When the documents last asked to revert this host's install while that install was the fleet's latest change.
         */
        long revertedAt = -IN_FLIGHT;

        /** When the documents last declared the host off. */
        long declaredOffAt = -IN_FLIGHT;

        /** When the documents last asked for a stop that is no roll. */
        long stopAskedAt = -IN_FLIGHT;
        /** When the host was last declared in any other state than retired. */
        long inUseAt;
        /** When the host's Node was last seen not Ready. */
        long notReadyAt = -IN_FLIGHT;
        /** The images that any server had been given before this install. */
        Set<Image> imagesBefore = Set.of();
        /** When a daemon last sent a request to stop the machine or to delete its Node. */
        long requestedAt;

        long servedAt;
        long ranAt;

        InstallInputs inputs() {
            return installs.get(installs.size() - 1);
        }
    }

    private final World world;
    private final Map<Server, Service> services = new HashMap<>();
    private final Set<Image> imagesWritten = new HashSet<>();
    private boolean watching;
    /** Of two members that are changed side by side, either may count as changed last. */
    private Server writtenLast;

    private Server joinedLast;
    /** The hosts that ingot disturbed while they were in service, in the order in which it disturbed them. */
    public final List<Server> taken = new ArrayList<>();

    public int mostAtOnce;

    public RollOracle(World world) {
        this.world = world;
    }

    /** Starts judging disruption budgets, and looks at the hosts every two seconds from now on. */
    public void watch() {
        watchChanges();
        world.clock.after(2_000, this::watch);
    }

    /**
     * Starts judging disruption budgets, but looks at the hosts only when something is changed, which is all that a
     * long story can afford.
     */
    public void watchChanges() {
        watching = true;
        look();
    }

    private Service of(Server server) {
        return services.computeIfAbsent(server, key -> new Service());
    }

    public void written(Server server, Stamp stamp, Member member, int sshKeys) {
        Service service = of(server);
        String role = member == null ? null : member.controlPlane() ? "control-plane" : "worker";
        service.installs.add(new InstallInputs(server.image, sshKeys, role, member == null ? null : member.version()));
        service.stamp = stamp;
        if (member != null) writtenLast = joinedLast = server;
        service.imagesBefore = Set.copyOf(imagesWritten);
        imagesWritten.add(server.image);
        service.wasReady = service.joined = service.asked = service.dropped = false;
    }

    void calledReady(Server server) {
        Service service = of(server);
        if (member(server) && !service.wasReady && server.running.stamp().equals(service.stamp)) joinedLast = server;
        service.wasReady |= server.running.stamp().equals(service.stamp);
        service.counts = true;
        service.joined |= world.clusterOracle.hasJoined(server)
                || (server.member != null && server.member.outcome() == Outcome.SUCCEEDED);
        // A host that leaves before it has joined has no Node to lose. Its system takes no more orders all the same.
        service.dropped |= service.asked && member(server) && !service.joined && world.wishFor(server).role == null;
    }

    /** Returns whether these documents ask for a roll to reinstall the server. */
    boolean rolls(Server server, Wish wish, Terms terms) {
        Service service = of(server);
        if (!terms.rolling || service.stamp == null || !wish.is("active") || wish.power.equals("off")) return false;
        InstallInputs inputs = service.inputs();
        if (!inputs.image.equals(terms.image)
                || inputs.sshKeys != terms.sshKeys
                || !Objects.equals(inputs.role, wish.role)) return true;
        // An external cluster declares no version.
        if (inputs.version == null || inputs.version.equals(terms.version)) return false;
        Node node = nodes().get(server.node);
        return !service.wasReady || node == null || !node.version().equals(terms.version);
    }

    boolean goesBack(Server server, Wish wish, Terms terms) {
        Service service = of(server);
        InstallInputs inputs = service.inputs();
        if (!service.wasReady) return false;
        // An install that was made for a cluster and never joined it has no place in the cluster to lose.
        if (inputs.role != null && !inputs.role.equals(wish.role) && service.joined) return true;
        return returnsToAnEarlierImage(service, wish, terms);
    }

    private static boolean returnsToAnEarlierImage(Service service, Wish wish, Terms terms) {
        return !service.inputs().image.equals(terms.image)
                && service.installs.stream()
                        .anyMatch(earlier ->
                                earlier.image.equals(terms.image) && Objects.equals(earlier.role, wish.role));
    }

    /**
     * Returns whether the cluster has dropped the server. If the change is reverted after that point, ingot undoes it
     * with a reboot.
     */
    boolean mustJoinAgain(Server server) {
        return of(server).dropped;
    }

    /**
     * Returns whether a member is out of service, because it has left etcd or lost its Node, or its Node is not Ready.
     */
    boolean isOutOfItsCluster(Server server) {
        Node node = member(server) ? nodes().get(server.node) : null;
        return member(server) && (of(server).dropped || node == null || !node.ready());
    }

    /**
     * Returns whether the daemon is excused, because another etcd member died too recently for that to show while this
     * server was being taken out.
     */
    boolean couldNotKnow(Server server) {
        return (of(server).asked || of(server).askedToRestart)
                && world.servers.stream()
                        .anyMatch(other -> other != server
                                && controlPlane(other)
                                && !of(other).taken
                                && of(other).stoppedIn != other.life() - 1
                                && !runs(other)
                                && world.clock.millis() - of(other).ranAt < UNNOTICED);
    }

    public void look() {
        if (!watching || world.forge.main() == null) return;
        Map<String, Node> nodes = nodes();
        Terms terms = world.forge.main().intent.terms();
        for (Wish wish : world.person.wishes().values()) {
            Server server = world.serverOf(wish);
            Service service = of(server);
            if (service.stamp == null) continue;
            boolean leaves = service.inputs().role != null && wish.role == null;
            boolean stays = !wish.power.equals("off") && !wish.is("retired");
            service.asked |=
                    leaves || !stays || wish.reinstall > service.stamp.reinstall() || rolls(server, wish, terms);
            if (world.restartOracle.asksForReboot(server, wish, terms)
                    || world.restartOracle.asksForFlash(server, wish, terms))
                service.restartAskedAt = world.clock.millis();
            service.askedToRestart |= service.restartAskedAt == world.clock.millis() || wish.is("rescue");
            boolean revertsTheImage =
                    !service.inputs().image.equals(terms.image) && service.imagesBefore.contains(terms.image);
            if ((server == writtenLast || server == joinedLast) && (goesBack(server, wish, terms) || revertsTheImage))
                service.revertedAt = world.clock.millis();
            if (wish.power.equals("off")) service.declaredOffAt = world.clock.millis();
            if (!stays || wish.is("rescue") || wish.reinstall > service.stamp.reinstall())
                service.stopAskedAt = world.clock.millis();
            if (!wish.is("retired")) service.inUseAt = world.clock.millis();
            if (nodes.containsKey(server.node) && !nodes.get(server.node).ready())
                service.notReadyAt = world.clock.millis();
            if (runs(server)) service.ranAt = world.clock.millis();
            if (serves(server, nodes)) {
                service.servedAt = world.clock.millis();
                if (service.stoppedIn != server.life() && server.up) service.taken = false;
            }
            // Nobody counts on a host that is declared off, retired or out of the cluster, once that host is down.
            // An install that has never joined is down whether or not ingot took out the one before it.
            boolean brokenByItself = (!service.taken || (member(server) && !service.joined)) && !serves(server, nodes);
            boolean gone = (!stays
                            && (!server.on
                                    || brokenByItself
                                    || (member(server) ? !nodes.containsKey(server.node) : !server.up)))
                    || (leaves && (!nodes.containsKey(server.node) || brokenByItself));
            if (gone || excluded(wish)) service.counts = service.taken = false;
        }
        for (Server server : world.servers) {
            Service service = of(server);
            if (service.stamp == null || world.person.wishes().values().stream().anyMatch(wish -> wish.names(server)))
                continue;
            // The server's Host was removed, or has moved to another machine.
            service.counts = service.taken = false;
            service.asked |= world.person.wishes().values().stream()
                    .anyMatch(wish ->
                            wish.name.equals(service.stamp.host()) && wish.reinstall > service.stamp.reinstall());
        }
    }

    private boolean excluded(Wish wish) {
        String path = DecisionFiles.exclusionPath(wish.name);
        return world.forge.branches.values().stream().anyMatch(tip -> tip.files.containsKey(path));
    }

    private Map<String, Node> nodes() {
        SimulatedCluster cluster = world.clusterOracle.given();
        return cluster == null ? new HashMap<>() : new HashMap<>(cluster.nodes());
    }

    private boolean member(Server server) {
        return of(server).stamp != null && of(server).inputs().role != null;
    }

    private boolean controlPlane(Server server) {
        return member(server) && of(server).inputs().role.equals("control-plane");
    }

    private boolean runs(Server server) {
        SimulatedCluster cluster = world.clusterOracle.given();
        return cluster != null && server.address != null && cluster.memberRuns(server.address);
    }

    /**
     * Returns whether the server is in service. A cluster member is in service for as long as the scheduler would give
     * it pods.
     */
    private boolean serves(Server server, Map<String, Node> nodes) {
        if (!member(server)) return server.up;
        Node node = nodes.get(server.node);
        return node != null && node.ready() && node.schedulable();
    }

    /** Notes that a request to stop the server, or to delete its Node, leaves a daemon. */
    void requesting(Server server) {
        of(server).requestedAt = world.clock.millis();
    }

    /** Judges a command to stop the server, when the command reaches the BMC. */
    public void stopping(Server server) {
        Service service = of(server);
        // A system that is not up, or has never been Ready, adds no capacity, and only a stop can repair it.
        if (!watching || !server.up || !service.wasReady || service.stoppedIn == server.life()) return;
        look();
        Wish wish = world.wishFor(server);
        if (!member(server)) {
            // The profile's maxUnavailable limits rolls, reboots and firmware, and no other stops.
            // Such a stop may cross the push that takes it back.
            boolean rolled = world.clock.millis() - service.stopAskedAt >= IN_FLIGHT
                    && (rolls(server, wish, world.forge.main().intent.terms())
                            || service.restartAskedAt == world.clock.millis());
            if (rolled) taking(server);
        } else if (wish.drain && !service.dropped && world.clusterOracle.hasJoined(server)) {
            checkDrained(server, "is stopped");
            checkBudgetAtStop(server);
        }
        service.stoppedIn = server.life();
    }

    /** Judges the upload of firmware to the BMC of a system that runs. */
    void flashing(Server server) {
        if (!watching || !member(server) || !world.wishFor(server).drain || !world.clusterOracle.hasJoined(server))
            return;
        requesting(server);
        checkDrained(server, "is flashed");
    }

    /**
     * Checks the budget again at the stop, because a drain may take long and other hosts may fail meanwhile. Only a
     * failure that has lasted long enough to show counts.
     */
    private void checkBudgetAtStop(Server server) {
        Map<String, Node> nodes = nodes();
        // Stopping a host that is already out of service takes nothing more from the cluster.
        if (!nodes.containsKey(server.node) || wasDown(server)) return;
        List<Server> out = world.servers.stream()
                .filter(other -> other != server && member(other) && of(other).counts)
                .filter(other -> !serves(other, nodes) && world.clock.millis() - of(other).servedAt > UNNOTICED)
                .toList();
        int most = world.forge.main().intent.terms().maxUnavailable;
        world.clock.check(
                out.size() < most, () -> "%s is stopped over a budget of %d, beside %s".formatted(server, most, out));
    }

    /** Whether the server's Node is not Ready, or recovered while the daemon's request was on its way. */
    private boolean wasDown(Server server) {
        return !nodes().get(server.node).ready() || of(server).notReadyAt >= of(server).requestedAt - BLUR;
    }

    private void checkDrained(Server server, String what) {
        Node node = nodes().get(server.node);
        // No eviction finishes without a kubelet, so a controller that waited for the drain would never repair the
        // host.
        if (node == null || wasDown(server) || !server.up) return;
        // A pod that came to the Node after the cordon tolerates the cordon, and so would each of its replacements.
        // Such pods do not count.
        List<String> pods = world.clusterOracle.given().contents(server.node, false).pods().stream()
                .map(NodeContents.Pod::uid)
                .filter(pod -> !node.cordoned() || of(server).atCordon.contains(pod))
                .toList();
        world.clock.check(
                node.cordoned() && pods.isEmpty(),
                () -> "%s %s, and is not drained: %s with %s".formatted(server, what, node, pods));
    }

    /** Judges a change when it reaches the cluster. */
    void changing(SimulatedCluster cluster, ClusterChange change) {
        if (!watching) return;
        look();
        Map<String, Node> nodes = nodes();
        for (Server server : world.servers) {
            Service service = of(server);
            Node node = nodes.get(server.node);
            if (change instanceof ClusterChange.Drain drain
                    && node != null
                    && node.uid().equals(drain.uid())) {
                world.clock.check(
                        service.asked || service.askedToRestart,
                        () -> server + " is drained, though nobody asked for that");
                if (!node.cordoned())
                    service.atCordon = cluster.contents(server.node, false).pods().stream()
                            .map(NodeContents.Pod::uid)
                            .toList();
                // Budgets and gates protect hosts that are in service. Making a broken host wait for them would keep it
                // broken.
                if (!serves(server, nodes) || !server.up || !service.counts) continue;
                // No budget applies to a control-plane host that etcd has lost, because etcd can spare no other until
                // it is back.
                if (!controlPlane(server)
                        || cluster.etcdMembers().stream()
                                .anyMatch(member -> member.address().equals(server.address))) taking(server);
                for (Wish wish : world.person.wishes().values()) {
                    // A gate protects data, and a host that is only switched off keeps its disk. The cordon for that
                    // may cross the push that declares it on again.
                    if (wish.names(server)
                            && (world.clock.millis() - service.declaredOffAt >= IN_FLIGHT
                                    || world.clock.millis() - service.inUseAt >= IN_FLIGHT))
                        world.workloadOracle.takingOut(server, world.clock.millis() - service.revertedAt < IN_FLIGHT);
                }
            } else if (change instanceof ClusterChange.DeleteNode delete
                    && node != null
                    && node.uid().equals(delete.uid())) {
                if (world.clusterOracle.hasJoined(server)
                        && world.person.wishes().values().stream().noneMatch(wish -> wish.names(server) && !wish.drain))
                    checkDrained(server, "loses its Node");
                dropping(server);
            } else if (change instanceof ClusterChange.RemoveEtcdMember remove) {
                for (EtcdMember member : cluster.etcdMembers()) {
                    if (!member.id().equals(remove.id()) || !member.address().equals(server.address)) continue;
                    dropping(server);
                }
            }
        }
    }

    private void dropping(Server server) {
        if (!of(server).asked || server.member == null) return;
        of(server).dropped = true;
        world.clusterOracle.released(server);
    }

    private void taking(Server server) {
        Map<String, Node> nodes = nodes();
        Set<Integer> out = new HashSet<>();
        for (Server other : world.servers) {
            Service service = of(other);
            if (other == server || !service.counts || member(other) != member(server)) continue;
            // Outside a cluster, ingot hears nothing from a running system, so only members can count as down. Inside a
            // cluster, news of a failure and a change can cross on their way, so a failure counts only after ten
            // seconds.
            boolean down = member(other) && !serves(other, nodes) && world.clock.millis() - service.servedAt > 10_000;
            if (service.taken || down) out.add(other.number);
            world.clock.check(
                    !(service.taken && controlPlane(server) && controlPlane(other)),
                    () -> "two control-plane hosts are taken out: " + server + " and " + other);
        }
        int most = world.forge.main().intent.terms().maxUnavailable;
        world.clock.check(
                out.size() < most,
                () -> "%s is taken out over a budget of %d, beside the servers %s".formatted(server, most, out));
        mostAtOnce = Math.max(mostAtOnce, out.size() + 1);
        of(server).taken = true;
        taken.add(server);
    }
}
