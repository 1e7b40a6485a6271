package ingot.git;

import ingot.git.objects.FleetPath;
import ingot.git.objects.GitMessages;
import ingot.git.objects.JGitSetup;
import java.nio.file.Path;
import java.time.Duration;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/**
 * Where the fleet repository is, and how to reach it.
 *
 * @param dir a directory for the clone and the journal, used by one process at a time
 * @param branch the watched branch, or null for the remote's default
 * @param path the fleet's folder in the repository; empty or {@code .} for the root
 * @param caFile PEM certificates that are trusted in place of the system's
 */
public record GitSettings(
        String url,
        Path dir,
        @Nullable String branch,
        String path,
        @Nullable String statusBranch,
        @Nullable Path tokenFile,
        String tokenUser,
        @Nullable Path sshKey,
        @Nullable Path knownHosts,
        @Nullable Path caFile,
        Duration timeout) {

    public GitSettings {
        checkBranch(branch);
        checkBranch(statusBranch);
        path = new FleetPath(path).name();
        if (timeout.toMillis() < 1 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("The Git timeout must be above zero and at most a day.");
        }
    }

    private static void checkBranch(@Nullable String name) {
        // Checking a name loads JGit, which must be set up first.
        JGitSetup.install();
        if (name != null && !Repository.isValidRefName(Constants.R_HEADS + name)) {
            throw new IllegalArgumentException("'%s' is not a valid branch name.".formatted(GitMessages.plain(name)));
        }
    }

    /** Leaves out the URL, which may contain a password. */
    @Override
    public String toString() {
        return "GitSettings[dir=%s, branch=%s, path=%s]".formatted(dir, branch, path);
    }

    /** Returns the same settings for a clone in another directory. */
    public GitSettings in(Path other) {
        return new GitSettings(
                url, other, branch, path, statusBranch, tokenFile, tokenUser, sshKey, knownHosts, caFile, timeout);
    }
}
