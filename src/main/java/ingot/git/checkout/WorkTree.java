package ingot.git.checkout;

import static java.util.Objects.requireNonNullElse;

import ingot.git.Changes;
import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.Snapshot;
import ingot.git.objects.Ancestry;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.GitMessages;
import ingot.git.objects.JGitSetup;
import ingot.git.objects.Refs;
import ingot.git.objects.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.RepositoryState;
import org.jspecify.annotations.Nullable;

/**
 * A person's clone, for the commands that read the status and commit decisions. Every method blocks, and fails with a
 * {@link GitException} whose message is a sentence for that person.
 *
 * <p>The person's own {@code git} fetches, commits, updates their files and pushes. Reading is done with JGit, so that
 * {@code plan}, {@code status} and {@code validate} work where {@code git} is not installed.
 */
public final class WorkTree implements AutoCloseable {
    /** The daemon's status branch. Its name is the short one, without {@code refs/heads/}. */
    public record StatusBranch(String name, Snapshot snapshot) {}

    private final Repository repository;
    private final FleetPath path;
    private final Upstream upstream;
    private final GitProgram git;
    private final Committer committer;
    private final boolean justCreated;

    private WorkTree(Repository repository, FleetPath path, boolean justCreated) {
        this.repository = repository;
        this.path = path;
        this.justCreated = justCreated;
        git = new GitProgram(repository.getWorkTree());
        committer = new Committer(repository, path, git);
        upstream = new Upstream(repository, git, committer);
    }

    /** Returns the clone that contains this directory, or null if there is none. */
    public static @Nullable WorkTree find(Path dir) {
        JGitSetup.install();
        if (!Files.isDirectory(dir)) return null;
        return attempt(() -> {
                    Path real = dir.toRealPath();
                    for (Path root = real; root != null; root = root.getParent()) {
                        if (Files.exists(root.resolve(Constants.DOT_GIT))) {
                            Repository repository = new RepositoryBuilder()
                                    .setWorkTree(root.toFile())
                                    .setMustExist(true)
                                    .build();
                            return Optional.of(new WorkTree(
                                    repository,
                                    new FleetPath(root.relativize(real).toString()),
                                    false));
                        }
                    }
                    return Optional.<WorkTree>empty();
                })
                .orElse(null);
    }

    /**
     * Makes an empty bare repository and a clone of it, both on the branch {@code main}. The first commit and the first
     * push through the result need no {@code git} program.
     */
    public static WorkTree create(Path dir, Path origin) {
        JGitSetup.install();
        return attempt(() -> new WorkTree(NewRepository.create(dir, origin), new FleetPath("."), true));
    }

    /** Returns the fleet's folder from the root of the clone, or {@code .} for the root itself. */
    public String path() {
        return path.name();
    }

    /** Returns the name of the checked-out branch, and fails if HEAD is detached. */
    public String branch() {
        String ref = attempt(() -> requireNonNullElse(repository.getFullBranch(), ""));
        if (!ref.startsWith(Constants.R_HEADS)) throw refused("No branch is checked out.");
        return ref.substring(Constants.R_HEADS.length());
    }

    /**
     * Returns the daemon's status branch as last fetched, or null if there is none. That is a branch, other than the
     * checked-out one, with the daemon's status and no Host, Profile, Cluster or Fleet. Of several, the one that the
     * daemon wrote last is returned. None counts if the daemon has since written to the checked-out branch.
     */
    public @Nullable StatusBranch statusBranch() {
        return attempt(() -> new StatusBranches(repository, path, upstream, source()).find())
                .orElse(null);
    }

    /** Returns the checked-out commit, or null if the branch has no commit yet. */
    public @Nullable Snapshot head() {
        return snapshot(() -> Refs.tip(repository, Constants.HEAD));
    }

    /** Returns the remote's branch as last fetched, or null if the remote had no such branch. */
    public @Nullable Snapshot fetched(String branch) {
        return snapshot(() -> Repository.isValidRefName(Constants.R_HEADS + branch)
                ? Refs.tip(repository, upstream.tracking(branch))
                : null);
    }

    /**
     * Returns the daemon's last commit in the history of that tip, or null if there is none. That commit shows what the
     * status was before people changed it.
     */
    public @Nullable Snapshot lastWritten(Snapshot tip) {
        return snapshot(() -> {
            try (ObjectReader reader = repository.newObjectReader()) {
                return new DaemonCommits(path).lastWritten(reader, ObjectId.fromString(tip.commit()));
            }
        });
    }

    private @Nullable Snapshot snapshot(Callable<@Nullable ObjectId> commit) {
        return attempt(() -> Optional.ofNullable(commit.call()))
                .map(id -> new Snapshots(path).of(id, source()))
                .orElse(null);
    }

    /**
     * Returns the checked-out branch if the remote has it, and otherwise the remote's default branch. Returns null if
     * this clone can't tell which that is.
     */
    public @Nullable String watchedBranch() {
        return attempt(upstream::watchedBranch).orElse(null);
    }

    /** Returns whether the person's Git configuration says to sign commits. */
    public boolean signs() {
        return attempt(git::signs);
    }

    /** Follows first parents from the tip, and returns the first commit that is not a daemon's, or null if all are. */
    public @Nullable String lastByOthers(String tip) {
        return source().read(
                        reader -> Optional.ofNullable(DaemonCommits.lastByOthers(reader, ObjectId.fromString(tip))))
                .orElse(null);
    }

    /** Returns the id of the commit that a name such as {@code HEAD} stands for, or null if it names no commit. */
    public @Nullable String resolve(String revision) {
        try {
            ObjectId id = repository.resolve(revision + "^{commit}");
            return id == null ? null : id.name();
        } catch (IOException | IllegalArgumentException noSuchCommit) {
            return null;
        }
    }

    /** Returns when the commit was made, in whole seconds, or null if the clone lacks it. Its id may be shortened. */
    public @Nullable Instant commitTime(String commit) {
        String id = resolve(commit);
        return id == null
                ? null
                : attempt(() -> Instant.ofEpochSecond(
                        repository.parseCommit(ObjectId.fromString(id)).getCommitTime()));
    }

    /** Returns whether the commit is the tip or in its history. */
    public boolean contains(String tip, String commit) {
        return source().read(reader -> Ancestry.contains(reader, tip, commit));
    }

    /** Brings the checked-out branch up to the remote's as last fetched, unless it has commits of its own. */
    public void fastForward() {
        String branch = branch();
        if (repository.getRepositoryState() != RepositoryState.SAFE) return;
        attempt(() -> {
            upstream.fastForward(branch);
            return true;
        });
    }

    private Snapshots.Source source() {
        return new Snapshots.Source() {
            @Override
            public <T> T read(Snapshots.Read<T> read) {
                try (ObjectReader reader = repository.newObjectReader()) {
                    return attempt(() -> read.from(reader));
                }
            }
        };
    }

    /**
     * Writes these files and commits them alone, leaving other work, staged or not, as it is. If the person has
     * uncommitted changes that this would overwrite, the commit is refused.
     *
     * @return whether there was anything to commit
     */
    public boolean commit(Changes changes, String message) {
        String ref = Constants.R_HEADS + branch();
        if (repository.getRepositoryState() != RepositoryState.SAFE)
            throw refused("Finish the merge or rebase in this clone first.");
        if (justCreated && head() == null)
            return attempt(() -> NewRepository.commitFirst(repository, changes, message));
        return attempt(() -> committer.commitCheckedOut(ref, changes, message));
    }

    /**
     * Commits on top of a branch as last fetched, without checking it out, and moves the local branch of that name.
     * Earlier decisions that were never pushed are kept.
     *
     * @return whether there was anything to commit
     */
    public boolean commitOn(String branch, Changes changes, String message) {
        return attempt(() -> {
            String ref = Constants.R_HEADS + branch;
            if (ref.equals(repository.getFullBranch())) return commit(changes, message);
            ObjectId old = Refs.tip(repository, ref);
            ObjectId parent = upstream.caughtUp(branch);
            if (parent == null) throw refused("This clone has no branch '%s'.".formatted(GitMessages.plain(branch)));
            ObjectId commit = committer.commitOnto(parent, changes, message);
            git.moveRef(ref, old, requireNonNullElse(commit, parent));
            return commit != null;
        });
    }

    /** Updates the remote-tracking branches. */
    public void fetch() {
        attempt(() -> {
            upstream.fetch();
            return true;
        });
    }

    /**
     * Pushes a branch, never by force. If someone else pushed first, the commits are redone on top of theirs. The
     * checked-out branch is refused if it has unpushed commits that this object did not make, since only the person
     * knows whether those are ready.
     */
    public void push(String branch) {
        attempt(() -> {
            if (justCreated && fetched(branch) == null) NewRepository.pushFirst(repository, branch);
            else upstream.push(branch);
            return true;
        });
    }

    private static <T> T attempt(Callable<T> work) {
        try {
            return work.call();
        } catch (GitException e) {
            throw e;
        } catch (Exception e) {
            throw refused("Can't use this clone: " + GitMessages.sentence(GitMessages.rootText(e)));
        }
    }

    static GitException refused(String message) {
        return new GitException(Kind.REFUSED, message);
    }

    @Override
    public void close() {
        repository.close();
    }
}
