package ingot.reconcile;

import ingot.fleet.DesiredState;
import ingot.fleet.FleetReader;
import ingot.fleet.SourceFile;
import ingot.git.Tips;
import ingot.status.StatusFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a fetch found. Desired state is parsed again only if one of its files has changed. */
final class RevisionReader {

    private @Nullable Revision last;
    private Map<String, String> lastSources = Map.of();

    Revision read(Tips tips) {
        if (last != null && commits(last.tips()).equals(commits(tips))) return last;
        SortedMap<String, SourceFile> sources =
                StatusFiles.sources(tips.desired().files(), Revision.filesOf(tips.status()));
        Map<String, String> ids = new HashMap<>();
        sources.forEach((path, file) -> ids.put(path, file.id() + file.link()));
        DesiredState desired = last != null && ids.equals(lastSources) ? last.desired() : FleetReader.read(sources);
        last = new Revision(tips, desired);
        lastSources = ids;
        return last;
    }

    private static List<String> commits(Tips tips) {
        return Stream.of(tips.desired(), tips.status(), tips.lastWritten())
                .map(snapshot -> snapshot == null ? "" : snapshot.commit())
                .toList();
    }
}
