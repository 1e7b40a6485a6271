package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.FleetReader;
import ingot.fleet.SourceFile;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.Vetted;
import ingot.status.Documents;
import ingot.status.StatusFiles;
import ingot.status.Trust;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a fetch found. Desired state is parsed again only if one of its files has changed. */
final class RevisionReader {

    /** Goes before the path of a file that the watched branch has too. */
    private static final String ON_STATUS_BRANCH = "status-branch:";

    private final TrustKeeper keeper;
    private @Nullable Revision last;
    private Map<String, String> lastSources = Map.of();

    RevisionReader(TrustKeeper keeper) {
        this.keeper = keeper;
    }

    Revision read(Tips tips) {
        TrustKeeper.Judged judged = keeper.judge(tips);
        Trust trust = judged == null ? null : judged.trust();
        if (last != null && commits(last.tips()).equals(commits(tips)) && Objects.equals(last.trust(), trust))
            return last;
        SortedMap<String, SourceFile> sources = judged == null
                ? StatusFiles.sources(tips.desired().files(), Revision.filesOf(tips.status()))
                : sources(judged.vetted());
        Map<String, String> ids = new HashMap<>();
        sources.forEach((path, file) -> ids.put(path, file.id() + file.link()));
        DesiredState desired = last != null && ids.equals(lastSources) ? last.desired() : FleetReader.read(sources);
        last = judged == null
                ? new Revision(tips, desired, tips.lastWritten(), null)
                : new Revision(
                        new Tips(tips.desired(), judged.vetted().revision(), tips.status(), tips.lastWritten()),
                        desired,
                        judged.vetted().lastWritten(),
                        trust);
        lastSources = ids;
        return last;
    }

    private static SortedMap<String, SourceFile> sources(Vetted vetted) {
        Snapshot watched = vetted.watched().trusted();
        // With the status branch's decisions alone, every host would seem to have been removed on purpose.
        if (watched == null) return Collections.emptySortedMap();
        SortedMap<String, SourceFile> sources = StatusFiles.sources(
                watched.files(),
                Revision.filesOf(
                        vetted.status() == null ? null : vetted.status().trusted()));
        // Anyone can make an old signed commit the status branch, so its files must hide no exclusion.
        StatusFiles.below(Documents.EXCLUSIONS, watched.files()).forEach((path, file) -> {
            SourceFile other = requireNonNull(sources.put(path, file));
            if (!other.id().equals(file.id())) sources.put(ON_STATUS_BRANCH + path, other);
        });
        sources.keySet().removeIf(Vetted::isProse);
        return sources;
    }

    private static List<String> commits(Tips tips) {
        return Stream.of(tips.desired(), tips.status(), tips.lastWritten())
                .map(snapshot -> snapshot == null ? "" : snapshot.commit())
                .toList();
    }
}
