package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.read.FleetReader;
import ingot.fleet.read.ParseCache;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.status.CommitTrust;
import ingot.status.file.DecisionFiles;
import ingot.status.file.StatusFiles;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what a fetch found. Desired state is parsed again only if one of its files has changed. */
final class RevisionReader {

    /** Goes before the path of a file that the watched branch has too. */
    private static final String ON_STATUS_BRANCH = "status-branch:";

    private final TrustedCommits keeper;
    private final ParseCache known = new ParseCache();
    private @Nullable Revision last;
    private Map<String, String> lastSources = Map.of();

    /** Where the last parse looked outside the fleet's folder. */
    private Set<String> included = Set.of();

    RevisionReader(TrustedCommits keeper) {
        this.keeper = keeper;
    }

    Revision read(Tips tips) {
        TrustedCommits.Judged judged = keeper.judge(tips);
        CommitTrust trust = judged == null ? null : judged.trust();
        if (last != null && commits(last.tips()).equals(commits(tips)) && Objects.equals(last.trust(), trust))
            return last;
        SortedMap<String, SourceFile> sources = judged == null
                ? StatusFiles.sources(tips.desired().files(), Revision.filesOf(tips.status()))
                : sources(judged.vetted());
        OutsideFiles around = judged == null ? tips.desired().around() : around(judged.vetted());
        if (judged != null) {
            // A nested daemon's commits are never trusted, and the state beneath them has its hosts.
            sources.putAll(StatusFiles.nestedFleets(tips.desired().files()));
            sources.putAll(StatusFiles.nestedFleets(Revision.filesOf(tips.status())));
        }
        DesiredState desired =
                last != null && ids(sources, around).equals(lastSources) ? last.desired() : parse(sources, around);
        last = judged == null
                ? new Revision(tips, desired, tips.lastWritten(), null)
                : new Revision(
                        new Tips(tips.desired(), judged.vetted().revision(), tips.status(), tips.lastWritten()),
                        desired,
                        judged.vetted().lastWritten(),
                        trust);
        return last;
    }

    private DesiredState parse(SortedMap<String, SourceFile> sources, OutsideFiles around) {
        Set<String> asked = new HashSet<>();
        DesiredState desired = FleetReader.read(
                sources,
                new OutsideFiles(around.folder(), path -> {
                    asked.add(path);
                    return around.lookup().apply(path);
                }),
                known);
        included = asked;
        lastSources = ids(sources, around);
        return desired;
    }

    private Map<String, String> ids(SortedMap<String, SourceFile> sources, OutsideFiles around) {
        Map<String, String> ids = new HashMap<>();
        sources.forEach((path, file) -> ids.put(path, file.id() + file.link()));
        for (String each : included)
            around.lookup().apply(each).forEach((path, file) -> ids.put("/" + path, file.id() + file.link()));
        return ids;
    }

    private static OutsideFiles around(VerifiedTips verified) {
        Snapshot watched = verified.watched().trusted();
        if (watched == null) return OutsideFiles.NONE;
        return new OutsideFiles(watched.around().folder(), path -> {
            SortedMap<String, SourceFile> files =
                    new TreeMap<>(watched.around().lookup().apply(path));
            files.keySet().removeIf(VerifiedTips::isProse);
            return files;
        });
    }

    private static SortedMap<String, SourceFile> sources(VerifiedTips verified) {
        Snapshot watched = verified.watched().trusted();
        // With the status branch's decisions alone, every host would seem to have been removed on purpose.
        if (watched == null) return new TreeMap<>();
        SortedMap<String, SourceFile> sources = StatusFiles.sources(
                watched.files(),
                Revision.filesOf(
                        verified.status() == null ? null : verified.status().trusted()));
        // Anyone can make an old signed commit the status branch, so its files must hide no exclusion.
        StatusFiles.below(DecisionFiles.EXCLUSIONS, watched.files()).forEach((path, file) -> {
            SourceFile other = requireNonNull(sources.put(path, file));
            if (!other.id().equals(file.id())) sources.put(ON_STATUS_BRANCH + path, other);
        });
        sources.keySet().removeIf(VerifiedTips::isProse);
        return sources;
    }

    private static List<String> commits(Tips tips) {
        return Stream.of(tips.desired(), tips.status(), tips.lastWritten())
                .map(snapshot -> snapshot == null ? "" : snapshot.commit())
                .toList();
    }
}
