package ingot.reconcile;

import static java.util.Objects.requireNonNullElse;

import ingot.decide.record.ForgetRules;
import ingot.decide.record.RecordMatcher;
import ingot.fleet.DesiredState;
import ingot.git.Changes;
import ingot.git.GitException;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.RecordVersion;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusYaml;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.MachineId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this daemon's records in memory, and writes them to the journal. Changes that come together are synced to disk
 * together.
 */
final class RecordStore {
    private static final String MARK = "journal.yaml";
    private static final int FORMAT = 1;
    private static final Duration RETRY = Duration.ofSeconds(1);

    /**
     * The content of the journal's own file. The sequence number is kept here, so that it does not fall when records
     * are dropped. {@code watchedAt} is the time of the last {@link Heartbeat}.
     */
    record Mark(int formatVersion, long sequence, @Nullable Instant watchedAt) {}

    private final class Entry {
        final HostFile file;
        /**
         * The sequence number of the record's last change. {@code vitalChange} is that of its last {@link #vital}
         * change.
         */
        final long changed;

        final long vitalChange;
        private @Nullable String text;

        Entry(HostFile file, long changed, long vitalChange) {
            this.file = file;
            this.changed = changed;
            this.vitalChange = vitalChange;
        }

        String text() {
            if (text == null) text = file.render(signature);
            return text;
        }
    }

    final RecordSignature signature;
    private final Ports ports;
    private final Runnable onChange;
    private final Runnable onJournal;
    private final LoopTimer writer;
    private final SortedMap<String, HostRecord> records = new TreeMap<>();
    private final Map<String, Entry> entries = new HashMap<>();
    private final SortedMap<String, ClusterFile> clusters = new TreeMap<>();
    private final Map<String, Long> clusterVitals = new HashMap<>();
    private final List<ClusterFile.Found> unverifiedClusters = new ArrayList<>();
    private final List<HostFile.Found> unverifiedHosts = new ArrayList<>();
    private final Set<String> unverifiedPaths = new HashSet<>();
    private final Map<String, Supplier<@Nullable String>> unwritten = new HashMap<>();
    private final NavigableMap<Long, CompletableFuture<Void>> awaited = new TreeMap<>();
    private @Nullable FleetFile fleet;
    private long sequence;
    private long journaled;
    private long claims;
    private @Nullable Instant watchedAt;
    private boolean writing;
    private @Nullable Finding obstacle;

    RecordStore(Ports ports, Runnable onChange, Runnable onJournal) {
        this.ports = ports;
        this.onChange = onChange;
        this.onJournal = onJournal;
        this.signature = RecordSignature.of(text -> ports.signer().sign("record", text));
        this.writer = new LoopTimer(ports.loop(), this::write);
    }

    /**
     * Loads the journal's files. Returns false if a later release wrote them in a format that this release can't read.
     */
    boolean load(Map<String, String> files) {
        Mark mark = files.containsKey(MARK) ? StatusYaml.read(files.get(MARK), Mark.class) : null;
        if (mark != null && mark.formatVersion() > FORMAT) return false;
        journaled = sequence = mark == null ? 0 : mark.sequence();
        watchedAt = mark == null ? null : mark.watchedAt();
        FleetFile.Found own =
                files.containsKey(FleetFile.PATH) ? FleetFile.read(files.get(FleetFile.PATH), signature) : null;
        if (own != null && own.tooNew()) return false;
        if (own != null && own.verified()) fleet = own.file();
        HostFile.read(files, text -> text, signature).forEach((path, found) -> {
            String name = found.file().name();
            if (found.verified()) {
                records.put(name, found.file().record());
                entries.put(name, new Entry(found.file(), sequence, sequence));
            } else {
                unverifiedHosts.add(found);
                unverifiedPaths.add(path);
            }
        });
        for (ClusterFile.Found found : ClusterFile.read(files, signature)) {
            if (found.verified()) clusters.put(found.file().name(), found.file());
            else unverifiedClusters.add(found);
        }
        clusters.keySet().forEach(name -> clusterVitals.put(name, sequence));
        // If any record fails its signature check, the daemon claims the fleet anew, which chooses the best copy of
        // each record.
        if (!unverifiedHosts.isEmpty() || !unverifiedClusters.isEmpty()) fleet = null;
        return true;
    }

    SortedMap<String, HostRecord> records() {
        return Collections.unmodifiableSortedMap(records);
    }

    HostRecord record(String name) {
        return records.getOrDefault(name, HostRecord.NEW);
    }

    @Nullable
    HostFile file(String name) {
        Entry entry = entries.get(name);
        return entry == null ? null : entry.file;
    }

    /** Returns every host record in the journal, verified or not, for comparison with the copies in the repository. */
    List<HostFile.Found> copies() {
        List<HostFile.Found> copies = new ArrayList<>(unverifiedHosts);
        entries.values().forEach(entry -> copies.add(new HostFile.Found(entry.file, true)));
        return copies;
    }

    /** Returns the text of each record's file, by path. */
    Map<String, String> texts() {
        Map<String, String> texts = new HashMap<>();
        entries.values().forEach(entry -> texts.put(entry.file.path(), entry.text()));
        clusters.values().forEach(file -> texts.putAll(file.render(signature)));
        return texts;
    }

    /** Returns the fleet's record, or null until this data directory has owned the fleet. */
    @Nullable
    FleetFile fleet() {
        return fleet;
    }

    List<String> forgotten() {
        return fleet == null ? List.of() : fleet.forgotten();
    }

    long epoch() {
        return fleet == null ? 0 : fleet.epoch();
    }

    /** Returns a counter that rises whenever a record's claim to a machine changes. */
    long claims() {
        return claims;
    }

    long sequence() {
        return sequence;
    }

    /** Returns the last time at which a daemon with this journal is known to have watched the machines. */
    Instant watchedAt() {
        return requireNonNullElse(watchedAt, Instant.EPOCH);
    }

    void watched(Instant wallClock) {
        watchedAt = wallClock;
        if (!writing) writer.by(ports.loop().now());
    }

    /** Returns why the journal can't be written, or null if it can. */
    @Nullable
    Finding obstacle() {
        return obstacle;
    }

    void put(String name, HostRecord record) {
        if (!record.equals(records.get(name)))
            put(new HostFile(name, new RecordVersion(epoch(), sequence + 1), record));
    }

    /** Applies the change to every host's record. */
    void change(UnaryOperator<HostRecord> change) {
        new TreeMap<>(records()).forEach((name, record) -> put(name, change.apply(record)));
    }

    /** Stores a record under the version that it already has. */
    void put(HostFile file) {
        Entry old = entries.get(file.name());
        sequence = Math.max(sequence + 1, file.version().sequence());
        boolean sameVitals = old != null && !vital(old.file.record(), file.record());
        Entry entry = new Entry(file, sequence, old != null && sameVitals ? old.vitalChange : sequence);
        if (old != null && !RecordMatcher.sameClaim(old.file.record(), file.record())) claims++;
        entries.put(file.name(), entry);
        records.put(file.name(), file.record());
        if (old != null) unwritten.put(old.file.path(), () -> null);
        changed(file.path(), entry::text);
    }

    void drop(String name) {
        Entry old = entries.remove(name);
        if (old == null) return;
        records.remove(name);
        sequence++;
        changed(old.file.path(), () -> null);
    }

    /** Drops the record of a host that has left the fleet, and keeps its traces in case a revert brings the host back. */
    void forget(String name) {
        MachineId machine = record(name).machine();
        // An empty slot leaves no trace, so that the machine which fills it is treated as new.
        if (fleet != null && machine != null && (machine.bootMac() != null || ForgetRules.guardsData(record(name))))
            put(fleet.forgetting(Stream.of(machine.bootMac(), record(name).bootPort(), machine.traceOfBmc())
                    .filter(Objects::nonNull)
                    .toList()));
        drop(name);
    }

    /** Drops the record of a host whose machine was not erased, and keeps enough to recognise the host again. */
    void forgetOnRequest(DesiredState desired, String name) {
        if (fleet != null) put(fleet.forgetting(ForgetRules.traces(desired, name, record(name))));
        forget(name);
    }

    SortedMap<String, ClusterFile> clusters() {
        return Collections.unmodifiableSortedMap(clusters);
    }

    @Nullable
    ClusterFile cluster(String name) {
        return clusters.get(name);
    }

    SortedMap<String, ClusterRecord> clusterRecords() {
        SortedMap<String, ClusterRecord> records = new TreeMap<>();
        clusters.forEach((name, file) -> records.put(name, file.record()));
        return Collections.unmodifiableSortedMap(records);
    }

    List<ClusterFile.Found> clusterCopies() {
        List<ClusterFile.Found> copies = new ArrayList<>(unverifiedClusters);
        clusters.values().forEach(file -> copies.add(new ClusterFile.Found(file, true)));
        return copies;
    }

    void put(String name, ClusterRecord record, ClusterFile.@Nullable Pki pki) {
        ClusterFile old = clusters.get(name);
        if (old == null || !old.record().equals(record) || !Objects.equals(old.pki(), pki))
            put(new ClusterFile(name, new RecordVersion(epoch(), sequence + 1), record, pki));
    }

    void put(ClusterFile file) {
        ClusterFile old = clusters.put(file.name(), file);
        sequence = Math.max(sequence + 1, file.version().sequence());
        if (old == null || !old.essentials().equals(file.essentials())) clusterVitals.put(file.name(), sequence);
        unwritten.put(ClusterFile.pkiPath(file.name()), () -> null);
        file.render(signature).forEach((path, text) -> changed(path, () -> text));
    }

    void dropCluster(String name) {
        if (clusters.remove(name) == null) return;
        clusterVitals.remove(name);
        sequence++;
        changed(ClusterFile.path(name), () -> null);
    }

    boolean clusterVitalsAsOf(String name, long asOf) {
        return clusterVitals.getOrDefault(name, Long.MAX_VALUE) <= asOf;
    }

    void put(FleetFile file) {
        if (file.equals(fleet)) return;
        if (fleet == null) forgetUnverified();
        fleet = file;
        sequence++;
        changed(FleetFile.PATH, () -> file.render(signature));
    }

    private void forgetUnverified() {
        unverifiedPaths.forEach(path -> unwritten.putIfAbsent(path, () -> null));
        unverifiedPaths.clear();
        unverifiedHosts.clear();
        unverifiedClusters.clear();
    }

    /**
     * Returns whether the change is vital: one that must be pushed before ingot acts on it, so that the next owner
     * knows of it.
     */
    static boolean vital(HostRecord before, HostRecord after) {
        Attempt was = before.attempt();
        Attempt now = after.attempt();
        boolean sameAttempt = (was == null || now == null)
                ? was == null && now == null
                : was.id().equals(now.id())
                        && Objects.equals(was.permit(), now.permit())
                        && (was.active() || !now.active());
        return !sameAttempt
                || !Objects.equals(before.install(), after.install())
                || !Objects.equals(before.membership(), after.membership())
                || !Objects.equals(before.departure(), after.departure())
                || !before.flashes().equals(after.flashes())
                || before.has(HostRecord.Mark.IN_MEMORY) != after.has(HostRecord.Mark.IN_MEMORY);
    }

    /** Returns whether the host's last vital change has that sequence number or an earlier one. */
    boolean vitalsAsOf(String name, long asOf) {
        Entry entry = entries.get(name);
        return entry != null && entry.vitalChange <= asOf;
    }

    /** Returns whether the host's latest record is in the journal. */
    boolean durable(String name) {
        Entry entry = entries.get(name);
        return entry != null && entry.changed <= journaled;
    }

    /**
     * Returns a stage that completes on the loop once every change so far is in the journal, and fails if a write
     * fails.
     */
    CompletionStage<Void> flushed() {
        if (journaled >= sequence) return CompletableFuture.completedFuture(null);
        return awaited.computeIfAbsent(sequence, key -> new CompletableFuture<>());
    }

    private void changed(String path, Supplier<@Nullable String> text) {
        unwritten.put(path, text);
        if (!writing && obstacle == null) writer.by(ports.loop().now());
        onChange.run();
    }

    private void write() {
        Map<String, Supplier<@Nullable String>> batch = new HashMap<>(unwritten);
        unwritten.clear();
        long upTo = sequence;
        Map<String, String> written = new HashMap<>(Map.of(MARK, StatusYaml.write(new Mark(FORMAT, upTo, watchedAt))));
        Set<String> deleted = new HashSet<>();
        batch.forEach((path, source) -> {
            String text = source.get();
            if (text == null) deleted.add(path);
            else written.put(path, text);
        });
        writing = true;
        Futures.onLoop(ports.loop(), ports.journal().write(new Changes(written, deleted)), (done, error) -> {
            writing = false;
            if (error == null) {
                journaled = upTo;
                obstacle = null;
            } else {
                batch.forEach(unwritten::putIfAbsent);
                obstacle = new Finding(
                        Reason.STATUS_NOT_WRITABLE,
                        "The data directory can't be written, so nothing is done until it can: "
                                + Futures.cause(error).getMessage());
            }
            if (!unwritten.isEmpty() || error != null)
                writer.by(ports.loop().now().plus(error == null ? Duration.ZERO : RETRY));
            onJournal.run();
            settle(error == null ? awaited.headMap(upTo, true) : awaited);
        });
    }

    private void settle(Map<Long, CompletableFuture<Void>> due) {
        List<CompletableFuture<Void>> futures = List.copyOf(due.values());
        due.clear();
        for (CompletableFuture<Void> future : futures) {
            if (obstacle == null) future.complete(null);
            else future.completeExceptionally(new GitException(GitException.Kind.REFUSED, obstacle.message()));
        }
    }
}
