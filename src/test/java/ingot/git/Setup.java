package ingot.git;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Settings that a test changes one at a time. */
final class Setup {
    String url;
    Path dir;

    @Nullable
    String branch;

    String path = "";

    @Nullable
    String statusBranch;

    @Nullable
    Path tokenFile;

    @Nullable
    Path sshKey;

    @Nullable
    Path knownHosts;

    @Nullable
    Path caFile;

    Duration timeout = Duration.ofSeconds(60);

    Setup(String url, Path dir) {
        this.url = url;
        this.dir = dir;
    }

    GitSettings settings() {
        return new GitSettings(
                url, dir, branch, path, statusBranch, tokenFile, "ingot", sshKey, knownHosts, caFile, timeout);
    }

    GitStore open() {
        return GitStore.open(settings(), null);
    }
}
