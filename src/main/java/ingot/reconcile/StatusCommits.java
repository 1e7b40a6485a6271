package ingot.reconcile;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.decide.record.SpentDecisions;
import ingot.fleet.source.SourceFile;
import ingot.git.Changes;
import ingot.reconcile.discovery.Discoverer;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import ingot.status.file.ClusterFile;
import ingot.status.file.CommitMessage;
import ingot.status.file.DecisionFiles;
import ingot.status.file.DiscoveredFiles;
import ingot.status.file.FleetFile;
import ingot.status.file.HostFile;
import ingot.status.file.StatusFiles;
import ingot.status.file.StatusPage;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the commit that brings the status in the repository into line with the {@link RecordStore}. */
final class StatusCommits {
    record Commit(Changes changes, String message) {}

    /**
     * Remembers that the repository's file with that id contains that text, so that the file need not be read again.
     */
    private record Known(String id, String text) {}

    private final RecordStore store;
    private final Discoverer discovery;
    private final Map<String, Known> known = new HashMap<>();
    private @Nullable Revision agreedRevision;
    private long agreedSequence;

    StatusCommits(RecordStore store, Discoverer discovery) {
        this.store = store;
        this.discovery = discovery;
    }

    /** Returns the next status commit, or null if the repository is up to date. */
    @SuppressWarnings("ReferenceEquality") // The reader returns the same object until a branch moves.
    @Nullable
    Commit next(Revision revision, FleetFile fleet) {
        long sequence = store.sequence() + discovery.version();
        if (revision == agreedRevision && sequence == agreedSequence) return null;
        Map<String, String> wanted = store.texts();
        wanted.putAll(discovery.files());
        wanted.put(FleetFile.PATH, fleet.render(store.signature));
        wanted.put(StatusPage.PATH, StatusPage.render(fleet.status(), store.records(), store.clusterRecords()));
        SortedMap<String, SourceFile> there = revision.statusFiles();
        Set<String> deleted = revision.recordsOtherThan(wanted.keySet());
        StatusFiles.below(DiscoveredFiles.FOLDER, there).keySet().stream()
                .filter(path -> DiscoveredFiles.isOwn(path) && !wanted.containsKey(path))
                .forEach(deleted::add);
        known.keySet().retainAll(wanted.keySet());
        wanted.entrySet().removeIf(file -> contains(there.get(file.getKey()), file.getKey(), file.getValue()));
        SortedMap<String, HostRecord> changed = new TreeMap<>();
        for (String path : wanted.keySet()) {
            String name = HostFile.nameAt(path);
            if (name != null) changed.put(name, store.record(name));
        }
        SortedMap<String, ClusterRecord> clusters = new TreeMap<>(store.clusterRecords());
        clusters.keySet().removeIf(name -> !wanted.containsKey(ClusterFile.path(name)));
        String remark = remark(revision, wanted.keySet(), deleted);
        deleted.addAll(SpentDecisions.of(revision.desired(), store.records(), revision::textAt));
        store.records().forEach((name, record) -> {
            Excluded why = record.excluded();
            if (why == null || !revision.owesExclusion(name, record)) return;
            wanted.put(
                    DecisionFiles.exclusionPath(name),
                    DecisionFiles.exclusion(name, why.stage(), why.reason(), why.evidence(), why.at()));
            changed.put(name, record);
        });
        if (!wanted.isEmpty() || !deleted.isEmpty()) {
            return new Commit(
                    new Changes(wanted, deleted), CommitMessage.of(changed, clusters, fleet.status(), remark));
        }
        agreedRevision = revision;
        agreedSequence = sequence;
        return null;
    }

    private boolean contains(@Nullable SourceFile file, String path, String text) {
        if (file == null || file.link()) return false;
        Known last = known.get(path);
        if (last != null && last.id().equals(file.id())) return last.text().equals(text);
        byte[] bytes = text.getBytes(UTF_8);
        if (file.size() != bytes.length || !Arrays.equals(file.bytes(), bytes)) return false;
        known.put(path, new Known(file.id(), text));
        return true;
    }

    private static String remark(Revision revision, Set<String> written, Set<String> deleted) {
        List<String> edited = Stream.concat(written.stream(), deleted.stream())
                .filter(path -> revision.tips().lastWritten() != null
                        && !id(revision.statusFiles().get(path))
                                .equals(id(revision.lastWritten().get(path))))
                .sorted()
                .toList();
        if (!edited.isEmpty()) return "Undo edits that were made by hand to " + Text.names(edited);
        List<String> dropped =
                deleted.stream().filter(path -> !DiscoveredFiles.isOwn(path)).toList();
        if (!dropped.isEmpty()) return "Drop " + Text.names(dropped);
        return Stream.concat(written.stream(), deleted.stream()).anyMatch(DiscoveredFiles::isOwn)
                ? "Update the discovered machines"
                : "";
    }

    private static String id(@Nullable SourceFile file) {
        return file == null ? "" : file.id();
    }
}
