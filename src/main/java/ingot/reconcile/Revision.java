package ingot.reconcile;

import ingot.decide.Exclusions;
import ingot.fleet.DesiredState;
import ingot.fleet.SourceFile;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.status.ClusterFile;
import ingot.status.Excluded;
import ingot.status.FleetFile;
import ingot.status.HostFile;
import ingot.status.HostRecord;
import ingot.status.Seal;
import ingot.status.StatusFiles;
import java.util.Collections;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One fetch, read. */
record Revision(Tips tips, DesiredState desired) {

    /** Who owns the fleet. A daemon's own commit counts whatever key signed it, and people's commits can't change that. */
    FleetFile.@Nullable Found owner(Seal seal) {
        FleetFile.Found written = StatusFiles.fleet(lastWritten(), seal);
        if (written != null) return written;
        FleetFile.Found atTip = StatusFiles.fleet(statusFiles(), seal);
        return atTip != null && atTip.verified() ? atTip : null;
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

    /** The record's exclusion is to be committed: it has no file, and nobody can have deleted one. */
    boolean lacksExclusion(String name, HostRecord record) {
        Excluded excluded = record.excluded();
        if (excluded == null || Exclusions.filed(desired, name, record.formerNames()) != null) return false;
        if (tips.lastWritten() == null) return true;
        if (!excluded.byIngot()) return false;
        // Record and file go into one commit, so the record there shows that the file has been there too.
        for (var file : StatusFiles.below(HostFile.FOLDER, lastWritten()).entrySet()) {
            String other = HostFile.nameAt(file.getKey());
            boolean sameHost =
                    other != null && (other.equals(name) || record.formerNames().contains(other));
            if (sameHost && HostFile.textOf(file.getValue()).contains(excluded.id())) return false;
        }
        return true;
    }
}
