package ingot.cluster.kube;

import ingot.cluster.ClusterException;
import ingot.cluster.ClusterLink;
import ingot.cluster.wire.RequestFault;
import ingot.fleet.Cluster.ReadyWhen;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Presence;
import ingot.status.cluster.ClusterView.Subject;
import ingot.status.cluster.ClusterView.Trouble;
import ingot.status.cluster.NodeContents;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a session open with one cluster, and publishes a view of that cluster. Nothing that blocks runs under the
 * link's lock.
 */
final class KubeLink implements ClusterLink {
    private static final Duration TICK = Duration.ofSeconds(1);

    private final KubeExecutors executors;
    private final Supplier<KubeLogin> credentials;
    private final boolean usesKubeadm;
    private final Runnable onNews;
    private final Consumer<KubeLink> onClose;
    private final Repeater sessionLoop;
    private final Repeater gateLoop;
    private final ChangeExecutor changes = new ChangeExecutor();
    private final AtomicBoolean stale = new AtomicBoolean();

    private volatile ClusterView view = ClusterView.NONE;
    private volatile @Nullable KubeLogin login;
    private volatile @Nullable KubeSession session;
    private volatile @Nullable ControlPlaneWatch hosts;
    private volatile @Nullable Trouble trouble;
    private volatile List<ReadyWhen> gates = List.of();
    private volatile boolean closed;
    private @Nullable Map<String, String> controlPlane;

    /** Creates the shared serializer at its first use, because that loads every class of fabric8's model. */
    private static final class Models {
        static final KubernetesSerialization ALL = new KubernetesSerialization();
    }

    KubeLink(
            KubeExecutors executors,
            Supplier<KubeLogin> credentials,
            boolean usesKubeadm,
            Runnable onNews,
            Consumer<KubeLink> onClose) {
        this.executors = executors;
        this.credentials = credentials;
        this.usesKubeadm = usesKubeadm;
        this.onNews = onNews;
        this.onClose = onClose;
        sessionLoop = new Repeater(executors, TICK, this::maintainSession);
        gateLoop = new Repeater(executors, TICK, this::updateGates);
    }

    void start() {
        executors.threads.execute(() -> {
            try {
                begin(credentials.get());
            } catch (RuntimeException e) {
                trouble = new Trouble(
                        Trouble.Kind.CREDENTIALS,
                        String.valueOf(KubeExecutors.explain(e).getMessage()));
            }
            publish();
        });
    }

    private synchronized void begin(KubeLogin read) {
        if (closed) return;
        login = read;
        if (read instanceof KubeLogin.Owner owner) {
            var watch = new ControlPlaneWatch(executors, owner, this::publishSoon);
            hosts = watch;
            if (controlPlane != null) watch.watch(controlPlane);
        }
        sessionLoop.now();
    }

    private void maintainSession() {
        KubeLogin known = login;
        KubeSession current = session;
        if (known == null) return;
        try {
            if (current != null && current.check(executors.now())) return;
            var next = new KubeSession(executors, known, usesKubeadm, Models.ALL, this::publishSoon);
            // The new session looks up the gates before it takes over, so that the switch doesn't show in the view.
            if (current != null) next.gates.update(gates);
            replace(next, null);
        } catch (RuntimeException e) {
            replace(null, RequestFault.of(e).trouble("The API at " + known.endpoint()));
        }
    }

    private void replace(@Nullable KubeSession next, @Nullable Trouble why) {
        KubeSession old;
        synchronized (this) {
            old = closed ? next : session;
            session = closed ? null : next;
            trouble = why;
        }
        publish();
        if (next != null) gateLoop.now();
        if (old == null) return;
        old.stopWatching();
        executors.later(next == null || closed ? Duration.ZERO : ChangeExecutor.LIMIT, old::close);
    }

    private void updateGates() {
        KubeSession current = session;
        if (current != null) current.gates.update(gates);
    }

    /**
     * Schedules a new view unless one is already scheduled. Events come in bursts, and one view serves a whole burst.
     */
    private void publishSoon() {
        if (stale.getAndSet(true)) return;
        executors.events.execute(() -> {
            stale.set(false);
            publish();
        });
    }

    private void publish() {
        synchronized (this) {
            if (closed) return;
            ClusterView next = compose();
            if (next.equals(view)) return;
            view = next;
        }
        onNews.run();
    }

    private ClusterView compose() {
        KubeLogin known = login;
        KubeSession current = session;
        ControlPlaneWatch watch = hosts;
        Map<String, Instant> certificates = new HashMap<>();
        if (known != null) certificates.putAll(known.expiries());
        if (watch != null) certificates.putAll(watch.expiries());
        ClusterView last = view;
        return new ClusterView(
                known == null ? null : known.endpoint(),
                trouble,
                current == null ? last.id() : current.id,
                current == null ? last.nodes() : current.nodes(),
                current == null ? last.csrs() : current.csrs(),
                current == null ? last.tokens() : current.tokens(),
                current == null ? last.lacksKubeadmConfig() : current.lacksKubeadmConfig(),
                subjects(current, last.gates()),
                watch == null ? null : watch.etcd(),
                Map.copyOf(certificates));
    }

    private Map<ReadyWhen, Subject> subjects(@Nullable KubeSession current, Map<ReadyWhen, Subject> before) {
        Map<ReadyWhen, Subject> subjects = new HashMap<>();
        Trouble outage = trouble;
        for (ReadyWhen gate : gates) {
            Subject subject = current == null ? null : current.gates.subject(gate);
            Subject last = before.get(gate);
            if (outage != null)
                subject = new Subject(Presence.UNKNOWN, last == null ? List.of() : last.conditions(), outage.detail());
            if (subject != null) subjects.put(gate, subject);
        }
        return Map.copyOf(subjects);
    }

    @Override
    public ClusterView view() {
        return view;
    }

    @Override
    public void watch(List<ReadyWhen> wanted, Map<String, String> addresses) {
        synchronized (this) {
            if (wanted.equals(gates) && addresses.equals(controlPlane)) return;
            gates = List.copyOf(wanted);
            controlPlane = Map.copyOf(addresses);
            ControlPlaneWatch watch = hosts;
            if (watch != null) watch.watch(controlPlane);
        }
        publish();
        gateLoop.now();
    }

    @Override
    public void askEtcd() {
        ControlPlaneWatch watch = hosts;
        if (watch == null) return;
        watch.askAgain();
        publish();
    }

    @Override
    public CompletionStage<Void> make(ClusterChange change) {
        return changes.submit(change, () -> {
            if (closed) throw new ClusterException("ingot no longer watches this cluster.");
            try {
                if (change instanceof ClusterChange.RemoveEtcdMember removal) removeEtcdMember(removal);
                else ChangeExecutor.make(live().api, change);
            } finally {
                KubeSession current = session;
                if (change instanceof ClusterChange.Apply && current != null) {
                    current.gates.lookAgain();
                    gateLoop.now();
                }
                publish();
            }
        });
    }

    @Override
    public CompletionStage<NodeContents> contents(String node, boolean volumes) {
        return executors.supply(() -> {
            KubeApi api = live().api;
            try {
                return new NodeLister(api).list(node, volumes);
            } catch (RequestFault e) {
                throw new ClusterException(
                        e.sentence("ingot can't see what is on the host's Node: the API at " + api.endpoint()));
            }
        });
    }

    private void removeEtcdMember(ClusterChange.RemoveEtcdMember removal) {
        ControlPlaneWatch watch = hosts;
        if (watch == null) throw new ClusterException("ingot does not have the authority of this cluster's etcd.");
        watch.remove(removal);
    }

    private KubeSession live() {
        KubeSession current = session;
        if (current != null) return current;
        Trouble why = trouble;
        throw new ClusterException(why == null ? "The cluster's API has not answered yet." : why.detail());
    }

    @Override
    public Map<String, String> authorities() {
        KubeLogin known = login;
        return known == null ? Map.of() : known.authorities();
    }

    @Override
    public CompletionStage<String> kubeconfig(String cluster, Duration validity) {
        return executors.supply(() -> credentials.get().kubeconfig(cluster, executors.now(), validity));
    }

    @Override
    public void close() {
        KubeSession last;
        synchronized (this) {
            closed = true;
            last = session;
            session = null;
        }
        sessionLoop.stop();
        gateLoop.stop();
        ControlPlaneWatch watch = hosts;
        if (watch != null) watch.stop();
        if (last != null) executors.threads.execute(last::close);
        onClose.accept(this);
    }
}
