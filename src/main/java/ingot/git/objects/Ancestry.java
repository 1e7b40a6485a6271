package ingot.git.objects;

import java.io.IOException;
import java.util.Collection;
import org.eclipse.jgit.lib.AbbreviatedObjectId;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** Tells whether one commit is in the history of another. */
public final class Ancestry {
    private Ancestry() {}

    /**
     * Returns whether the commit is the tip or one of its ancestors. Ids may be shortened, and the answer is false if
     * one of them names no commit or is ambiguous.
     */
    public static boolean contains(ObjectReader reader, String tip, String commit) throws IOException {
        try (RevWalk walk = new RevWalk(reader)) {
            walk.setRetainBody(false);
            RevCommit later = find(walk, tip);
            RevCommit earlier = find(walk, commit);
            return later != null && earlier != null && walk.isMergedInto(earlier, later);
        }
    }

    private static @Nullable RevCommit find(RevWalk walk, String id) throws IOException {
        if (!AbbreviatedObjectId.isId(id)) return null;
        ObjectReader reader = walk.getObjectReader();
        Collection<ObjectId> matches = reader.resolve(AbbreviatedObjectId.fromString(id));
        if (matches.size() != 1) return null;
        ObjectId found = matches.iterator().next();
        return reader.has(found) && reader.open(found).getType() == Constants.OBJ_COMMIT
                ? walk.parseCommit(found)
                : null;
    }
}
