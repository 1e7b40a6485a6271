package ingot.git.objects;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.EmptyTreeIterator;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.treewalk.filter.TreeFilter;
import org.jspecify.annotations.Nullable;

/**
 * The fleet's folder in the repository. The name is normalized, with {@code .} for the root, because the daemon knows
 * its commits by a trailer that contains it.
 */
public record FleetPath(String name) {
    public FleetPath {
        List<String> folders = Stream.of(name.split("/", -1))
                .filter(part -> !part.isEmpty() && !part.equals("."))
                .toList();
        if (folders.contains("..") || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "The path '%s' does not name a folder inside the repository.".formatted(GitMessages.plain(name)));
        }
        name = folders.isEmpty() ? "." : String.join("/", folders);
    }

    /** Returns the path of one of the fleet's files from the root of the repository. */
    public String resolve(String file) {
        return name.equals(".") ? file : name + "/" + file;
    }

    /** Returns the folder's tree in a commit, or null if the commit has no such folder. */
    public @Nullable ObjectId treeIn(ObjectReader reader, RevCommit commit) throws IOException {
        if (name.equals(".")) return commit.getTree().copy();
        try (TreeWalk entry = TreeWalk.forPath(reader, name, commit.getTree())) {
            return entry != null && entry.isSubtree() ? entry.getObjectId(0) : null;
        }
    }

    public boolean isIn(ObjectReader reader, ObjectId commit) throws IOException {
        try (RevWalk walk = new RevWalk(reader)) {
            return treeIn(reader, walk.parseCommit(commit)) != null;
        }
    }

    /** Returns a walk over the files that differ between two trees. A null tree counts as empty. */
    public static TreeWalk differences(ObjectReader reader, @Nullable ObjectId before, @Nullable ObjectId after)
            throws IOException {
        TreeWalk walk = new TreeWalk(reader);
        for (ObjectId tree : Arrays.asList(before, after)) {
            if (tree == null) walk.addTree(new EmptyTreeIterator());
            else walk.addTree(tree);
        }
        walk.setFilter(TreeFilter.ANY_DIFF);
        walk.setRecursive(true);
        return walk;
    }
}
