package ingot.git;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * The files of a branch that desired state may be read from.
 *
 * @param decisionsOnly as on a status branch
 */
record Inputs(FleetPath path, boolean decisionsOnly) {
    /** Each side is a mode and an id. */
    record Edit(String before, String after) {}

    /** Those that differ, by path. Both commits are parsed. */
    Map<String, Edit> edits(ObjectReader reader, @Nullable RevCommit before, RevCommit after) throws IOException {
        Map<String, Edit> edits = new HashMap<>();
        try (TreeWalk walk = FleetPath.differences(
                reader, before == null ? null : path.treeIn(reader, before), path.treeIn(reader, after))) {
            walk.setRecursive(false);
            while (walk.next()) {
                String name = walk.getPathString();
                if (walk.isSubtree()) {
                    if (covers(name + "/")) walk.enterSubtree();
                } else if (covers(name) && !Vetted.isProse(name)) {
                    edits.put(name, new Edit(side(walk, 0), side(walk, 1)));
                }
            }
        }
        return edits;
    }

    private boolean covers(String name) {
        if (decisionsOnly && !name.startsWith("exclusions/") && !name.startsWith("answers/")) return false;
        return !name.startsWith("status/") && !("/" + name.substring(0, name.lastIndexOf('/') + 1)).contains("/.");
    }

    private static String side(TreeWalk walk, int side) {
        return walk.getRawMode(side) + " " + walk.getObjectId(side).name();
    }
}
