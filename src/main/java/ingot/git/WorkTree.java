package ingot.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.git.GitException.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.RepositoryState;
import org.eclipse.jgit.lib.StoredConfig;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * A person's clone, for the commands that read the status and commit decisions. Every method blocks, and fails with a
 * {@link GitException} whose message is a sentence for that person.
 */
public final class WorkTree implements AutoCloseable {
    private static final Pattern FLEET_SOURCE =
            Pattern.compile("(?m)(^|[{,]\\s*)[\"']?kind[\"']?\\s*:\\s*[\"']?(Host|Profile|Cluster|Fleet)\\b");

    /** The daemon's status branch, by its short name. */
    public record StatusBranch(String name, Snapshot snapshot) {}

    private final Repository git;
    private final FleetPath path;
    private final Upstream upstream;
    private final CommitMaker maker;

    /** What may be pushed from the checked-out branch. The person's other commits are theirs to push. */
    private final Set<ObjectId> made = new HashSet<>();

    private WorkTree(Repository git, FleetPath path) {
        this.git = git;
        this.path = path;
        maker = new CommitMaker(git);
        upstream = new Upstream(git, maker, made);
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
        return attempt(() -> {
                    ObjectId head = Refs.tip(git, Constants.HEAD);
                    long newest = head == null ? Long.MIN_VALUE : writtenAt(head);
                    StatusBranch found = null;
                    for (String name : upstream.branchNames()) {
                        if ((Constants.R_HEADS + name).equals(git.getFullBranch())) continue;
                        ObjectId tip = requireNonNull(upstream.newest(name));
                        Snapshot snapshot = new Snapshots(path).of(tip, source());
                        if (!holdsOnlyStatus(snapshot)) continue;
                        long written = writtenAt(tip);
                        if (written != Long.MIN_VALUE && written >= newest) {
                            newest = written;
                            found = new StatusBranch(name, snapshot);
                        }
                    }
                    return Optional.ofNullable(found);
                })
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
                return new History(path).lastWritten(reader, ObjectId.fromString(tip.commit()));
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
        return source().read(reader -> Optional.ofNullable(History.lastByOthers(reader, ObjectId.fromString(tip))))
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

    private long writtenAt(ObjectId tip) throws IOException {
        try (RevWalk walk = new RevWalk(git)) {
            ObjectId written = new History(path).lastWritten(walk.getObjectReader(), tip);
            return written == null ? Long.MIN_VALUE : walk.parseCommit(written).getCommitTime();
        }
    }

    private static boolean holdsOnlyStatus(Snapshot snapshot) {
        return snapshot.files().containsKey("status/fleet.yaml")
                && snapshot.files().entrySet().stream()
                        .filter(file -> !file.getKey().startsWith("status/"))
                        .filter(file ->
                                file.getKey().endsWith(".yaml") || file.getKey().endsWith(".yml"))
                        .noneMatch(file -> FLEET_SOURCE
                                .matcher(new String(file.getValue().bytes(), UTF_8))
                                .find());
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
        return attempt(() -> {
            DirCache index = git.lockDirCache();
            try {
                ObjectId parent = Refs.tip(git, ref);
                ObjectId commit = commitOnto(parent, changes, message);
                DirCacheEditor editor = index.editor();
                checkOut(changes, editor);
                editor.finish();
                index.write();
                Refs.move(git, ref, parent, commit);
                if (!index.commit()) throw new IOException("the index could not be replaced");
                return !Objects.equals(commit, parent);
            } finally {
                index.unlock();
            }
        });
    }

    private void checkOut(Changes changes, DirCacheEditor index) throws IOException {
        for (String name : changes.deleted()) onDisk(name);
        for (String name : changes.written().keySet()) onDisk(name);
        for (String name : changes.deleted()) {
            if (changes.written().containsKey(name) || Files.isDirectory(onDisk(name), LinkOption.NOFOLLOW_LINKS))
                continue;
            Files.deleteIfExists(onDisk(name));
            index.add(new DirCacheEditor.DeletePath(path.resolve(name)));
        }
        for (var change : changes.written().entrySet()) {
            Path file = onDisk(change.getKey());
            byte[] content = change.getValue().getBytes(UTF_8);
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.deleteIfExists(file);
            Files.write(file, content);
            index.add(new DirCacheEditor.PathEdit(path.resolve(change.getKey())) {
                @Override
                public void apply(DirCacheEntry entry) {
                    entry.setFileMode(FileMode.REGULAR_FILE);
                    entry.setObjectId(new ObjectInserter.Formatter().idFor(Constants.OBJ_BLOB, content));
                    entry.setLength(content.length);
                }
            });
        }
    }

    private Path onDisk(String name) {
        Path root = git.getWorkTree().toPath();
        Path file = root.resolve(path.resolve(name));
        for (Path folder = file.getParent(); folder != null && !folder.equals(root); folder = folder.getParent()) {
            if (Files.isSymbolicLink(folder))
                throw refused("%s is a link, and ingot needs a folder there.".formatted(folder));
        }
        return file;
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
            if (parent == null) throw refused("This clone has no branch %s.".formatted(Failures.plain(branch)));
            ObjectId commit = commitOnto(parent, changes, message);
            Refs.move(git, ref, old, commit);
            return !parent.equals(commit);
        });
    }

    private @Nullable ObjectId commitOnto(@Nullable ObjectId parent, Changes changes, String message)
            throws IOException {
        if (parent == null && changes.written().isEmpty()) return null;
        try (RevWalk walk = new RevWalk(git)) {
            NewObjects objects = new NewObjects();
            ObjectId before = parent == null ? null : walk.parseCommit(parent).getTree();
            ObjectId tree = TreeEdit.apply(walk.getObjectReader(), before, changes, path::resolve, objects);
            if (tree.equals(before)) return parent;
            ObjectId commit = maker.commit(objects, tree, parent, person(), message);
            made.add(commit);
            return commit;
        }
    }

    private PersonIdent person() throws IOException {
        Config personal = JGitSetup.personal();
        BiFunction<String, String, String> setting = (key, otherwise) -> Stream.of(
                        System.getenv("GIT_AUTHOR_" + key.toUpperCase(Locale.ROOT)),
                        git.getConfig().getString("user", null, key),
                        personal.getString("user", null, key))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(otherwise);
        String login = System.getProperty("user.name");
        // Never the daemon's address, even for a user named ingot.
        return new PersonIdent(setting.apply("name", login), setting.apply("email", login + "@localhost.localdomain"));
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
            throw refused("Can't use this clone: " + Failures.sentence(Failures.rootText(e)));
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
