package ingot.git.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.GitMessages;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.RepositoryCache;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.util.FS;

/**
 * Reaches a repository on this machine. JGit acts as the server, so no {@code git} program is needed. But JGit runs no
 * server hooks and knows nothing of work trees, so a push to a repository with such rules goes through {@code git}.
 */
final class LocalAccess implements TransportAccess {
    private static final List<String> HOOKS =
            List.of("pre-receive", "update", "proc-receive", "reference-transaction", "post-receive", "post-update");

    /** A running push keeps a ref locked for only milliseconds. */
    private static final Duration ABANDONED_AFTER = Duration.ofSeconds(10);

    private final RepositoryUrl address;

    LocalAccess(RepositoryUrl address) {
        this.address = address;
    }

    @Override
    public void configure(Transport transport) throws IOException {
        try (Repository remote = open()) {
            // JGit would fail on such a repository without naming the cause.
            if ("sha256".equals(remote.getConfig().getString("extensions", null, "objectFormat"))) {
                throw GitTransport.unreachable(
                        "%s is a SHA-256 repository, which ingot can't read.".formatted(address));
            }
        }
    }

    private Repository open() throws IOException {
        File dir = RepositoryCache.FileKey.resolve(new File(address.uri().getPath()), FS.DETECTED);
        if (dir == null) throw new NoRemoteRepositoryException(address.uri(), "not found");
        return new RepositoryBuilder().setGitDir(dir).build();
    }

    @Override
    public void allowPush(Transport transport, String ref) throws IOException {
        try (Repository remote = open()) {
            Path dir = remote.getDirectory().toPath();
            if (!Files.isWritable(dir.resolve("objects"))) throw refused("ingot may not write to it");
            if (needsGit(remote)) {
                if (!gitIsInstalled())
                    throw refused("it has hooks or rules that need the git program, which is not installed");
                // Any command other than its default makes JGit start the program.
                transport.setOptionReceivePack("exec git receive-pack");
            } else if (!remote.isBare() && ref.equals(remote.getFullBranch())) {
                throw refused("the branch '%s' is checked out there. Use a bare repository, or --status-branch"
                        .formatted(Repository.shortenRefName(ref)));
            }
        }
    }

    @Override
    public void beforePush(String ref) throws IOException {
        try (Repository remote = open()) {
            if (!needsGit(remote))
                clearAbandonedLock(remote, remote.getDirectory().toPath().resolve(ref + ".lock"));
        }
    }

    private static boolean needsGit(Repository remote) {
        Path dir = remote.getDirectory().toPath();
        Config config = remote.getConfig();
        return HOOKS.stream()
                        .anyMatch(
                                hook -> Files.isExecutable(dir.resolve("hooks").resolve(hook)))
                || Files.exists(dir.resolve("worktrees"))
                || config.getString("core", null, "hooksPath") != null
                || config.getString("receive", null, "denyCurrentBranch") != null
                // JGit would write files that the repository's other users can't replace.
                || (config.getString("core", null, "sharedRepository") != null && gitIsInstalled());
    }

    private static boolean gitIsInstalled() {
        return Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator, -1))
                .anyMatch(dir -> Files.isExecutable(Path.of(dir, "git")));
    }

    /**
     * Deletes a lock that a killed daemon left. The daemon is the server too, so killing it during a push leaves the
     * branch locked for everyone.
     */
    private static void clearAbandonedLock(Repository remote, Path lock) throws IOException {
        if (!Files.exists(lock)) return;
        try (RevWalk walk = new RevWalk(remote)) {
            if (Files.getLastModifiedTime(lock)
                    .toInstant()
                    .plus(ABANDONED_AFTER)
                    .isAfter(Instant.now())) return;
            String commit = Files.readString(lock, ISO_8859_1).strip();
            if (commit.isEmpty()
                    || (ObjectId.isId(commit)
                            && DaemonCommits.isByIngot(walk.parseCommit(ObjectId.fromString(commit))))) {
                Files.delete(lock);
            }
        } catch (NoSuchFileException | MissingObjectException e) {
            // The lock is gone, or is not the daemon's.
        }
    }

    private GitException refused(String why) {
        return new GitException(Kind.REFUSED, "%s refused the push: %s.".formatted(address, GitMessages.plain(why)));
    }
}
