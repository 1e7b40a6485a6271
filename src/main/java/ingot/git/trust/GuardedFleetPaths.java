package ingot.git.trust;

import ingot.fleet.read.Includes;
import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.git.objects.FleetPath;
import ingot.git.objects.Snapshots;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;

/**
 * The guarded files of the watched branch: the fleet's folder, and whatever the Fleet of each commit includes. Only one
 * thread at a time may use this.
 */
public final class GuardedFleetPaths implements GuardedPaths {
    private static final int COMMITS_KEPT = 1000;

    private final FleetPath path;
    private final Own own;
    private final Map<ObjectId, Set<String>> reaches = new HashMap<>();

    /** The files of the last commit read that include nothing. They are not opened again unless they change. */
    private Set<String> withoutIncludes = Set.of();

    public GuardedFleetPaths(FleetPath path) {
        this.path = path;
        own = new Own(path, false);
    }

    @Override
    public Map<String, Edit> edits(ObjectReader reader, @Nullable RevCommit before, RevCommit after)
            throws IOException {
        // Callers walk history in both directions, so either commit may be the one whose includes are known.
        RevCommit known = before != null && reaches.containsKey(before) ? before : after;
        RevCommit other = known.equals(after) ? before : after;
        Set<String> reach = reach(reader, known);
        Map<String, Edit> edits = own.edits(reader, before, after);
        edits.putAll(new Shared(path, reach).edits(reader, before, after));
        if (other == null) return edits;
        if (edits.isEmpty()) remember(other, reach);
        else edits.putAll(new Shared(path, reach(reader, other)).edits(reader, before, after));
        return edits;
    }

    @Override
    public @Nullable GuardedPaths newlyIncluded(ObjectReader reader, List<RevCommit> parents, RevCommit commit)
            throws IOException {
        Set<String> added = new HashSet<>();
        for (RevCommit parent : parents) {
            Set<String> before = reach(reader, parent);
            for (String each : reach(reader, commit)) {
                if (before.stream().noneMatch(old -> OutsideFiles.within(each, old))) added.add(each);
            }
        }
        return added.isEmpty() ? null : new Shared(path, added);
    }

    /** Returns the paths outside the fleet's folder that the commit's desired state is read from. */
    private Set<String> reach(ObjectReader reader, RevCommit commit) throws IOException {
        // A fleet at the root of the repository has nothing outside it to include.
        Set<String> known = path.name().equals(".") ? Set.of() : reaches.get(commit);
        if (known != null) return known;
        Snapshots.Source source = Snapshots.through(reader);
        SortedMap<String, SourceFile> files = new TreeMap<>();
        Set<String> nowWithoutIncludes = new HashSet<>();
        own.differences(reader, null, commit, walk -> {
            SourceFile file = Snapshots.file(source, walk, 1);
            if (file == null) return;
            String key = walk.getPathString() + "\0" + file.link() + file.id();
            if (withoutIncludes.contains(key) || !Includes.dependOn(walk.getPathString(), file))
                nowWithoutIncludes.add(key);
            else files.put(walk.getPathString(), file);
        });
        withoutIncludes = nowWithoutIncludes;
        Set<String> reach = Includes.reach(files, Snapshots.around(path, commit, source));
        remember(commit, reach);
        return reach;
    }

    private void remember(RevCommit commit, Set<String> reach) {
        if (reaches.size() >= COMMITS_KEPT) reaches.clear();
        reaches.put(commit.copy(), reach);
    }
}
