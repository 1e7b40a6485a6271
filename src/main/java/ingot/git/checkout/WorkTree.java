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
import java.util.Optional;
import java.util.concurrent.Callable;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.RepositoryState;
import org.eclipse.jgit.lib.StoredConfig;
import org.jspecify.annotations.Nullable;

/**
 * A person's clone, for the commands that read the status and commit decisions. Every method blocks, and fails with a
 * {@link GitException} whose message is a sentence for that person.
 */
public final class WorkTree implements AutoCloseable {
    /** The daemon's status branch, by its short name. */
    public record StatusBranch(String name, Snapshot snapshot) {}

    private final Repository git;
    private final FleetPath path;
    private final Upstream upstream;
    private final CommitMaker maker;
    private final Committer committer;

    private WorkTree(Repository git, FleetPath path) {
        this.git = git;
        this.path = path;
        maker = new CommitMaker(git);
        committer = new Committer(git, path, maker);
        upstream = new Upstream(git, maker, committer.made);
    }

    /** The clone that holds this directory, if any does. */
    public static @Nullable WorkTree find(Path dir) {
        JGitSetup.install();
        if (!Files.isDirectory(dir)) return null;
        return attempt(() -> {
                    Path real = dir.toRealPath();
                    for (Path root = real; root != null; root = root.getParent()) {
                        if (Files.exists(root.resolve(Constants.DOT_GIT))) {
                            Repository git = new RepositoryBuilder()
                                    .setWorkTree(root.toFile())
                                    .setMustExist(true)
                                    .build();
                            return Optional.of(new WorkTree(
                                    git, new FleetPath(root.relativize(real).toString())));
                        }
                    }
                    return Optional.<WorkTree>empty();
                })
                .orElse(null);
    }

    /** Makes an empty bare repository and a clone of it, both on the branch {@code main}. */
    public static WorkTree create(Path dir, Path origin) {
        JGitSetup.install();
        return attempt(() -> {
            try (Repository bare = new RepositoryBuilder()
                    .setGitDir(origin.toFile())
                    .setBare()
                    .setInitialBranch("main")
                    .build()) {
                bare.create(true);
            }
            Repository git = new RepositoryBuilder()
                    .setWorkTree(dir.toAbsolutePath().toFile())
                    .setInitialBranch("main")
                    .build();
            git.create();
            StoredConfig config = git.getConfig();
            config.setString("remote", "origin", "url", origin.toAbsolutePath().toString());
            config.setString("remote", "origin", "fetch", "+refs/heads/*:refs/remotes/origin/*");
            config.setString("branch", "main", "remote", "origin");
            config.setString("branch", "main", "merge", "refs/heads/main");
            config.save();
            return new WorkTree(git, new FleetPath("."));
        });
    }

    /** The directory from the root of the clone; {@code .} for the root. */
    public String path() {
        return path.name();
    }

    /** The checked-out branch. */
    public String branch() {
        String ref = attempt(() -> requireNonNullElse(git.getFullBranch(), ""));
        if (!ref.startsWith(Constants.R_HEADS)) throw refused("No branch is checked out.");
        return ref.substring(Constants.R_HEADS.length());
    }

    /**
     * The branch, other than the checked-out one, that holds the daemon's status and no fleet sources, as last fetched.
     * Of several it is the one written last, and none counts if the daemon has since written to the checked-out one.
     */
    public @Nullable StatusBranch statusBranch() {
        return attempt(() -> new StatusBranches(git, path, upstream, source()).find())
                .orElse(null);
    }

    /** The checked-out commit; absent before the first. */
    public @Nullable Snapshot head() {
        return snapshot(() -> Refs.tip(git, Constants.HEAD));
    }

    /** The remote's branch, as last fetched. */
    public @Nullable Snapshot fetched(String branch) {
        return snapshot(() -> Repository.isValidRefName(Constants.R_HEADS + branch)
                ? Refs.tip(git, upstream.tracking(branch))
                : null);
    }

    /** The daemon's last commit in that history, which shows what the status was before people changed it. */
    public @Nullable Snapshot lastWritten(Snapshot tip) {
        return snapshot(() -> {
            try (ObjectReader reader = git.newObjectReader()) {
                return new DaemonCommits(path).lastWritten(reader, ObjectId.fromString(tip.commit()));
            }
        });
    }

    private @Nullable Snapshot snapshot(Callable<@Nullable ObjectId> commit) {
        return attempt(() -> Optional.ofNullable(commit.call()))
                .map(id -> new Snapshots(path).of(id, source()))
                .orElse(null);
    }

    /** The checked-out branch if the remote has it, else the remote's default as far as this clone can tell. */
    public @Nullable String watchedBranch() {
        return attempt(upstream::watchedBranch).orElse(null);
    }

    /** Whether the person's configuration has commits signed. */
    public boolean signs() {
        return attempt(maker::signs);
    }

    /** The nearest of the tip's first parents that is not the daemon's. */
    public @Nullable String lastByOthers(String tip) {
        return source().read(
                        reader -> Optional.ofNullable(DaemonCommits.lastByOthers(reader, ObjectId.fromString(tip))))
                .orElse(null);
    }

    /** The id of the commit that a name such as {@code HEAD} stands for here. */
    public @Nullable String resolve(String revision) {
        try {
            ObjectId id = git.resolve(revision + "^{commit}");
            return id == null ? null : id.name();
        } catch (IOException | IllegalArgumentException noSuchCommit) {
            return null;
        }
    }

    /** Whether that commit is the tip or in its history. */
    public boolean contains(String tip, String commit) {
        return source().read(reader -> Ancestry.contains(reader, tip, commit));
    }

    /** Brings the checked-out branch up to the remote's as last fetched, unless it has commits of its own. */
    public void fastForward() {
        String branch = branch();
        if (git.getRepositoryState() != RepositoryState.SAFE) return;
        attempt(() -> {
            upstream.fastForward(branch);
            return true;
        });
    }

    private Snapshots.Source source() {
        return new Snapshots.Source() {
            @Override
            public <T> T read(Snapshots.Read<T> read) {
                try (ObjectReader reader = git.newObjectReader()) {
                    return attempt(() -> read.from(reader));
                }
            }
        };
    }

    /**
     * Writes these files and commits them alone, leaving other work, staged or not, as it is.
     *
     * @return whether there was anything to commit
     */
    public boolean commit(Changes changes, String message) {
        String ref = Constants.R_HEADS + branch();
        if (git.getRepositoryState() != RepositoryState.SAFE)
            throw refused("Finish the merge or rebase in this clone first.");
        return attempt(() -> committer.checkedOut(ref, changes, message));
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
            if (ref.equals(git.getFullBranch())) return commit(changes, message);
            ObjectId old = Refs.tip(git, ref);
            ObjectId parent = upstream.caughtUp(branch);
            if (parent == null) throw refused("This clone has no branch %s.".formatted(GitMessages.plain(branch)));
            ObjectId commit = committer.commitOnto(parent, changes, message);
            Refs.move(git, ref, old, commit);
            return !parent.equals(commit);
        });
    }

    /** Updates the remote-tracking branches, with the person's own {@code git} unless the remote is a local path. */
    public void fetch() {
        attempt(() -> {
            upstream.fetch();
            return true;
        });
    }

    /**
     * Pushes a branch in the same way, never by force. If the daemon pushed first, the commits are redone on top. The
     * checked-out branch is refused if it has unpushed commits that this object did not make.
     */
    public void push(String branch) {
        attempt(() -> {
            upstream.push(branch);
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
        git.close();
    }
}
