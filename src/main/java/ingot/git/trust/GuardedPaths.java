package ingot.git.trust;

import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import ingot.git.VerifiedTips;
import ingot.git.objects.FleetPath;
import ingot.git.objects.Snapshots;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * The files of a branch that desired state may be read from, and whose changes therefore need a signature. Every commit
 * that is passed in must already be parsed.
 */
public interface GuardedPaths {
    /** A change to one file. Each side is a text that identifies the file's kind and content. */
    record Edit(String before, String after) {}

    /** Returns the guarded files that differ between two commits, by their path from the fleet's folder. */
    Map<String, Edit> edits(ObjectReader reader, @Nullable RevCommit before, RevCommit after) throws IOException;

    /** Returns the paths that the commit includes and one of those parents did not, or null if there are none. */
    default @Nullable GuardedPaths newlyIncluded(ObjectReader reader, List<RevCommit> parents, RevCommit commit)
            throws IOException {
        return null;
    }

    /**
     * The guarded files in the fleet's folder.
     *
     * @param decisionsOnly true for a status branch, where only exclusions and answers are guarded
     */
    record Own(FleetPath path, boolean decisionsOnly) implements GuardedPaths {
        @Override
        public Map<String, Edit> edits(ObjectReader reader, @Nullable RevCommit before, RevCommit after)
                throws IOException {
            Map<String, Edit> edits = new HashMap<>();
            differences(
                    reader,
                    before,
                    after,
                    walk -> edits.put(walk.getPathString(), new Edit(side(walk, 0), side(walk, 1))));
            return edits;
        }

        void differences(ObjectReader reader, @Nullable RevCommit before, RevCommit after, Consumer<TreeWalk> atFile)
                throws IOException {
            try (TreeWalk walk = FleetPath.differences(
                    reader, before == null ? null : path.treeIn(reader, before), path.treeIn(reader, after))) {
                walk.setRecursive(false);
                while (walk.next()) {
                    String name = walk.getPathString();
                    if (walk.isSubtree()) {
                        if (covers(name + "/")) walk.enterSubtree();
                    } else if (covers(name) && !VerifiedTips.isProse(name)) {
                        atFile.accept(walk);
                    }
                }
            }
        }

        private boolean covers(String name) {
            if (decisionsOnly && !name.startsWith("exclusions/") && !name.startsWith("answers/")) return false;
            return !name.startsWith("status/") && !("/" + name.substring(0, name.lastIndexOf('/') + 1)).contains("/.");
        }

        private static String side(TreeWalk walk, int side) {
            return walk.getRawMode(side) + " " + walk.getObjectId(side).name();
        }
    }

    /**
     * The guarded files at some paths outside the fleet's folder. They are listed by the same code that lists them for
     * reading, so that no file is read unguarded.
     */
    record Shared(FleetPath path, Set<String> paths) implements GuardedPaths {
        @Override
        public Map<String, Edit> edits(ObjectReader reader, @Nullable RevCommit before, RevCommit after)
                throws IOException {
            Map<String, Edit> edits = new HashMap<>();
            Snapshots.Source source = Snapshots.through(reader);
            OutsideFiles then = before == null ? null : Snapshots.around(path, before, source);
            OutsideFiles now = Snapshots.around(path, after, source);
            for (String each : paths) {
                if (before != null && sameFolder(reader, now.fromRoot(each), before, after)) continue;
                Map<String, SourceFile> old = then == null ? Map.of() : then.at(each);
                Map<String, SourceFile> fresh = now.at(each);
                Set<String> names = new TreeSet<>(old.keySet());
                names.addAll(fresh.keySet());
                for (String name : names) {
                    if (!VerifiedTips.isProse(name) && !Objects.equals(old.get(name), fresh.get(name)))
                        edits.put(name, new Edit(side(old.get(name)), side(fresh.get(name))));
                }
            }
            return edits;
        }

        private static boolean sameFolder(ObjectReader reader, String name, RevCommit before, RevCommit after)
                throws IOException {
            try (TreeWalk old = TreeWalk.forPath(reader, name, before.getTree());
                    TreeWalk fresh = TreeWalk.forPath(reader, name, after.getTree())) {
                return old != null
                        && fresh != null
                        && old.isSubtree()
                        && fresh.isSubtree()
                        && old.getObjectId(0).equals(fresh.getObjectId(0));
            }
        }

        private static String side(@Nullable SourceFile file) {
            return file == null ? "" : file.link() + " " + file.id();
        }
    }
}
