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

/** Judges how hosts are taken out of service, by what runs on the servers and what the cluster holds. It reads no record for that. */
public final class RollOracle {
    /** A Node turns NotReady 50 s after its host has died, and news of etcd is as old. */
    private static final long UNNOTICED = 65_000;

    /** A change to the cluster and a push may cross within this time. */
    private static final long ON_ITS_WAY = 30_000;

    /** What an install was made from. The last two are absent outside the cluster. */
    private record Made(Image image, int sshKeys, String role, String version) {}

    private static final class Service {
        final List<Made> installs = new ArrayList<>();
        Stamp stamp;
        /** Its present install has been called Ready. */
        boolean proved;
        /** It had joined its cluster by then. */
        boolean joined;
        /** It has been called Ready, and has not since been given up by a person. */
        boolean counts;
        /** Some revision has asked for the end of its present install's service. */
        boolean asked;
        /** The cluster has dropped its present install, because of that. */
        boolean dropped;
        /** It was serving when ingot disturbed it, and is not back. */
        boolean taken;
        /** The life in which it was told to stop. */
        int stoppedIn = -1;

        /** The UIDs of the pods that were on its Node when that was cordoned. */
        List<String> atCordon = List.of();

        /** When the documents last asked to take back its install, which was the last change. */
        long revertedAt = -ON_ITS_WAY;

        long servedAt;
        long ranAt;

        Made made() {
            return installs.get(installs.size() - 1);
        }
    }

    private final World world;
    private final Map<Server, Service> services = new HashMap<>();
    private boolean watching;
    private Server writtenLast;
    /** The hosts that were disturbed while they served, in that order. */
    public final List<Server> taken = new ArrayList<>();

    public int mostAtOnce;

    public RollOracle(World world) {
        this.world = world;
    }

    /** From here on budgets are judged. */
    public void watch() {
        watchChanges();
        world.clock.after(2_000, this::watch);
    }

    /** The same, with a look only when something is changed, which is all that a long story can afford. */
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
        service.installs.add(new Made(server.image, sshKeys, role, member == null ? null : member.version()));
        service.stamp = stamp;
        writtenLast = server;
        service.proved = service.joined = service.asked = service.dropped = false;
    }

    void calledReady(Server server) {
        Service service = of(server);
        service.proved |= server.running.stamp().equals(service.stamp);
        service.counts = true;
        service.joined |= world.clusterOracle.hasJoined(server)
                || (server.member != null && server.member.outcome() == Outcome.SUCCEEDED);
    }

    /** Whether those documents say to install it anew. */
    boolean rolls(Server server, Wish wish, Terms terms) {
        Service service = of(server);
        if (!terms.rolling || service.stamp == null || !wish.is("active") || wish.power.equals("off")) return false;
        Made made = service.made();
        if (!made.image.equals(terms.image) || made.sshKeys != terms.sshKeys || !Objects.equals(made.role, wish.role))
            return true;
        if (made.role == null || made.version.equals(terms.version)) return false;
        Node node = nodes().get(server.node);
        return !service.proved || node == null || !node.version().equals(terms.version);
    }

    boolean goesBack(Server server, Wish wish, Terms terms) {
        Service service = of(server);
        Made made = service.made();
        if (!service.proved) return false;
        // An install that was made for a cluster and never joined it has no place to lose.
        if (made.role != null && !made.role.equals(wish.role) && service.joined) return true;
        return !made.image.equals(terms.image)
                && service.installs.stream()
                        .anyMatch(earlier ->
                                earlier.image.equals(terms.image) && Objects.equals(earlier.role, wish.role));
    }

    /** A change that is taken back after that point is undone by a reboot. */
    boolean mustJoinAgain(Server server) {
        return of(server).dropped;
    }

    /** A member that has left etcd or lost its Node, or whose Node is not Ready, no longer serves. */
    boolean isOutOfItsCluster(Server server) {
        Node node = member(server) ? nodes().get(server.node) : null;
        return member(server) && (of(server).dropped || node == null || !node.ready());
    }

    /** Whether another member of etcd has died too lately for that to show, while this one had its turn. */
    boolean couldNotKnow(Server server) {
        return of(server).asked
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
            boolean leaves = service.made().role != null && wish.role == null;
            boolean stays = !wish.power.equals("off") && !wish.is("retired");
            service.asked |=
                    leaves || !stays || wish.reinstall > service.stamp.reinstall() || rolls(server, wish, terms);
            if (server == writtenLast && goesBack(server, wish, terms)) service.revertedAt = world.clock.millis();
            if (runs(server)) service.ranAt = world.clock.millis();
            if (serves(server, nodes)) {
                service.servedAt = world.clock.millis();
                if (service.stoppedIn != server.life() && server.up) service.taken = false;
            }
            // Nobody counts on a host that is declared off, retired or out of the cluster, once it is down.
            boolean brokenByItself = !service.taken && !serves(server, nodes);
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
            // Its Host was removed, or has moved to another machine.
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
        return of(server).stamp != null && of(server).made().role != null;
    }

    private boolean controlPlane(Server server) {
        return member(server) && of(server).made().role.equals("control-plane");
    }

    private boolean runs(Server server) {
        SimulatedCluster cluster = world.clusterOracle.given();
        return cluster != null && server.address != null && cluster.memberRuns(server.address);
    }

    /** A member does for as long as the scheduler would give it pods. */
    private boolean serves(Server server, Map<String, Node> nodes) {
        if (!member(server)) return server.up;
        Node node = nodes.get(server.node);
        return node != null && node.ready() && node.schedulable();
    }

    /** As a command to stop reaches its BMC. */
    public void stopping(Server server) {
        Service service = of(server);
        // A system that is not up, or has never been Ready, is no capacity, and only a stop can mend it.
        if (!watching || !server.up || !service.proved || service.stoppedIn == server.life()) return;
        look();
        Wish wish = world.wishFor(server);
        if (!member(server)) {
            // The profile's limit is one on rolls alone.
            boolean rolled = wish.reinstall <= service.stamp.reinstall()
                    && rolls(server, wish, world.forge.main().intent.terms());
            if (rolled) taking(server);
        } else if (wish.drain && !service.dropped && world.clusterOracle.hasJoined(server)) {
            drained(server, "is stopped");
            stillWithinBudget(server);
        }
        service.stoppedIn = server.life();
    }

    /** A drain may take long, and others may fail meanwhile. Only a failure that has lasted long enough to show counts. */
    private void stillWithinBudget(Server server) {
        Map<String, Node> nodes = nodes();
        // Stopping a host that is out of service already takes nothing more from the cluster.
        if (!nodes.containsKey(server.node) || !nodes.get(server.node).ready()) return;
        List<Server> out = world.servers.stream()
                .filter(other -> other != server && member(other) && of(other).counts)
                .filter(other -> !serves(other, nodes) && world.clock.millis() - of(other).servedAt > UNNOTICED)
                .toList();
        int most = world.forge.main().intent.terms().maxUnavailable;
        world.clock.check(
                out.size() < most, () -> "%s is stopped over a budget of %d, beside %s".formatted(server, most, out));
    }

    private void drained(Server server, String what) {
        Node node = nodes().get(server.node);
        // No eviction ends without a kubelet, so a controller that waited for one would never mend the host.
        if (node == null || !node.ready() || !server.up) return;
        // A pod that came to the Node after its cordon tolerates that, and so would each of its replacements.
        List<String> pods = world.clusterOracle.given().contents(server.node, false).pods().stream()
                .map(NodeContents.Pod::uid)
                .filter(pod -> !node.cordoned() || of(server).atCordon.contains(pod))
                .toList();
        world.clock.check(
                node.cordoned() && pods.isEmpty(),
                () -> "%s %s, and is not drained: %s with %s".formatted(server, what, node, pods));
    }

    /** As the change reaches the cluster. */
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
                world.clock.check(service.asked, () -> server + " is drained, though nobody asked for that");
                if (!node.cordoned())
                    service.atCordon = cluster.contents(server.node, false).pods().stream()
                            .map(NodeContents.Pod::uid)
                            .toList();
                // Budgets and gates protect hosts that serve. Holding a broken one back would keep it broken.
                if (!serves(server, nodes) || !server.up || !service.counts) continue;
                taking(server);
                for (Wish wish : world.person.wishes().values()) {
                    // A gate guards data, and a host that is only switched off keeps its disk.
                    if (wish.names(server) && (!wish.power.equals("off") || wish.is("retired")))
                        world.workloadOracle.takingOut(server, world.clock.millis() - service.revertedAt < ON_ITS_WAY);
                }
            } else if (change instanceof ClusterChange.DeleteNode delete
                    && node != null
                    && node.uid().equals(delete.uid())) {
                if (world.clusterOracle.hasJoined(server)
                        && world.person.wishes().values().stream().noneMatch(wish -> wish.names(server) && !wish.drain))
                    drained(server, "loses its Node");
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
            // Outside a cluster ingot hears nothing of a system that runs. Inside one, news and a change can cross on
            // their way.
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
