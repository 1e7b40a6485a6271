package ingot.git.harness;

import ingot.git.GitSettings;
import ingot.git.GitStore;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Settings that a test changes one at a time. */
public final class Setup {
    public String url;
    public Path dir;

    public @Nullable String branch;

    public String path = "";

    public @Nullable String statusBranch;

    public @Nullable Path tokenFile;

    public @Nullable Path sshKey;

    public @Nullable Path knownHosts;

    public @Nullable Path caFile;

    public Duration timeout = Duration.ofSeconds(60);

    public Setup(String url, Path dir) {
        this.url = url;
        this.dir = dir;
    }

    public GitSettings settings() {
        return new GitSettings(
                url, dir, branch, path, statusBranch, tokenFile, "ingot", sshKey, knownHosts, caFile, timeout);
    }

    public GitStore open() {
        return GitStore.open(settings(), null);
    }
}
