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

/**
 * Turns the result of a fetch into a {@link Revision}. The desired state is parsed again only if one of its files has
 * changed.
 */
final class RevisionReader {

    /** The prefix for a file of the status branch whose path the watched branch also has. */
    private static final String ON_STATUS_BRANCH = "status-branch:";

    private final TrustedCommits trustedCommits;
    private final ParseCache known = new ParseCache();
    private @Nullable Revision last;
    private Map<String, String> lastSources = Map.of();

    /** The paths outside the fleet's folder that the last parse asked for. */
    private Set<String> included = Set.of();

    RevisionReader(TrustedCommits trustedCommits) {
        this.trustedCommits = trustedCommits;
    }

    Revision read(Tips tips) {
        TrustedCommits.Judged judged = trustedCommits.judge(tips);
        CommitTrust trust = judged == null ? null : judged.trust();
        if (last != null && commits(last.tips()).equals(commits(tips)) && Objects.equals(last.trust(), trust))
            return last;
        SortedMap<String, SourceFile> sources = judged == null
                ? StatusFiles.sources(tips.desired().files(), Revision.filesOf(tips.status()))
                : sources(judged.verified());
        OutsideFiles around = judged == null ? tips.desired().around() : around(judged.verified());
        if (judged != null) {
            // Look for nested fleets at the tips. A nested daemon's commits are never trusted, so the trusted state
            // would show its hosts and not its status.
            sources.putAll(StatusFiles.nestedFleets(tips.desired().files()));
            sources.putAll(StatusFiles.nestedFleets(Revision.filesOf(tips.status())));
        }
        DesiredState desired =
                last != null && ids(sources, around).equals(lastSources) ? last.desired() : parse(sources, around);
        last = judged == null
                ? new Revision(tips, desired, tips.lastWritten(), null)
                : new Revision(
                        new Tips(tips.desired(), judged.verified().revision(), tips.status(), tips.lastWritten()),
                        desired,
                        judged.verified().lastWritten(),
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
        // Read nothing. With only the status branch's files, every host would seem to have been removed on purpose.
        if (watched == null) return new TreeMap<>();
        SortedMap<String, SourceFile> sources = StatusFiles.sources(
                watched.files(),
                Revision.filesOf(
                        verified.status() == null ? null : verified.status().trusted()));
        // Anyone can point the status branch at an old signed commit, so its files must not hide an exclusion of the
        // watched branch.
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
