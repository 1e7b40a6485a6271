package ingot.cli.repo;

import ingot.git.checkout.WorkTree;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads when a commit of a person's clone was made. */
public final class CommitTimes {
    private CommitTimes() {}

    /**
     * Returns the committer's time in whole seconds, or null if the folder is in no clone or the clone lacks the
     * commit.
     * @param commit a commit's id, which may be shortened
     */
    public static @Nullable Instant of(Path dir, String commit) {
        try (WorkTree clone = WorkTree.find(dir)) {
            return clone == null ? null : clone.commitTime(commit);
        }
    }
}
