package ingot.reconcile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.decide.ClusterDecision;
import ingot.decide.ClusterSituation;
import ingot.decide.ClusterState;
import ingot.decide.DecideCluster;
import ingot.decide.DrainProgress;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.status.ClusterChange;
import ingot.status.ClusterFile;
import ingot.status.ClusterRecord;
import ingot.status.ClusterView;
import ingot.status.HostRecord;
import ingot.status.Phase;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks after one cluster: gathers what has been seen, asks {@link DecideCluster}, records the decision, and then acts on it. */
final class ClusterTender {
    private static final int MESSAGES_KEPT = 1000;

    final ClusterLine line;
    private final Engine engine;
    private final String name;
    private final Alarm alarm;
    private final ChoreList chores;
    private final Set<String> told = new HashSet<>();
    private final Map<String, DrainProgress> drains = new HashMap<>();
    private Map<String, DrainProgress.Look> looks = Map.of();
    private @Nullable Instant since;
    private List<Cluster.Manifest> components = List.of();
    private String digest = DecideCluster.digest(List.of());
    private @Nullable String applied;
    private boolean closed;

    ClusterTender(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        Runnable wake = engine.roster::recordsChanged;
        this.line = new ClusterLine(engine, wake);
        this.alarm = new Alarm(engine.ports.loop(), wake);
        this.chores = new ChoreList(engine.ports, wake);
    }

    void restart() {
        since = null;
    }

    void close() {
        closed = true;
        alarm.set(null);
        line.close();
    }

    /** Absent if the cluster has been forgotten. */
    @Nullable
    ClusterState step(DesiredState desired, SortedMap<String, HostRecord> hosts) {
        Instant now = engine.ports.loop().now();
        ClusterFile file = engine.ledger.cluster(name);
        ClusterRecord before = file == null ? ClusterRecord.NEW : file.record();
        ClusterFile.Pki pki = file == null ? null : file.pki();
        look(desired, pki, hosts);
        ClusterView view = line.view();
        alarm.set(null);
        ClusterDecision decision = DecideCluster.next(new ClusterSituation(
                name,
                desired,
                before,
                pki,
                hosts,
                view,
                line.secretMissing(),
                engine.ledger.clusterVitalsAsOf(name, engine.sync().pushedAsOf()),
                digest,
                applied,
                chores.refusals(),
                chores.done(),
                Map.copyOf(drains),
                line.lingering(view, alarm),
                line.openedAt(),
                requireNonNullElse(since, now),
                now,
                engine.ports.loop().wallClock(),
                engine.clusters::tokenSecret));
        since = decision.deadlineRuns() ? requireNonNullElse(since, now) : null;
        // What an earlier look found counts only while the same is asked of the same Node.
        drains.keySet()
                .removeIf(
                        host -> !sameQuestion(looks.get(host), decision.looks().get(host)));
        looks = decision.looks();
        ClusterState state = decision.state();
        if (state == null) {
            engine.ledger.dropCluster(name);
            return null;
        }
        engine.ledger.put(name, state.record(), pki);
        tell(before, state.record());
        Stream.of(decision.due(), chores.run(work(decision, desired, pki)))
                .filter(Objects::nonNull)
                .forEach(alarm::by);
        return state;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Components may be megabytes, and the list is the same until a document changes.
    private void look(DesiredState desired, ClusterFile.@Nullable Pki pki, SortedMap<String, HostRecord> hosts) {
        Cluster cluster = desired.clusters().get(name);
        line.follow(cluster, pki);
        if (cluster == null) return;
        if (cluster.components() != components) digest = DecideCluster.digest(cluster.components());
        components = cluster.components();
        List<Object> steps = hosts.values().stream()
                .filter(host -> host.membership() != null && host.membership().controlPlane())
                .<Object>map(host -> List.of(
                        requireNonNull(host.membership()),
                        host.excluded() != null,
                        Optional.ofNullable(host.departure()),
                        host.has(HostRecord.Mark.ASKS_FOR_TURN)))
                .toList();
        line.watch(cluster.readyWhen(), DecideCluster.controlPlane(name, desired, hosts), steps);
    }

    private Map<String, Supplier<CompletionStage<?>>> work(
            ClusterDecision decision, DesiredState desired, ClusterFile.@Nullable Pki pki) {
        Map<String, Supplier<CompletionStage<?>>> work = new TreeMap<>();
        ClusterLink link = line.link();
        // A daemon that stood still may have been replaced, and finds that out with its next fetch.
        if (link != null && !engine.sync().inDoubt())
            decision.chores().forEach((key, chore) -> work.put(key, () -> make(link, chore.change())));
        if (link != null)
            looks.forEach((host, look) -> work.put(ClusterDecision.keyOf(look), () -> lookAt(link, host, look)));
        List<String> recipients = desired.policy().recipients();
        if (decision.pki() != ClusterDecision.PkiWork.NONE) work.put(ClusterDecision.PKI, () -> seal(pki, recipients));
        return work;
    }

    private CompletionStage<?> lookAt(ClusterLink link, String host, DrainProgress.Look look) {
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

    private static boolean sameQuestion(DrainProgress.@Nullable Look one, DrainProgress.@Nullable Look other) {
        return one != null && other != null && one.node().equals(other.node()) && one.volumes() == other.volumes();
    }

    private CompletionStage<?> make(ClusterLink link, ClusterChange change) {
        if (!(change instanceof ClusterChange.Apply)) return link.make(change);
        String those = digest;
        // A failure may leave some of them applied, so whatever was there before no longer is.
        applied = null;
        return link.make(change).thenRunAsync(() -> applied = those, engine.ports.loop());
    }

    private CompletionStage<?> seal(ClusterFile.@Nullable Pki old, List<String> recipients) {
        Clusters clusters = engine.ports.clusters();
        return (old == null ? clusters.newPki(name, recipients) : clusters.sealAgain(old.armored(), recipients))
                .thenAcceptAsync(
                        armored -> {
                            ClusterFile file = engine.ledger.cluster(name);
                            if (!closed && file != null && Objects.equals(file.pki(), old))
                                engine.ledger.put(name, file.record(), new ClusterFile.Pki(armored, recipients));
                        },
                        engine.ports.loop());
    }

    /** Each message is logged once, however often it comes back before the cluster is Ready. */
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
