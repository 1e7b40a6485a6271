package ingot.simulator.cluster;

import static java.util.Objects.requireNonNull;

import ingot.cluster.ClusterException;
import ingot.fleet.Cluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Csr;
import ingot.status.cluster.ClusterView.Fact;
import ingot.status.cluster.ClusterView.Presence;
import ingot.status.cluster.ClusterView.Subject;
import ingot.status.cluster.NodeContents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The state of one simulated cluster, as its etcd would store it. Each {@code kubeadm init} creates another. Objects
 * have names such as {@code Deployment kube-system/coredns}. Use a cluster only on the scheduler's thread.
 */
public final class SimulatedCluster {
    private static final Duration CERTIFICATES_LAST = Duration.ofDays(365);
    private static final String COREDNS = "Deployment kube-system/coredns";

    record Token(String secret, Instant expires) {}

    final Etcd etcd = new Etcd();
    final SimulatedNodes nodes = new SimulatedNodes();
    final Map<String, Token> tokens = new TreeMap<>();
    final List<Csr> csrs = new ArrayList<>();
    /** The UIDs of the certificate signing requests that were approved, and so signed. */
    final Set<String> signed = new HashSet<>();

    boolean madeByKubeadm = true;

    private final Kubernetes kubernetes;
    private final String id;
    private final String endpoint;
    private final Map<String, String> authorities;
    private final Workloads workloads = new Workloads();
    private final Set<String> applied = new TreeSet<>();
    private final Map<String, List<Fact>> conditions = new HashMap<>();
    private final Set<String> refused = new HashSet<>();
    private Instant certificatesExpire;
    private boolean outage;
    private int changes;
    private @Nullable String configuredVersion;

    SimulatedCluster(Kubernetes kubernetes, String endpoint, Map<String, String> authorities) {
        this.kubernetes = kubernetes;
        this.id = kubernetes.uid();
        this.endpoint = endpoint;
        this.authorities = authorities;
        certificatesExpire = kubernetes.now().plus(CERTIFICATES_LAST);
    }

    /** Returns the UID of kube-system, which identifies the cluster. */
    public String id() {
        return id;
    }

    public String endpoint() {
        return endpoint;
    }

    /** Returns the cluster's CA files, as the Secret that {@code kubeadm.pki} names would contain them. */
    public Map<String, String> authorities() {
        return authorities;
    }

    /** Returns a kubeconfig, as the Secret that {@code external.kubeconfig} names would contain it. */
    public String kubeconfig() {
        return Authorities.kubeconfig("external", new Authorities.Target(endpoint, ca()));
    }

    String ca() {
        return authorities.getOrDefault(Authorities.CA, "");
    }

    public boolean up() {
        return !outage && etcd.quorate();
    }

    public boolean quorate() {
        return etcd.quorate();
    }

    /** Returns whether etcd would have a quorum if the host at that address stopped. */
    public boolean quorateWithout(String address) {
        return etcd.quorateWithout(address);
    }

    /** Returns whether a member of etcd runs at that address, with or without a quorum. */
    public boolean memberRuns(String address) {
        return etcd.members.stream().anyMatch(member -> member.address.equals(address) && member.runs());
    }

    public List<ClusterView.EtcdMember> etcdMembers() {
        return etcd.view();
    }

    public Map<String, ClusterView.Node> nodes() {
        return nodes.view();
    }

    public List<Csr> pendingCsrs() {
        return List.copyOf(csrs);
    }

    /** Returns the expiry time of each bootstrap token, by the token's id. */
    public Map<String, Instant> tokens() {
        Map<String, Instant> expiries = new TreeMap<>();
        tokens.forEach((key, token) -> expiries.put(key, token.expires()));
        return expiries;
    }

    /** Returns how many changes have reached the cluster, including those that had no effect. */
    public int changes() {
        return changes;
    }

    public List<String> podsOn(String node) {
        return workloads.on(node).stream().map(NodeContents.Pod::name).toList();
    }

    public NodeContents contents(String node, boolean volumes) {
        SimulatedNodes.Node found = nodes.byName.get(node);
        return new NodeContents(
                found != null && found.cordoned,
                workloads.on(node),
                volumes ? workloads.claimsOn(node) : List.of(),
                found == null ? 0 : found.attached);
    }

    Instant certificatesExpire() {
        return certificatesExpire;
    }

    /** Starts or ends an outage, during which the API answers nobody but etcd keeps running. */
    public void setOutage(boolean down) {
        outage = down;
        kubernetes.changed();
    }

    /** Removes the configuration that only a cluster made by kubeadm has. */
    public void dropKubeadmConfig() {
        madeByKubeadm = false;
        kubernetes.changed();
    }

    public void setCertificatesExpire(Instant time) {
        certificatesExpire = time;
        kubernetes.changed();
    }

    /** Creates the object if it does not exist, and replaces its conditions with these. */
    public void setConditions(String object, Fact... facts) {
        conditions.put(object, List.of(facts));
        kubernetes.changed();
    }

    /** Sets whether the API refuses that object of a component as invalid. */
    public void setRefused(String object, boolean invalid) {
        if (invalid) refused.add(object);
        else refused.remove(object);
    }

    /** Deletes that object of a component, as a person might. */
    public void delete(String object) {
        applied.remove(object);
        kubernetes.changed();
    }

    /** Adds a certificate signing request that comes from no simulated host. */
    public void file(Csr csr) {
        csrs.add(csr);
        kubernetes.changed();
    }

    /** Adds a Ready Node that belongs to no simulated host. */
    public void addNode(String name) {
        var node = new SimulatedNodes.Node(kubernetes.uid());
        node.message = "";
        nodes.byName.put(name, node);
        kubernetes.changed();
    }

    /** Changes a Node's version, as if someone had upgraded it by hand. */
    public void upgradeNode(String name, String version) {
        requireNonNull(nodes.byName.get(name)).version = version;
        kubernetes.changed();
    }

    /** Deletes a Node. The Node's kubelet registers it again only after a restart. */
    public void deleteNode(String name) {
        nodes.byName.remove(name);
        workloads.nodeDeleted(name);
        kubernetes.changed();
    }

    /** Runs a pod on each of the nodes, with a disruption budget that keeps {@code minAvailable} pods available. */
    public void deploy(String application, int minAvailable, List<String> onNodes) {
        deploy(application, Workload.STATELESS, minAvailable, onNodes);
    }

    public void deploy(String application, Workload kind, int minAvailable, List<String> onNodes) {
        workloads.deploy(application, kind, minAvailable, onNodes);
    }

    /** Binds a claim in the default namespace to a folder on that Node. */
    public void addVolume(String claim, String node) {
        workloads.addVolume(claim, node);
    }

    /** Sets how many remote volumes are attached to that Node. */
    public void setAttached(String node, int volumes) {
        requireNonNull(nodes.byName.get(node)).attached = volumes;
    }

    /** Returns whether the cluster has a network plugin. The first component that is applied counts as that plugin. */
    boolean hasNetwork() {
        return !applied.isEmpty();
    }

    void installNetwork() {
        applied.add("DaemonSet kube-system/network");
    }

    boolean accepts(String token) {
        String[] parts = token.split("\\.", 2);
        Token known = tokens.get(parts[0]);
        return known != null
                && parts.length == 2
                && known.secret().equals(parts[1])
                && known.expires().isAfter(kubernetes.now());
    }

    /**
     * Returns the state of the object that a gate names. Unless a Deployment was given conditions, it is available
     * while some Node is Ready and not cordoned.
     */
    Subject lookUp(Cluster.ReadyWhen gate) {
        String object = gate.toString();
        List<Fact> facts = conditions.get(object);
        if (facts != null) return new Subject(Presence.FOUND, facts, "");
        if (!applied.contains(object) && !object.equals(COREDNS))
            return new Subject(Presence.ABSENT, List.of(), "The object does not exist.");
        if (!gate.kind().equals("Deployment")) return new Subject(Presence.FOUND, List.of(), "");
        Fact available = nodes.schedulable().isEmpty()
                ? new Fact("Available", "False", "Deployment does not have minimum availability.")
                : new Fact("Available", "True", "Deployment has minimum availability.");
        return new Subject(Presence.FOUND, List.of(available), "");
    }

    /** Expires tokens, updates the Nodes' readiness and schedules pods. Returns whether a Node has changed. */
    boolean runControllers() {
        if (!up()) return false;
        tokens.values().removeIf(token -> !token.expires().isAfter(kubernetes.now()));
        boolean changed = false;
        for (SimulatedNodes.Node node : nodes.byName.values()) {
            String message = node.kubelet == null ? null : node.kubelet.health();
            if (message == null || message.equals(node.message)) continue;
            node.message = message;
            changed = true;
        }
        workloads.schedule(nodes.schedulable());
        return changed;
    }

    /** Returns the version in the cluster's kubeadm-config, or null until ingot has set one. */
    public @Nullable String configuredVersion() {
        return configuredVersion;
    }

    void make(ClusterChange change) {
        changes++;
        if (change instanceof ClusterChange.PutToken put) {
            tokens.put(put.id(), new Token(put.secret(), put.expires()));
            kubernetes.changesAt(put.expires());
        } else if (change instanceof ClusterChange.DeleteToken delete) {
            tokens.remove(delete.id());
        } else if (change instanceof ClusterChange.SetVersion set) {
            configuredVersion = set.version();
        } else if (change instanceof ClusterChange.Approve approve) {
            if (csrs.removeIf(
                    csr -> csr.name().equals(approve.csr()) && csr.uid().equals(approve.uid())))
                signed.add(approve.uid());
        } else if (change instanceof ClusterChange.Apply apply) {
            apply(apply.objects());
        } else if (change instanceof ClusterChange.Restore restore) {
            apply(missing(restore.objects()));
        } else if (change instanceof ClusterChange.MarkNode mark) {
            nodes.with(
                    mark.node(), mark.uid(), node -> node.marks = mark.member().marks());
        } else if (change instanceof ClusterChange.DeleteNode delete) {
            nodes.with(delete.node(), delete.uid(), node -> deleteNode(delete.node()));
        } else if (change instanceof ClusterChange.RemoveEtcdMember remove) {
            etcd.remove(remove.id());
        } else if (change instanceof ClusterChange.Drain drain) {
            nodes.with(drain.node(), drain.uid(), node -> {
                node.cordoned = true;
                workloads.evict(drain.node(), drain.pods(), nodes::ready);
            });
        } else if (change instanceof ClusterChange.Uncordon uncordon) {
            nodes.with(uncordon.node(), uncordon.uid(), node -> node.cordoned = false);
        } else {
            throw new IllegalArgumentException("The simulated cluster does not know " + change + ".");
        }
    }

    /** Returns those of the objects that the cluster does not have. */
    List<Cluster.Manifest> missing(List<Cluster.Manifest> objects) {
        return objects.stream()
                .filter(object -> !applied.contains(object.toString()))
                .toList();
    }

    private void apply(List<Cluster.Manifest> objects) {
        objects.stream()
                .map(Cluster.Manifest::toString)
                .filter(object -> !refused.contains(object))
                .forEach(applied::add);
        for (Cluster.Manifest object : objects) {
            if (refused.contains(object.toString()))
                throw new ClusterException("%s (%s) is refused: it is invalid."
                        .formatted(object, object.place().file()));
        }
    }
}
