package ingot.simulator.cluster;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterException;
import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.simulator.KubeadmProgram;
import ingot.status.cluster.ClusterChange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Simulates Kubernetes in memory: the clusters as the daemon sees them, and kubeadm as the hosts run it. The simulation
 * is deterministic, so the same calls at the same times give the same results. Any thread may call the methods of the
 * two interfaces. The other methods are for the scheduler's thread.
 */
public final class Kubernetes implements Clusters, KubeadmProgram {
    final ClusterTiming timing;

    private final Scheduler scheduler;
    private final List<SimulatedCluster> clusters = new ArrayList<>();
    private final Map<String, KubeadmRun> runs = new LinkedHashMap<>();
    private final List<SimulatedLink> links = new CopyOnWriteArrayList<>();
    private final Set<Instant> alarms = new HashSet<>();
    private BiConsumer<SimulatedCluster, ClusterChange> witness = (cluster, change) -> {};
    private boolean stepDue;
    private boolean refreshDue;
    private int uids;

    public Kubernetes(Scheduler scheduler, ClusterTiming timing) {
        this.scheduler = scheduler;
        this.timing = timing;
    }

    /** Returns every cluster that was ever created, oldest first. */
    public List<SimulatedCluster> clusters() {
        return Collections.unmodifiableList(clusters);
    }

    /**
     * Returns the cluster that answers at the endpoint, or null if none does. If two are up, the newer answers, as if
     * it had taken over the address.
     */
    public @Nullable SimulatedCluster serving(String endpoint) {
        for (int i = clusters.size() - 1; i >= 0; i--) {
            SimulatedCluster cluster = clusters.get(i);
            if (cluster.endpoint().equals(endpoint) && cluster.up()) return cluster;
        }
        return null;
    }

    /** Adds a cluster that someone else has made, with a network plugin and a control-plane host that never stops. */
    public SimulatedCluster addCluster(String endpoint, String host, String address) {
        SimulatedCluster cluster = createCluster(endpoint, Authorities.files(uid()));
        var member = new Etcd.Member(uid(), address, () -> true);
        member.name = host;
        member.learner = false;
        cluster.etcd.members.add(member);
        cluster.installNetwork();
        cluster.addNode(host);
        return cluster;
    }

    /** Returns the files of a PKI that {@link #newPki} made, or an empty map if the text is no such PKI. */
    public static Map<String, String> authorities(String pki) {
        String label = Authorities.label(pki);
        return label == null ? Map.of() : Authorities.files(label);
    }

    /** Sets the listener that is shown each change that reaches a cluster, before the change is made. */
    public void witness(BiConsumer<SimulatedCluster, ClusterChange> listener) {
        witness = listener;
    }

    @Override
    public CompletionStage<String> newPki(String cluster, List<String> recipients) {
        return request(() -> Authorities.encrypt(cluster + "-" + uid(), recipients));
    }

    @Override
    public CompletionStage<String> encryptAgain(String pki, List<String> recipients) {
        return request(() -> {
            String label = Authorities.label(pki);
            if (label == null) throw new ClusterException("The PKI can't be read.");
            return Authorities.encrypt(label, recipients);
        });
    }

    @Override
    public ClusterLink open(ClusterAccess access, Runnable onNews) {
        var link = new SimulatedLink(this, access, onNews);
        links.add(link);
        soon(link::refresh);
        return link;
    }

    @Override
    public CompletionStage<Void> init(Run run) {
        return join(run);
    }

    @Override
    public CompletionStage<Void> join(Run run) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        onHost(() -> runs.put(run.id(), new KubeadmRun(this, run, result)));
        return result;
    }

    @Override
    public void kill(Run run) {
        onHost(() -> {
            KubeadmRun known = runs.get(run.id());
            if (known != null) known.kill();
        });
    }

    @Override
    public CompletionStage<Void> reset(Run run) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        onHost(() -> {
            KubeadmRun undone = runs.remove(run.id());
            if (undone != null) undone.reset();
            scheduler.after(timing.step(), () -> result.complete(null));
        });
        return result;
    }

    @Override
    public CompletionStage<Boolean> probe(String endpoint) {
        return request(() -> serving(endpoint) != null);
    }

    @Override
    public void setRunning(Run run, boolean running) {
        onHost(() -> {
            KubeadmRun known = runs.get(run.id());
            if (known != null) known.setRunning(running);
        });
    }

    private void onHost(Runnable change) {
        scheduler.after(Duration.ZERO, () -> {
            change.run();
            changed();
        });
    }

    SimulatedCluster createCluster(String endpoint, Map<String, String> authorities) {
        var cluster = new SimulatedCluster(this, endpoint, authorities);
        clusters.add(cluster);
        return cluster;
    }

    void make(SimulatedCluster cluster, ClusterChange change) {
        // A restore that finds every object in place does not count as a change.
        if (change instanceof ClusterChange.Restore restore
                && cluster.missing(restore.objects()).isEmpty()) return;
        witness.accept(cluster, change);
        changed();
        cluster.make(change);
    }

    <T> CompletionStage<T> request(Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        soon(() -> {
            try {
                result.complete(work.get());
            } catch (ClusterException refusal) {
                result.completeExceptionally(refusal);
            }
        });
        return result;
    }

    void soon(Runnable task) {
        scheduler.after(timing.request(), task);
    }

    /**
     * Notifies the watches of a change, and schedules a step so that the hosts and controllers react to it. No timer
     * runs while nothing changes.
     */
    void changed() {
        refreshLinksSoon();
        if (stepDue) return;
        stepDue = true;
        scheduler.after(timing.step(), this::step);
    }

    void changesAt(Instant time) {
        if (!alarms.add(time)) return;
        scheduler.after(Duration.between(now(), time), () -> {
            alarms.remove(time);
            changed();
        });
    }

    private void refreshLinksSoon() {
        if (refreshDue) return;
        refreshDue = true;
        soon(() -> {
            refreshDue = false;
            links.forEach(SimulatedLink::refresh);
        });
    }

    private void step() {
        stepDue = false;
        boolean more = false;
        for (KubeadmRun run : runs.values()) more |= run.advance();
        for (SimulatedCluster cluster : clusters) more |= cluster.runControllers();
        if (more) changed();
        else refreshLinksSoon();
    }

    boolean isOpen(SimulatedLink link) {
        return links.contains(link);
    }

    void closed(SimulatedLink link) {
        links.remove(link);
    }

    Instant now() {
        return scheduler.now();
    }

    String uid() {
        return Integer.toHexString(0x10000 + ++uids);
    }
}
