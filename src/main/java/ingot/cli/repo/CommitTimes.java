package ingot.cli.repo;

import ingot.git.objects.JGitSetup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.jspecify.annotations.Nullable;

/** Reads when a commit of a person's clone was made. */
public final class CommitTimes {
    private CommitTimes() {}

    /**
     * Returns the committer's time in whole seconds, or null if the folder is in no clone or the clone lacks the commit.
     *
     * @param commit a commit's id, which may be shortened
     */
    public static @Nullable Instant of(Path dir, String commit) {
        JGitSetup.install();
        try {
            Path root = Checkout.root(dir.toRealPath());
            try (Repository git = new RepositoryBuilder()
                    .setWorkTree(root.toFile())
                    .setMustExist(true)
                    .build()) {
                ObjectId id = git.resolve(commit + "^{commit}");
                return id == null
                        ? null
                        : Instant.ofEpochSecond(git.parseCommit(id).getCommitTime());
            }
        } catch (IOException unknown) {
            return null;
        }
    }
}
