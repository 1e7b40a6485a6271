package ingot.reconcile;

import ingot.fleet.DesiredState;
import ingot.fleet.FleetReader;
import ingot.fleet.SourceFile;
import ingot.git.Tips;
import ingot.status.FleetFile;
import ingot.status.Seal;
import ingot.status.StatusFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a fetch found. Desired state is parsed again only if one of its files has changed. */
final class RevisionReader {
    private final Seal seal;
    private @Nullable Revision last;
    private Map<String, String> lastSources = Map.of();

    RevisionReader(Seal seal) {
        this.seal = seal;
    }

    Revision read(Tips tips) {
        if (last != null && commits(last.tips()).equals(commits(tips))) return last;
        SortedMap<String, SourceFile> sources =
                StatusFiles.sources(tips.desired().files(), Revision.filesOf(tips.status()));
        Map<String, String> ids = new HashMap<>();
        sources.forEach((path, file) -> ids.put(path, file.id() + file.link()));
        DesiredState desired = last != null && ids.equals(lastSources) ? last.desired() : FleetReader.read(sources);
        last = new Revision(tips, desired, owner(tips));
        lastSources = ids;
        return last;
    }

    private static List<String> commits(Tips tips) {
        return Stream.of(tips.desired(), tips.status(), tips.lastWritten())
                .map(snapshot -> snapshot == null ? "" : snapshot.commit())
                .toList();
    }

    /** A daemon's own commit counts whatever key signed it. People's commits can't change the owner. */
    private FleetFile.@Nullable Found owner(Tips tips) {
        FleetFile.Found written = StatusFiles.fleet(Revision.filesOf(tips.lastWritten()), seal);
        if (written != null) return written;
        FleetFile.Found atTip = StatusFiles.fleet(Revision.filesOf(tips.status()), seal);
        return atTip != null && atTip.verified() ? atTip : null;
    }
}
