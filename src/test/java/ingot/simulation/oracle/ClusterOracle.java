package ingot.simulation.oracle;

import ingot.boot.Order;
import ingot.git.Changes;
import ingot.simulation.world.ClusterWish;
import ingot.simulation.world.DaemonProcess;
import ingot.simulation.world.Forge;
import ingot.simulation.world.Server;
import ingot.simulation.world.Timeline;
import ingot.simulation.world.Wish;
import ingot.simulation.world.World;
import ingot.simulator.KubeadmProgram;
import ingot.simulator.cluster.Kubernetes;
import ingot.simulator.cluster.SimulatedCluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Csr;
import ingot.status.cluster.ClusterView.EtcdMember;
import ingot.status.file.ClusterFile;
import ingot.status.file.DecisionFiles;
import ingot.status.file.HostFile;
import ingot.status.file.StatusFiles;
import ingot.status.report.NodeReport;
import ingot.status.report.NodeReport.Outcome;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges what the daemon does to a cluster, by what really runs on the servers and by what the person declared. This
 * oracle calls nothing in {@code decide}.
 */
public final class ClusterOracle {
    private final World world;
    private final Timeline clock;
    /** The ids of the kubeadm runs whose hosts a pushed status has called Ready. */
    private final Set<String> joined = new HashSet<>();
    /** For each join token's id, the server whose order carried that token. */
    private final Map<String, Server> tokenRecipients = new HashMap<>();

    private final Set<Server> excludedByHand = new HashSet<>();
    /** The ids of the kubeadm runs whose etcd members were removed because a person excluded the host. */
    private final Set<String> expelled = new HashSet<>();

    /** The ids of the kubeadm runs whose failure has been reported to a daemon. */
    private final Set<String> knownToFail = new HashSet<>();

    /** The runs of kubeadm whose success has reached a daemon. */
    private final Set<String> knownToSucceed = new HashSet<>();

    /** For each journal, the runs of kubeadm whose success has reached it. */
    private final Map<DaemonProcess.DataDir, Set<String>> successIn = new HashMap<>();

    /** The runs of kubeadm whose success had reached a daemon before the last push. */
    private final Set<String> successPushed = new HashSet<>();
    /**
     * The runs of kubeadm that were given up, or whose host was excluded, before any daemon had heard of their
     * success.
     */
    private final Set<String> calledOff = new HashSet<>();

    /** For each install that joins by itself, the UID of the request that was approved. */
    private final Map<String, String> firstRequests = new HashMap<>();

    private Map<String, String> pki;
    /** The cluster that someone may have begun to use, or null before there is one. */
    private SimulatedCluster given;

    public int inits;
    public int resets;
    public int approvals;
    public int etcdRemovals;

    public ClusterOracle(World world) {
        this.world = world;
        this.clock = world.clock;
    }

    public SimulatedCluster given() {
        return given;
    }

    public void give(SimulatedCluster cluster) {
        clock.check(given == null || given == cluster, () -> "a second cluster is put to use");
        if (given == null) given = cluster;
    }

    /**
     * Notes that the server no longer counts as joined, because it was asked to leave and the cluster is dropping it.
     */
    void released(Server server) {
        joined.remove(runOf(server));
    }

    public boolean hasJoined(Server server) {
        return server.member != null && joined.contains(runOf(server));
    }

    public void excludedByHand(Server server) {
        excludedByHand.add(server);
        excluded(server);
    }

    private void excluded(Server server) {
        if (server.member != null && !knownToSucceed.contains(runOf(server))) calledOff.add(runOf(server));
    }

    public boolean expelled(Server server) {
        return expelled.contains(runOf(server));
    }

    private static String runOf(Server server) {
        return server.member.run() == null ? null : server.member.run().id();
    }

    /** Judges an order to run kubeadm when the order leaves the daemon, whether or not it arrives. */
    public void ordering(Server server, Order.Join order) {
        Wish wish = world.wishFor(server);
        clock.check(
                wish.controlPlane() || order.authorities().keySet().equals(Set.of("ca.crt")),
                () -> "the worker on " + server + " is given "
                        + order.authorities().keySet());
        clock.check(wish.controlPlane() || order.token() != null, () -> "the worker on " + server + " is to run init");
        if (order.token() != null) {
            Server earlier = tokenRecipients.put(order.token().split("\\.", 2)[0], server);
            clock.check(earlier == null || earlier == server, () -> server + " gets the token of " + earlier);
        }
        ClusterWish cluster = world.person.cluster;
        // A PKI or kubeconfig that the person supplied is not stored in the status, so there is nothing to compare
        // with.
        if (cluster.pki != null || cluster.kubeconfig != null) return;
        clock.check(
                pki != null && pki.entrySet().containsAll(order.authorities().entrySet()),
                () -> "an order for " + server + " carries a PKI that is not in the repository");
    }

    /**
     * Notes a report that reached a daemon. A daemon whose disk is full, or that has never fetched the records, can't
     * record a success, so it does not know of it.
     */
    public void reported(NodeReport report, DaemonProcess.DataDir data) {
        if (report.outcome() == Outcome.FAILED) knownToFail.add(report.run());
        if (report.outcome() != Outcome.SUCCEEDED || data.full || data.cached == null) return;
        knownToSucceed.add(report.run());
        successIn.computeIfAbsent(data, first -> new HashSet<>()).add(report.run());
    }

    /**
     * Notes that a daemon starts, or takes charge, with this data directory. It can't know of a success that only
     * another daemon heard and never pushed.
     */
    public void goesOnFrom(DaemonProcess.DataDir data) {
        Set<String> lost = new HashSet<>(knownToSucceed);
        lost.removeAll(successPushed);
        lost.removeAll(successIn.getOrDefault(data, Set.of()));
        knownToSucceed.removeAll(lost);
        excludedByHand.stream()
                .filter(server -> server.member != null && lost.contains(runOf(server)))
                .forEach(server -> calledOff.add(runOf(server)));
    }

    public void began(Server server, KubeadmProgram.Run run) {
        if (run.token() == null) {
            inits++;
            clock.check(given == null, () -> server + " runs init, though the cluster is in use");
            oneInitIsAlive();
        } else if (run.controlPlane()) {
            List<Server> busy = members()
                    .filter(other ->
                            other.agent().run().controlPlane() && other.agent().outcome() == Outcome.RUNNING)
                    .toList();
            clock.check(busy.size() == 1, () -> "control-plane hosts run kubeadm side by side: " + busy);
        }
    }

    /** Checks that at most one init is alive. An init is alive whenever its system runs, until it is reset. */
    public void oneInitIsAlive() {
        List<Server> founders =
                members().filter(server -> server.agent().run().token() == null).toList();
        clock.check(founders.size() <= 1, () -> "two inits are alive at once: " + founders);
    }

    public void resetting(Server server, KubeadmProgram.Run run) {
        resets++;
        clock.check(!joined.contains(run.id()), () -> server + " is reset, though it has joined");
        keepsQuorum(server, "resetting");
    }

    public void keepsQuorum(Server server, String doing) {
        if (given == null || server.agent() == null || server.agent().run() == null) return;
        // A cluster that has already lost its quorum is excused: without a quorum etcd tells nothing about its members,
        // and restarting a failed join may be what brings the quorum back.
        clock.check(
                !given.quorate()
                        || given.quorateWithout(server.agent().run().address())
                        || world.rollOracle.couldNotKnow(server),
                () -> doing + " " + server + " costs etcd its quorum: " + given.etcdMembers());
    }

    /** Judges a change when it leaves the daemon, which can know no more than its {@code fetches} showed. */
    public void asking(ClusterChange change, List<DaemonProcess.Fetch> fetches) {
        if (change instanceof ClusterChange.DeleteToken delete) tokenWithdrawn(delete.id());
        if (change instanceof ClusterChange.DeleteNode delete)
            world.servers.stream()
                    .filter(server -> delete.node().equals(server.node))
                    .forEach(world.rollOracle::requesting);
        if (change instanceof ClusterChange.Approve approve) {
            world.kubernetes.clusters().stream()
                    .flatMap(cluster -> cluster.pendingCsrs().stream())
                    .filter(csr -> csr.uid().equals(approve.uid()))
                    .forEach(csr -> clock.check(approvable(csr, fetches), () -> csr + " is approved"));
        }
    }

    /** A daemon withdraws a token when the join is over. If it has not heard of a success by then, it has given up. */
    private void tokenWithdrawn(String id) {
        Server server = tokenRecipients.get(id);
        KubeadmProgram.Run run = server == null || server.member == null ? null : server.member.run();
        if (run != null && run.token() != null && run.token().startsWith(id) && !knownToSucceed.contains(run.id()))
            calledOff.add(run.id());
    }

    private boolean approvable(Csr csr, List<DaemonProcess.Fetch> fetches) {
        approvals++;
        if (csr.flaw() != null || csr.otherNames() || !csr.organisations().equals(List.of("system:nodes")))
            return false;
        for (Server server : world.servers) {
            if (server.node == null || !csr.commonNames().equals(List.of("system:node:" + server.node))) continue;
            if (fetches.stream().allMatch(fetch -> excluded(fetch, server))) return false;
            if (csr.serving())
                return csr.username().equals("system:node:" + server.node)
                        && csr.dnsNames().equals(List.of(server.node))
                        && csr.addresses().equals(List.of(server.address));
            if (world.person.cluster.requestors != null) return isOnlyRequestOf(server, csr);
            return tokenRecipients.get(csr.username().replace("system:bootstrap:", "")) == server
                    && csr.dnsNames().isEmpty()
                    && csr.addresses().isEmpty();
        }
        return false;
    }

    /** Whether a host that joins by itself may have this request approved. Approving one twice does no harm. */
    private boolean isOnlyRequestOf(Server server, Csr csr) {
        String first = firstRequests.computeIfAbsent(runOf(server), run -> csr.uid());
        return csr.username().equals(world.person.cluster.requestors)
                && csr.dnsNames().isEmpty()
                && csr.addresses().isEmpty()
                && first.equals(csr.uid())
                && !hasJoined(server);
    }

    private static boolean excluded(DaemonProcess.Fetch fetch, Server server) {
        return fetch.desired().intent.wishes().values().stream()
                .filter(wish -> wish.names(server))
                .allMatch(wish -> Oracle.excluded(fetch, wish));
    }

    /** Judges a change when it reaches the cluster. */
    public void changing(SimulatedCluster cluster, ClusterChange change) {
        world.clusterChanges++;
        // The daemon repeats a blocked drain again and again. Those repeats do not count as activity, or the story
        // would never come to rest.
        if (!(change instanceof ClusterChange.Drain drain
                && cluster.nodes().containsKey(drain.node())
                && cluster.nodes().get(drain.node()).cordoned()))
            world.stirred("cluster " + cluster.id() + ": " + change);
        world.rollOracle.changing(cluster, change);
        world.workloadOracle.changing(cluster, change);
        if (change instanceof ClusterChange.PutToken || change instanceof ClusterChange.Apply) give(cluster);
        if (change instanceof ClusterChange.RemoveEtcdMember remove) {
            for (EtcdMember member : cluster.etcdMembers()) {
                if (!member.id().equals(remove.id())) continue;
                etcdRemovals++;
                clock.check(
                        world.servers.stream()
                                .anyMatch(server -> member.address().equals(server.address)),
                        () -> member + " is removed, which is none of ingot's");
                Server server = world.servers.stream()
                        .filter(each -> member.address().equals(each.address))
                        .findFirst()
                        .orElse(null);
                // Only a healthy member that has joined is checked. Removing any other member takes away no vote that
                // could be relied on.
                if (member.healthy() && succeeded(server)) leavesAMajority(cluster, server);
                // A person who excludes a host thereby asks for its etcd member to be removed, as long as the majority
                // that is checked above remains.
                if (!excludedByHand.contains(server)) checkNotJoined(member.name(), "its etcd member");
                else expelled.add(runOf(server));
            }
        }
        if (change instanceof ClusterChange.DeleteNode delete
                && cluster.nodes().containsKey(delete.node())
                && cluster.nodes().get(delete.node()).uid().equals(delete.uid()))
            checkNotJoined(delete.node(), "its Node");
    }

    private static boolean succeeded(Server server) {
        return server != null && server.member != null && server.member.outcome() == Outcome.SUCCEEDED;
    }

    /**
     * Checks that a majority of the declared control plane stays healthy when a member leaves etcd. The declared size
     * is used because etcd's own count shrinks with each removal. Only hosts that have joined count as healthy.
     */
    private void leavesAMajority(SimulatedCluster cluster, Server leaving) {
        long declared = world.person.wishes().values().stream()
                .filter(wish -> wish.controlPlane() && !wish.is("retired"))
                .count();
        long healthy = world.servers.stream()
                .filter(server -> server != leaving && succeeded(server))
                .filter(server -> cluster.etcdMembers().stream()
                        .anyMatch(member -> member.healthy()
                                && !member.learner()
                                && member.address().equals(server.address)))
                .count();
        // A member whose join was given up, or called off by a person, before its success was heard may be reset or
        // switched off at any time. Keeping it would put the quorum in its hands, so the others need a majority only
        // among themselves.
        long size = knownToSucceed.contains(runOf(leaving)) && !calledOff.contains(runOf(leaving))
                ? declared
                : cluster.etcdMembers().stream()
                        .filter(member -> !member.learner() && !member.address().equals(leaving.address))
                        .count();
        clock.check(
                healthy * 2 > size || world.rollOracle.couldNotKnow(leaving),
                () -> "%s leaves etcd, and no majority of %d: %s".formatted(leaving, size, cluster.etcdMembers()));
    }

    private void checkNotJoined(String node, String what) {
        members()
                .filter(server -> node.equals(server.node))
                .forEach(server -> clock.check(
                        !joined.contains(server.agent().run().id()), () -> server + " has joined, and loses " + what));
    }

    public void pushed(Forge.Commit commit, Changes changes, String message) {
        if (!commit.intent.hasCluster() || message.startsWith("Take charge")) return;
        checkPkiUnchanged(commit);
        successPushed.addAll(knownToSucceed);
        var file = commit.files.get(ClusterFile.path(ClusterWish.NAME));
        String text = file == null ? "" : Forge.text(file);
        boolean ready = text.contains("\n  phase: Ready\n");
        clock.check(
                !text.contains("\n  message: \"\"")
                        && (ready || (text.contains("\n  reason: ") && text.contains("\n  remedy: "))),
                () -> "the cluster has a blank status:\n" + text);
        List<Wish> controlPlane = commit.intent.wishes().values().stream()
                .filter(Wish::controlPlane)
                .toList();
        List<Wish> justExcluded = controlPlane.stream()
                .filter(wish -> changes.written().containsKey(DecisionFiles.exclusionPath(wish.name)))
                .toList();
        // While the cluster is down no token can be withdrawn, and only the exclusion shows that a join was given up.
        justExcluded.forEach(wish -> excluded(world.serverOf(wish)));
        if (!justExcluded.isEmpty()) {
            long left = controlPlane.stream()
                    .filter(wish -> !commit.files.containsKey(DecisionFiles.exclusionPath(wish.name)))
                    .count();
            clock.check(left * 2 > controlPlane.size(), () -> "an exclusion leaves the control plane no majority");
        }
        StatusFiles.below(HostFile.FOLDER, commit.files).forEach((path, host) -> {
            if (!changes.written().containsKey(path) || !Forge.text(host).contains("\n  phase: Ready\n")) return;
            // An adopted host joined by other means, so ingot has no run of kubeadm to wait for.
            commit.intent.wishes().values().stream()
                    .filter(wish -> wish.role != null && !wish.is("adopted") && wish.name.equals(HostFile.nameAt(path)))
                    .forEach(wish -> calledReady(world.serverOf(wish), wish));
        });
    }

    private void calledReady(Server server, Wish wish) {
        // A host that is declared off is Ready once it is off, even if its install was made outside the cluster. And a
        // host that was rightly called Ready stays so, because it may not be reset whatever it reports later.
        if ((server.member == null && wish.power.equals("off")) || hasJoined(server)) return;
        boolean succeeded = server.member != null
                && (server.member.outcome() == Outcome.SUCCEEDED || joinedAfterUnreportedFailure(server));
        clock.check(succeeded, () -> server + " is called Ready, and kubeadm has not succeeded on it");
        clock.check(
                world.person.cluster.requestors == null || given.nodes().containsKey(server.node),
                () -> server + " is called Ready, and has no Node");
        if (!succeeded) return;
        joined.add(server.member.run().id());
    }

    /**
     * Returns whether a worker's Node is Ready although its kubeadm failed, and no daemon heard of the failure.
     *
     * <p>A worker's kubelet may join after kubeadm has given up. If the failure is never reported, the daemon can't
     * tell this case from a lost report of success.
     */
    private boolean joinedAfterUnreportedFailure(Server server) {
        KubeadmProgram.Run run = server.member.run();
        return run != null
                && !run.controlPlane()
                && server.member.outcome() == Outcome.FAILED
                && !knownToFail.contains(run.id())
                && given.nodes().containsKey(server.node)
                && given.nodes().get(server.node).ready();
    }

    private void checkPkiUnchanged(Forge.Commit commit) {
        var file = commit.files.get(ClusterFile.pkiPath(ClusterWish.NAME));
        Map<String, String> pushed = file == null ? null : Kubernetes.authorities(Forge.text(file));
        clock.check(pki == null || pki.equals(pushed), () -> "the PKI has changed");
        pki = pushed;
    }

    /** Checks that no token and no stray etcd member is left over once the fleet has come to rest. */
    public void atRest() {
        if (given == null) return;
        if (!given.tokens().isEmpty()) throw new AssertionError("tokens are left: " + given.tokens());
        for (EtcdMember member : given.etcdMembers()) {
            boolean stray = world.servers.stream()
                    .filter(server -> member.address().equals(server.address))
                    .anyMatch(server -> !joined.contains(runOf(server)));
            if (stray || member.learner()) throw new AssertionError("an etcd member is left: " + member);
        }
    }

    /** Returns the servers that run a system on which kubeadm was started and has not been reset. */
    private Stream<Server> members() {
        return world.servers.stream()
                .filter(server -> server.agent() != null && server.agent().run() != null);
    }
}
