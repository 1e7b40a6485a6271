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
 * One fetch, read.
 *
 * @param desired with {@code --allowed-signers}, that of the trusted commits, which may lie beneath the tips
 * @param writtenBeneath ingot's last commit in the history that {@code desired} comes from
 * @param trust absent without that flag
 */
record Revision(
        Tips tips,
        DesiredState desired,
        @Nullable Snapshot writtenBeneath,
        @Nullable CommitTrust trust) {

    boolean refused() {
        return trust != null && !trust.refused().isEmpty();
    }

    /** Leaves out the hint at a wrong {@code --path} where a refusal is why nothing was read. */
    List<Problem> explained(List<Problem> problems) {
        return refused()
                ? problems.stream()
                        .filter(each -> !each.equals(FleetSummary.NO_DOCUMENTS))
                        .toList()
                : problems;
    }

    /** Who owns the fleet. A daemon's own commit counts whatever key signed it, and people's commits can't change that. */
    FleetFile.@Nullable Found owner(RecordSignature signature) {
        FleetFile.Found written = StatusFiles.fleet(lastWritten(), signature);
        if (written != null && !mayHideSuccessor()) return written;
        FleetFile.Found atTip = StatusFiles.fleet(statusFiles(), signature);
        boolean counts = atTip != null
                && atTip.verified()
                && (written == null || atTip.file().epoch() > written.file().epoch());
        return counts ? atTip : written;
    }

    /** A successor that asks for no signatures makes none, so only its seal shows it. */
    boolean mayHideSuccessor() {
        return trust != null
                && !Objects.equals(
                        statusFiles().get(FleetFile.PATH), lastWritten().get(FleetFile.PATH));
    }

    /** The folder of a fleet that this one lies in, if there is one. */
    @Nullable
    String enclosingFleet() {
        String found = StatusFiles.enclosingFleet(tips.desired().around());
        return found != null || tips.status() == null
                ? found
                : StatusFiles.enclosingFleet(tips.status().around());
    }

    /** The files of the branch that takes the status. */
    SortedMap<String, SourceFile> statusFiles() {
        return filesOf(tips.status());
    }

    /** Those of ingot's own last commit, before people changed them. */
    SortedMap<String, SourceFile> lastWritten() {
        return filesOf(tips.lastWritten());
    }

    /** The paths of the records at the tip that are not among these. */
    Set<String> recordsOtherThan(Set<String> kept) {
        Set<String> paths =
                new TreeSet<>(StatusFiles.below(HostFile.FOLDER, statusFiles()).keySet());
        paths.removeIf(path -> kept.contains(path) || HostFile.nameAt(path) == null);
        for (String path : StatusFiles.below(ClusterFile.FOLDER, statusFiles()).keySet()) {
            // A PKI is never deleted, nor the record beside it.
            String name = ClusterFile.nameAt(path);
            if (name != null && !kept.contains(path) && !statusFiles().containsKey(ClusterFile.pkiPath(name)))
                paths.add(path);
        }
        return paths;
    }

    static SortedMap<String, SourceFile> filesOf(@Nullable Snapshot snapshot) {
        return snapshot == null ? Collections.emptySortedMap() : snapshot.files();
    }

    /** The record's exclusion has no file in desired state, and nobody who is trusted can have deleted one. */
    boolean lacksExclusion(String name, HostRecord record) {
        return ExclusionLookup.filed(desired, name, record.formerNames()) == null
                && neverFiled(name, record, writtenBeneath);
    }

    /** It is to be committed. One that lies above an untrusted commit has been, and holds by its record meanwhile. */
    boolean owesExclusion(String name, HostRecord record) {
        if (trust == null) return lacksExclusion(name, record);
        Exclusion filed = ExclusionLookup.filed(desired, name, record.formerNames());
        // One that a rewind took away is put back at once, or to trust the new history would readmit the host.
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
        // Record and file go into one commit, so the record there shows that the file has been there too.
        for (var file : StatusFiles.below(HostFile.FOLDER, written.files()).entrySet()) {
            String other = HostFile.nameAt(file.getKey());
            boolean sameHost =
                    other != null && (other.equals(name) || record.formerNames().contains(other));
            if (sameHost && HostFile.textOf(file.getValue()).contains(excluded.id())) return false;
        }
        return true;
    }
}
