package ingot.simulator.cluster;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterException;
import ingot.cluster.ClusterLink;
import ingot.fleet.Cluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Trouble;
import ingot.status.cluster.NodeContents;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Connects a daemon to whichever simulated cluster answers at an endpoint. The link's view lags behind the cluster, and
 * its view of etcd lags further unless the daemon calls {@link #askEtcd}.
 */
final class SimulatedLink implements ClusterLink {
    private final Kubernetes kubernetes;
    private final Runnable onNews;
    private final boolean external;
    private final boolean usesKubeadm;
    /** The cluster's endpoint, or null if the credentials can't be read. */
    private final @Nullable String endpoint;

    private final Map<String, String> authorities;
    private volatile ClusterView view = ClusterView.NONE;
    private List<Cluster.ReadyWhen> gates = List.of();
    private Map<String, String> controlPlane = Map.of();
    private Instant etcdAskedAt = Instant.EPOCH;

    SimulatedLink(Kubernetes kubernetes, ClusterAccess access, Runnable onNews) {
        this.kubernetes = kubernetes;
        this.onNews = onNews;
        usesKubeadm = access.usesKubeadm();
        external = access instanceof ClusterAccess.External;
        if (access instanceof ClusterAccess.OwnPki own) {
            authorities = Kubernetes.authorities(own.armored());
            endpoint = authorities.isEmpty() ? null : own.endpoint();
        } else if (access instanceof ClusterAccess.GivenPki given) {
            boolean whole =
                    given.files().containsKey(Authorities.CA) && given.files().containsKey("ca.key");
            endpoint = whole ? given.endpoint() : null;
            authorities = whole ? given.files() : Map.of();
        } else {
            Authorities.Target target = Authorities.target(
                    String.join("\n", ((ClusterAccess.External) access).files().values()));
            endpoint = target == null ? null : target.endpoint();
            authorities = target == null ? Map.of() : Map.of(Authorities.CA, target.ca());
        }
    }

    @Override
    public ClusterView view() {
        return view;
    }

    @Override
    public synchronized void watch(List<Cluster.ReadyWhen> wanted, Map<String, String> hosts) {
        if (wanted.equals(gates) && hosts.equals(controlPlane)) return;
        if (!hosts.equals(controlPlane)) askEtcd();
        gates = List.copyOf(wanted);
        controlPlane = new TreeMap<>(hosts);
        kubernetes.soon(this::refresh);
    }

    @Override
    public synchronized void askEtcd() {
        view = withEtcd(view, null);
        kubernetes.soon(this::refresh);
    }

    @Override
    public CompletionStage<Void> make(ClusterChange change) {
        return kubernetes.request(() -> {
            boolean toEtcd = change instanceof ClusterChange.RemoveEtcdMember;
            SimulatedCluster cluster = toEtcd ? clusterBehindEtcd() : clusterBehindApi();
            if (cluster == null)
                throw new ClusterException(
                        toEtcd ? "No member of etcd answers." : trouble().detail());
            try {
                String obstacle = change instanceof ClusterChange.RemoveEtcdMember removal
                        ? removal.obstacle(cluster.etcdMembers())
                        : null;
                if (obstacle != null) throw new ClusterException(obstacle);
                kubernetes.make(cluster, change);
            } finally {
                if (toEtcd) askEtcd();
            }
            return null;
        });
    }

    @Override
    public CompletionStage<NodeContents> contents(String node, boolean volumes) {
        return kubernetes.request(() -> {
            SimulatedCluster cluster = clusterBehindApi();
            if (cluster == null) throw new ClusterException(trouble().detail());
            return cluster.contents(node, volumes);
        });
    }

    @Override
    public Map<String, String> authorities() {
        return view.endpoint() == null ? Map.of() : authorities;
    }

    @Override
    public CompletionStage<String> kubeconfig(String cluster, Duration validity) {
        return kubernetes.request(() -> {
            if (endpoint == null) throw new ClusterException(trouble().detail());
            return Authorities.kubeconfig(cluster, new Authorities.Target(endpoint, ca()));
        });
    }

    @Override
    public void close() {
        kubernetes.closed(this);
    }

    void refresh() {
        if (kubernetes.isOpen(this) && updateView()) onNews.run();
    }

    private synchronized boolean updateView() {
        ClusterView old = view;
        SimulatedCluster cluster = clusterBehindApi();
        if (cluster == null) {
            view = new ClusterView(
                    endpoint,
                    trouble(),
                    old.id(),
                    old.nodes(),
                    old.csrs(),
                    old.tokens(),
                    old.lacksKubeadmConfig(),
                    old.gates(),
                    etcd(),
                    old.certificates());
        } else {
            Map<Cluster.ReadyWhen, ClusterView.Subject> subjects = new LinkedHashMap<>();
            gates.forEach(gate -> subjects.put(gate, cluster.lookUp(gate)));
            view = new ClusterView(
                    endpoint,
                    null,
                    cluster.id(),
                    cluster.nodes(),
                    cluster.pendingCsrs(),
                    cluster.tokens(),
                    usesKubeadm && !cluster.madeByKubeadm,
                    subjects,
                    etcd(),
                    certificates(cluster));
        }
        return !view.equals(old);
    }

    private Map<String, Instant> certificates(SimulatedCluster cluster) {
        Map<String, Instant> expiries = new TreeMap<>();
        if (external) expiries.put("the kubeconfig's certificate", cluster.certificatesExpire());
        controlPlane
                .keySet()
                .forEach(host -> expiries.put("the API server's certificate on " + host, cluster.certificatesExpire()));
        return expiries;
    }

    private ClusterView.@Nullable Etcd etcd() {
        if (external || endpoint == null) return null;
        SimulatedCluster cluster = clusterBehindEtcd();
        ClusterView.Etcd actual = cluster == null
                ? new ClusterView.Etcd(List.of(), "No member of etcd answers.")
                : new ClusterView.Etcd(cluster.etcdMembers(), null);
        ClusterView.Etcd known = view.etcd();
        Instant due = etcdAskedAt.plus(kubernetes.timing.grace());
        if (known != null && !known.equals(actual) && kubernetes.now().isBefore(due)) {
            kubernetes.changesAt(due);
            return known;
        }
        if (!actual.equals(known)) etcdAskedAt = kubernetes.now();
        return actual;
    }

    private @Nullable SimulatedCluster clusterBehindApi() {
        SimulatedCluster cluster = endpoint == null ? null : kubernetes.serving(endpoint);
        return cluster != null && cluster.ca().equals(ca()) ? cluster : null;
    }

    /**
     * Returns the cluster whose etcd answers, or null if none does. etcd is asked at the control-plane hosts, and not
     * through the endpoint.
     */
    private synchronized @Nullable SimulatedCluster clusterBehindEtcd() {
        for (SimulatedCluster cluster : kubernetes.clusters()) {
            if (cluster.ca().equals(ca())
                    && cluster.etcd.members.stream()
                            .anyMatch(member -> member.runs() && controlPlane.containsValue(member.address)))
                return cluster;
        }
        return null;
    }

    private Trouble trouble() {
        if (endpoint == null) return new Trouble(Trouble.Kind.CREDENTIALS, "The cluster's credentials can't be read.");
        return kubernetes.serving(endpoint) == null
                ? new Trouble(Trouble.Kind.UNREACHABLE, "Nothing answers at " + endpoint + ".")
                : new Trouble(Trouble.Kind.STRANGER, "The server at " + endpoint + " has another authority.");
    }

    private String ca() {
        return authorities.getOrDefault(Authorities.CA, "");
    }

    private static ClusterView withEtcd(ClusterView view, ClusterView.@Nullable Etcd etcd) {
        return new ClusterView(
                view.endpoint(),
                view.trouble(),
                view.id(),
                view.nodes(),
                view.csrs(),
                view.tokens(),
                view.lacksKubeadmConfig(),
                view.gates(),
                etcd,
                view.certificates());
    }
}
