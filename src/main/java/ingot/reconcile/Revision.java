package ingot.reconcile;

import ingot.decide.FleetSummary;
import ingot.decide.failure.ExclusionLookup;
import ingot.fleet.DesiredState;
import ingot.fleet.Exclusion;
import ingot.fleet.Problem;
import ingot.fleet.source.SourceFile;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.status.CommitTrust;
import ingot.status.file.ClusterFile;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of one fetch, with its documents parsed.
 *
 * @param desired the desired state; with {@code --allowed-signers} it comes from the trusted commits, which may be
 *     older than the tips
 * @param writtenBeneath ingot's last commit in the history that {@code desired} comes from
 * @param trust null if the daemon runs without {@code --allowed-signers}
 */
record Revision(
        Tips tips,
        DesiredState desired,
        @Nullable Snapshot writtenBeneath,
        @Nullable CommitTrust trust) {

    boolean refused() {
        return trust != null && !trust.refused().isEmpty();
    }

    /**
     * Returns the problems to show. If nothing was read because commits were refused, the hint about a wrong {@code
     * --path} is left out.
     */
    List<Problem> explained(List<Problem> problems) {
        return refused()
                ? problems.stream()
                        .filter(each -> !each.equals(FleetSummary.NO_DOCUMENTS))
                        .toList()
                : problems;
    }

    /**
     * Returns the fleet's record that says who owns the fleet, or null if there is none. A daemon's own commit counts
     * whichever key signed it, and people's commits can't change the owner.
     */
    FleetFile.@Nullable Found owner(RecordSignature signature) {
        FleetFile.Found written = StatusFiles.fleet(lastWritten(), signature);
        if (written != null && !mayHideSuccessor()) return written;
        FleetFile.Found atTip = StatusFiles.fleet(statusFiles(), signature);
        boolean counts = atTip != null
                && atTip.verified()
                && (written == null || atTip.file().epoch() > written.file().epoch());
        return counts ? atTip : written;
    }

    /**
     * Returns whether the tip may come from a later owner that runs without {@code --allowed-signers}. Such a daemon
     * does not sign its commits, so only the signature inside its fleet record reveals it.
     */
    boolean mayHideSuccessor() {
        return trust != null
                && !Objects.equals(
                        statusFiles().get(FleetFile.PATH), lastWritten().get(FleetFile.PATH));
    }

    /** Returns the folder of another fleet that contains this one, or null if there is none. */
    @Nullable
    String enclosingFleet() {
        String found = StatusFiles.enclosingFleet(tips.desired().around());
        return found != null || tips.status() == null
                ? found
                : StatusFiles.enclosingFleet(tips.status().around());
    }

    /** Returns the files of the branch that the status is pushed to. */
    SortedMap<String, SourceFile> statusFiles() {
        return filesOf(tips.status());
    }

    /** Returns the text of a file on that branch, or an empty text if there is none. */
    String textAt(String path) {
        SourceFile file = statusFiles().get(path);
        return file == null ? "" : HostFile.textOf(file);
    }

    /** Returns the files as of ingot's own last commit, before people changed any. */
    SortedMap<String, SourceFile> lastWritten() {
        return filesOf(tips.lastWritten());
    }

    /** Returns the paths of the records at the tip that are not in {@code kept}, and that may be deleted. */
    Set<String> recordsOtherThan(Set<String> kept) {
        Set<String> paths =
                new TreeSet<>(StatusFiles.below(HostFile.FOLDER, statusFiles()).keySet());
        paths.removeIf(path -> kept.contains(path) || HostFile.nameAt(path) == null);
        for (String path : StatusFiles.below(ClusterFile.FOLDER, statusFiles()).keySet()) {
            // A cluster's PKI is never deleted, and neither is the record beside it.
            String name = ClusterFile.nameAt(path);
            if (name != null && !kept.contains(path) && !statusFiles().containsKey(ClusterFile.pkiPath(name)))
                paths.add(path);
        }
        return paths;
    }

    static SortedMap<String, SourceFile> filesOf(@Nullable Snapshot snapshot) {
        return snapshot == null ? Collections.emptySortedMap() : snapshot.files();
    }

    /**
     * Returns whether the record has an exclusion whose file has yet to reach the desired state. The result is false if
     * a trusted person may have deleted the file to readmit the host.
     */
    boolean lacksExclusion(String name, HostRecord record) {
        return ExclusionLookup.filed(desired, name, record.formerNames()) == null
                && neverFiled(name, record, writtenBeneath);
    }

    /**
     * Returns whether the daemon must commit a file for the record's exclusion. A file that was committed after an
     * untrusted commit is not written again; the record keeps the host excluded until that file is trusted.
     */
    boolean owesExclusion(String name, HostRecord record) {
        if (trust == null) return lacksExclusion(name, record);
        Exclusion filed = ExclusionLookup.filed(desired, name, record.formerNames());
        // Put back a file that a rewind took away at once. Otherwise trusting the new history would readmit the host.
        boolean missing = filed == null
                ? neverFiled(name, record, writtenBeneath)
                : Stream.of(statusFiles(), tips.desired().files())
                        .noneMatch(files -> files.containsKey(filed.place().file()));
        return missing && neverFiled(name, record, tips.lastWritten());
    }

    private static boolean neverFiled(String name, HostRecord record, @Nullable Snapshot written) {
        Excluded excluded = record.excluded();
        if (excluded == null) return false;
        if (written == null) return true;
        if (!excluded.byIngot()) return false;
        // The record and the exclusion's file go into one commit, so a committed record with this id shows that the
        // file existed too.
        for (var file : StatusFiles.below(HostFile.FOLDER, written.files()).entrySet()) {
            String other = HostFile.nameAt(file.getKey());
            boolean sameHost =
                    other != null && (other.equals(name) || record.formerNames().contains(other));
            if (sameHost && HostFile.textOf(file.getValue()).contains(excluded.id())) return false;
        }
        return true;
    }
}
