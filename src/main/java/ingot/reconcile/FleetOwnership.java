package ingot.reconcile;

import ingot.decide.confirm.HostClearance;
import ingot.decide.record.RecordRecovery;
import ingot.fleet.source.SourceFile;
import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.Remote;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.status.FleetStatus;
import ingot.status.RecordVersion;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this daemon owns the fleet and may act, and prepares the commit with which it takes the fleet over
 * from another daemon.
 */
final class FleetOwnership {
    sealed interface Verdict {}

    record Owned() implements Verdict {}

    record Lost(String why) implements Verdict {}

    /**
     * This daemon must push these files to become the owner. {@code fresh} says that no other daemon has left any
     * status here.
     */
    record Claim(FleetFile fleet, List<HostFile> records, List<ClusterFile> clusters, boolean fresh)
            implements Verdict {
        Changes changes(Revision base, RecordSignature signature) {
            Map<String, String> written = new HashMap<>(Map.of(FleetFile.PATH, fleet.render(signature)));
            // The claim includes the records, because the next owner will look for them in ingot's last commit.
            records.forEach(file -> written.put(file.path(), file.render(signature)));
            clusters.forEach(file -> written.putAll(file.render(signature)));
            return new Changes(written, base.recordsOtherThan(written.keySet()));
        }
    }

    static final String TOO_NEW =
            "The status was written by a later release of ingot, in a format that this release can't read. Run the later release.";

    private final Ports ports;
    private final RecordStore store;
    private final KeyCheck keyCheck;
    private final String id;
    private final RecordVersion atStart;
    private final boolean elected;
    private boolean mayReclaim;
    private boolean mustClaim;
    private @Nullable String compared;

    /** The store must have been loaded. */
    FleetOwnership(Ports ports, RecordStore store, KeyCheck keyCheck, Options options) {
        this.keyCheck = keyCheck;
        this.ports = ports;
        this.store = store;
        this.mayReclaim = options.claim();
        this.elected = options.elected();
        // Under a Lease the daemon claims the fleet even from itself, because only that push locks out a leader that is
        // merely paused.
        this.mustClaim = elected;
        this.id = store.fleet() == null ? ports.newId() : store.fleet().owner();
        this.atStart = new RecordVersion(store.epoch(), store.sequence());
    }

    /**
     * Returns whether an earlier run's last fetch shows a later epoch than the journal. A replaced daemon can start in
     * that state again and again, because its service manager restarts it.
     */
    static boolean wasReplaced(Remote remote, RecordStore store) {
        Tips tips = remote.cached();
        try {
            FleetFile.Found found =
                    tips == null ? null : StatusFiles.fleet(Revision.filesOf(tips.status()), store.signature);
            return found != null && found.file().epoch() > store.epoch();
        } catch (GitException damaged) {
            // The first fetch replaces a damaged clone.
            return false;
        }
    }

    Verdict judge(Revision revision) {
        Snapshot written = revision.tips().lastWritten();
        if (written != null && written.commit().equals(compared) && !revision.mayHideSuccessor()) return new Owned();
        FleetFile.Found found = revision.owner(store.signature);
        if (found != null && found.tooNew()) return new Lost(TOO_NEW);
        FleetFile theirs = found == null ? null : found.file();
        if (store.fleet() == null || mustClaim) return claim(revision, theirs);
        if (theirs == null || isStillOwner(revision)) return compare(revision);
        if (mayReclaim) return claim(revision, theirs);
        return new Lost("Another daemon has taken this fleet over (epoch %d). %s"
                .formatted(
                        theirs.epoch(),
                        elected
                                ? "Whichever replica next wins the Lease takes it back."
                                : "To take the fleet back, stop that daemon and start this one with --claim."));
    }

    /**
     * Returns whether this daemon is still the owner according to the revision. An older epoch means that the branch
     * was rewound, which the next push repairs.
     */
    boolean isStillOwner(Revision revision) {
        if (mustClaim) return false;
        FleetFile.Found found = revision.owner(store.signature);
        if (found == null) return true;
        FleetFile theirs = found.file();
        return !found.tooNew()
                && (theirs.epoch() < store.epoch()
                        || (theirs.epoch() == store.epoch() && theirs.owner().equals(id)));
    }

    /**
     * Compares the records in the repository with this daemon's own. At the first comparison, a newer record there
     * means that the data directory was restored from a backup. Later it means that a copy of this daemon is running.
     */
    private Verdict compare(Revision revision) {
        Snapshot written = revision.tips().lastWritten();
        boolean first = compared == null;
        String commit = written == null ? "" : written.commit();
        if (commit.equals(compared)) return new Owned();
        List<HostFile.Found> newer = new ArrayList<>();
        Map<String, String> own = store.texts();
        SortedMap<String, SourceFile> files = new TreeMap<>(StatusFiles.below(HostFile.FOLDER, revision.lastWritten()));
        files.entrySet().removeIf(file -> HostFile.textOf(file.getValue()).equals(own.get(file.getKey())));
        if (first) resume(revision);
        for (HostFile.Found copy : StatusFiles.hosts(files, store.signature)) {
            HostFile mine = store.file(copy.file().name());
            if (copy.verified() && copy.file().version().after(known(first, mine == null ? null : mine.version())))
                newer.add(copy);
            else if (copy.verified() && mine != null)
                store.put(
                        mine.name(),
                        RecordRecovery.withProgressOf(mine.record(), copy.file().record(), store.forgotten()));
        }
        List<ClusterFile> newerClusters = new ArrayList<>();
        for (ClusterFile.Found copy : StatusFiles.clusters(revision.lastWritten(), store.signature)) {
            ClusterFile mine = store.cluster(copy.file().name());
            if (copy.verified() && copy.file().version().after(known(first, mine == null ? null : mine.version())))
                newerClusters.add(copy.file());
        }
        if (!first && !(newer.isEmpty() && newerClusters.isEmpty())) {
            return new Lost("Another daemon is running with a copy of this data directory. Give each daemon its own.");
        }
        if (!newer.isEmpty()) {
            newer.forEach(copy -> store.put(copy.file()));
            keepOnly(RecordRecovery.among(
                            List.of(store.copies(), StatusFiles.hosts(revision.lastWritten(), store.signature)))
                    .keySet());
        }
        newerClusters.forEach(store::put);
        compared = commit;
        mayReclaim = false;
        return new Owned();
    }

    /** Checks each active attempt in the journal against what the earlier run pushed of it. */
    private void resume(Revision revision) {
        for (HostFile.Found own : store.copies()) {
            HostFile file = own.file();
            if (file.record().activeAttempt() == null) continue;
            SourceFile copy = revision.lastWritten().get(file.path());
            List<HostFile.Found> pushed = copy == null
                    ? List.of()
                    : List.of(HostFile.read(file.name(), HostFile.textOf(copy), store.signature));
            store.put(file.name(), HostClearance.resumed(file.record(), pushed));
        }
    }

    private RecordVersion known(boolean first, @Nullable RecordVersion own) {
        return first ? atStart : own != null ? own : new RecordVersion(store.epoch(), store.sequence());
    }

    private Verdict claim(Revision revision, @Nullable FleetFile theirs) {
        // The key is checked only before a claim. Otherwise anyone could stop the owner by pushing a wrongly signed
        // status.
        String wrongKey = keyCheck.beforeClaim(revision, store.epoch());
        if (wrongKey != null) return new Lost(wrongKey);
        Snapshot tip = revision.tips().status();
        Snapshot written = revision.tips().lastWritten();
        List<List<HostFile.Found>> sources =
                new ArrayList<>(List.of(StatusFiles.hosts(revision.statusFiles(), store.signature)));
        if (written != null && (tip == null || !tip.commit().equals(written.commit())))
            sources.add(StatusFiles.hosts(written.files(), store.signature));
        // A new status branch starts from the status on the watched branch.
        if (theirs == null)
            sources.add(StatusFiles.hosts(revision.tips().desired().files(), store.signature));
        List<ClusterFile.Found> clusterCopies =
                new ArrayList<>(StatusFiles.clusters(revision.statusFiles(), store.signature));
        clusterCopies.addAll(StatusFiles.clusters(revision.lastWritten(), store.signature));
        if (theirs == null)
            clusterCopies.addAll(StatusFiles.clusters(revision.tips().desired().files(), store.signature));
        // With --allowed-signers, take only records with a good signature. Anyone may have added the others, and a
        // forged cluster record could bring its own certificate authority.
        if (revision.trust() != null && written != null) {
            sources.replaceAll(
                    source -> source.stream().filter(HostFile.Found::verified).toList());
            clusterCopies.removeIf(copy -> !copy.verified());
        }
        boolean fresh = theirs == null
                && clusterCopies.isEmpty()
                && store.clusterCopies().stream().allMatch(ClusterFile.Found::verified)
                && sources.stream().allMatch(List::isEmpty)
                && store.copies().stream().allMatch(HostFile.Found::verified);
        // This process pushed an earlier claim and never got the answer, so it has acted on none of the attempts in
        // that claim.
        boolean unanswered =
                store.fleet() == null && theirs != null && theirs.owner().equals(id);
        List<HostFile.Found> pushed =
                unanswered ? List.of() : sources.stream().flatMap(List::stream).toList();
        sources.add(
                0,
                theirs != null && theirs.epoch() > store.epoch()
                        ? RecordRecovery.withoutForgotten(store.copies(), sources, theirs.forgotten())
                        : store.copies());
        clusterCopies.addAll(0, store.clusterCopies());
        Collection<HostFile.Found> chosen = RecordRecovery.among(sources).values();
        long epoch = 1
                + LongStream.concat(
                                LongStream.of(store.epoch(), theirs == null ? 0 : theirs.epoch()),
                                chosen.stream()
                                        .filter(HostFile.Found::verified)
                                        .mapToLong(copy -> copy.file().version().epoch()))
                        .max()
                        .orElseThrow();
        List<String> forgotten = Stream.concat(
                        store.forgotten().stream(), theirs == null ? Stream.of() : theirs.forgotten().stream())
                .toList();
        List<HostFile> records =
                RecordRecovery.inherit(chosen, sources, pushed, forgotten, new RecordVersion(epoch, 0));
        // Confirmations get a new id, because a rewind may have brought back an id that a confirmation has already
        // used.
        var confirmations = new FleetFile.Confirmations(
                ports.newId(), List.copyOf(new TreeSet<>(revision.desired().confirmations())));
        return new Claim(
                new FleetFile(
                                id,
                                epoch,
                                confirmations,
                                theirs == null ? List.of() : theirs.forgotten(),
                                theirs != null && theirs.mayHideTakeovers(),
                                (theirs == null ? FleetStatus.NONE : theirs.status()).with(revision.trust()))
                        .forgetting(store.forgotten()),
                records,
                RecordRecovery.clusters(clusterCopies, new RecordVersion(epoch, 0)),
                fresh);
    }

    /** Takes on the claim's records, once the claim has been pushed. */
    void won(Claim claim) {
        store.put(claim.fleet());
        mustClaim = false;
        mayReclaim = false;
        // In a fresh fleet, keep the store's records, which may have moved on while the claim was being pushed.
        if (claim.fresh()) return;
        claim.records().forEach(store::put);
        claim.clusters().forEach(store::put);
        keepOnly(claim.records().stream().map(HostFile::name).collect(Collectors.toSet()));
    }

    /** Notes that this daemon has just made the last status commit, so that there is no need to compare it. */
    void wrote(Tips tips) {
        compared = tips.lastWritten() == null ? "" : tips.lastWritten().commit();
    }

    private void keepOnly(Set<String> names) {
        List.copyOf(store.records().keySet()).stream()
                .filter(name -> !names.contains(name))
                .forEach(store::drop);
    }
}
