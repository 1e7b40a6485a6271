package ingot.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.decide.cluster.ClusterDecider;
import ingot.decide.cluster.ClusterDecision;
import ingot.decide.cluster.ClusterSituation;
import ingot.decide.cluster.ClusterState;
import ingot.decide.disruption.DrainProgress;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.status.Phase;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.file.ClusterFile;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks after one cluster: gathers what has been seen, asks {@link ClusterDecider}, records the decision, and then acts
 * on it.
 */
final class ClusterReconciler {
    private static final int MESSAGES_KEPT = 1000;

    final ClusterChannel channel;
    private final Engine engine;
    private final String name;
    private final LoopTimer timer;
    private final ClusterTasks tasks;
    private final Set<String> told = new HashSet<>();
    private final Map<String, DrainProgress> drains = new HashMap<>();
    private Map<String, DrainProgress.Query> looks = Map.of();
    private @Nullable Instant since;
    private List<Cluster.Manifest> components = List.of();
    private String digest = ClusterDecider.digest(List.of());
    private @Nullable String applied;
    private boolean closed;

    ClusterReconciler(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        Runnable wake = engine.hosts::recordsChanged;
        this.channel = new ClusterChannel(engine, wake);
        this.timer = new LoopTimer(engine.ports.loop(), wake);
        this.tasks = new ClusterTasks(engine.ports, wake);
    }

    void restart() {
        since = null;
    }

    void close() {
        closed = true;
        timer.set(null);
        channel.close();
    }

    /**
     * Decides for the cluster and acts on the decision. Returns the cluster's new state, or null if its record was
     * dropped.
     */
    @Nullable
    ClusterState step(DesiredState desired, SortedMap<String, HostRecord> hosts) {
        Instant now = engine.ports.loop().now();
        ClusterFile file = engine.store.cluster(name);
        ClusterRecord before = file == null ? ClusterRecord.NEW : file.record();
        ClusterFile.Pki pki = file == null ? null : file.pki();
        look(desired, pki, hosts);
        ClusterView view = channel.view();
        timer.set(null);
        long pushedAsOf = engine.sync().pushedAsOf();
        ClusterDecision decision = ClusterDecider.next(new ClusterSituation(
                name,
                desired,
                before,
                pki,
                hosts,
                view,
                channel.secretMissing(),
                engine.store.clusterVitalsAsOf(name, pushedAsOf),
                hosts.keySet().stream()
                        .filter(host -> !engine.store.vitalsAsOf(host, pushedAsOf))
                        .collect(Collectors.toSet()),
                digest,
                applied,
                tasks.refusals(),
                tasks.running(),
                tasks.done(),
                Map.copyOf(drains),
                channel.lingering(view, timer),
                channel.cordonedBefore(view, engine.sync().ownedAt()),
                channel.openedAt(),
                requireNonNullElse(since, now),
                now,
                engine.ports.loop().wallClock(),
                engine.joinOrders::tokenSecret));
        since = decision.deadlineRuns() ? requireNonNullElse(since, now) : null;
        // What an earlier look found counts only while the same is asked of the same Node.
        drains.keySet()
                .removeIf(host ->
                        !sameQuestion(looks.get(host), decision.queries().get(host)));
        looks = decision.queries();
        ClusterState state = decision.state();
        if (state == null) {
            engine.store.dropCluster(name);
            return null;
        }
        engine.store.put(name, state.record(), pki);
        tell(before, state.record());
        Stream.of(decision.due(), tasks.run(work(decision, desired, pki), decision.postponed()))
                .filter(Objects::nonNull)
                .forEach(timer::by);
        return state;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Components may be megabytes. The list stays the same object until a document
    // changes.
    private void look(DesiredState desired, ClusterFile.@Nullable Pki pki, SortedMap<String, HostRecord> hosts) {
        Cluster cluster = desired.clusters().get(name);
        channel.follow(cluster, pki);
        if (cluster == null) return;
        if (cluster.components() != components) digest = ClusterDecider.digest(cluster.components());
        components = cluster.components();
        List<Object> steps = hosts.values().stream()
                .filter(host -> host.membership() != null && host.membership().controlPlane())
                .<Object>map(host -> List.of(
                        requireNonNull(host.membership()),
                        host.excluded() != null,
                        Optional.ofNullable(host.departure()),
                        host.has(HostRecord.Mark.JOIN_MAY_RUN),
                        host.has(HostRecord.Mark.ASKS_FOR_TURN)))
                .toList();
        channel.watch(cluster.readyWhen(), ClusterDecider.controlPlane(name, desired, hosts), steps);
    }

    private Map<String, Supplier<CompletionStage<?>>> work(
            ClusterDecision decision, DesiredState desired, ClusterFile.@Nullable Pki pki) {
        Map<String, Supplier<CompletionStage<?>>> work = new TreeMap<>();
        ClusterLink link = channel.link();
        // A daemon that stood still may have been replaced, so it changes nothing until its next fetch shows that it
        // has not been.
        if (link != null && !engine.sync().mayBeReplaced())
            decision.tasks().forEach((key, task) -> work.put(key, () -> make(link, task.change())));
        if (link != null)
            looks.forEach((host, look) -> work.put(ClusterDecision.keyOf(look), () -> lookAt(link, host, look)));
        List<String> recipients = desired.policy().recipients();
        if (decision.pki() != ClusterDecision.PkiWork.NONE)
            work.put(ClusterDecision.PKI, () -> encryptPki(pki, recipients));
        return work;
    }

    private CompletionStage<?> lookAt(ClusterLink link, String host, DrainProgress.Query look) {
        return link.contents(look.node(), look.volumes())
                .thenAcceptAsync(
                        seen -> {
                            if (look.equals(looks.get(host)))
                                drains.put(
                                        host,
                                        DrainProgress.after(
                                                drains.get(host),
                                                seen,
                                                engine.ports.loop().now()));
                        },
                        engine.ports.loop());
    }

    private static boolean sameQuestion(DrainProgress.@Nullable Query one, DrainProgress.@Nullable Query other) {
        return one != null && other != null && one.node().equals(other.node()) && one.volumes() == other.volumes();
    }

    private CompletionStage<?> make(ClusterLink link, ClusterChange change) {
        if (!(change instanceof ClusterChange.Apply)) return link.make(change);
        String those = digest;
        // A failure may leave only some of the components applied, so the earlier digest is no longer true either.
        applied = null;
        return link.make(change).thenRunAsync(() -> applied = those, engine.ports.loop());
    }

    private CompletionStage<?> encryptPki(ClusterFile.@Nullable Pki old, List<String> recipients) {
        Clusters clusters = engine.ports.clusters();
        return (old == null ? clusters.newPki(name, recipients) : clusters.encryptAgain(old.armored(), recipients))
                .thenAcceptAsync(
                        armored -> {
                            ClusterFile file = engine.store.cluster(name);
                            if (!closed && file != null && Objects.equals(file.pki(), old))
                                engine.store.put(name, file.record(), new ClusterFile.Pki(armored, recipients));
                        },
                        engine.ports.loop());
    }

    /**
     * Logs the new lines of the cluster's status. Each line is logged once, however often it comes back before the
     * cluster is Ready.
     */
    private void tell(ClusterRecord before, ClusterRecord after) {
        if ((after.phase() == Phase.READY) != (before.phase() == Phase.READY) || told.size() > MESSAGES_KEPT)
            told.clear();
        List<String> known = before.lines();
        for (String line : after.lines()) {
            if (!known.contains(line) && told.add(line))
                engine.ports.listener().notice("Cluster " + name + ": " + line);
        }
    }
}
