package ingot.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.lib.StoredConfig;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/** The fleet's bare repository, which a test edits as an operator would. */
public final class FleetRepo implements AutoCloseable {
    public static final String MAIN = "main";

    public final Path dir;
    final Repository git;

    /** The paths that are committed as symbolic links. The text of such a file is the link's target. */
    public Set<String> links = Set.of();

    FleetRepo(Path dir) throws IOException {
        this.dir = dir;
        git = new RepositoryBuilder().setGitDir(dir.toFile()).setBare().build();
        git.create(true);
        git.updateRef(Constants.HEAD).link(Constants.R_HEADS + MAIN);
    }

    public String push(String path, String text) {
        return push(Map.of(path, text));
    }

    public String push(Map<String, String> written) {
        return edit(MAIN, files -> files.putAll(written));
    }

    /** Deletes every file whose path begins with {@code prefix}, and returns the new commit. */
    public String delete(String prefix) {
        return edit(MAIN, files -> assertTrue(files.keySet().removeIf(path -> path.startsWith(prefix)), prefix));
    }

    /**
     * Commits the change and returns the commit. If the daemon has pushed first, the change is applied again to the new
     * tip.
     */
    public String edit(String branch, Consumer<SortedMap<String, String>> change) {
        while (true) {
            String parent = tip(branch);
            SortedMap<String, String> files = files(parent);
            change.accept(files);
            String commit = commit(files, parent);
            if (move(branch, parent, commit)) return commit;
        }
    }

    void cloneTo(Path clone) throws IOException {
        try (Git cloned = Git.cloneRepository()
                .setURI(dir.toString())
                .setDirectory(clone.toFile())
                .call()) {
            StoredConfig config = cloned.getRepository().getConfig();
            config.setString("user", null, "name", "Operator");
            config.setString("user", null, "email", "operator@example.com");
            config.save();
        } catch (GitAPIException e) {
            throw new IOException(e);
        }
    }

    public void forcePush(String commit) {
        while (!move(MAIN, tip(MAIN), commit)) Thread.onSpinWait();
    }

    public @Nullable String tip(String branch) {
        try {
            Ref ref = git.exactRef(Constants.R_HEADS + branch);
            return ref == null ? null : ref.getObjectId().name();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public SortedMap<String, String> files(@Nullable String commit) {
        SortedMap<String, String> files = new TreeMap<>();
        if (commit == null) return files;
        try (TreeWalk walk = new TreeWalk(git)) {
            walk.addTree(git.parseCommit(ObjectId.fromString(commit)).getTree());
            walk.setRecursive(true);
            while (walk.next()) {
                byte[] bytes = walk.getObjectReader().open(walk.getObjectId(0)).getBytes();
                files.put(walk.getPathString(), new String(bytes, UTF_8));
            }
            return files;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the commits that the daemon made on the branch, oldest first. */
    public List<RevCommit> daemonsCommits(String branch) {
        List<RevCommit> commits = new ArrayList<>();
        String tip = tip(branch);
        try (RevWalk walk = new RevWalk(git)) {
            if (tip != null) walk.markStart(walk.parseCommit(ObjectId.fromString(tip)));
            for (RevCommit commit : walk) {
                if (commit.getCommitterIdent().getName().equals("ingot")) commits.add(0, commit);
            }
            return commits;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String commit(Map<String, String> files, @Nullable String parent) {
        try (ObjectInserter inserter = git.newObjectInserter()) {
            DirCache index = DirCache.newInCore();
            DirCacheBuilder builder = index.builder();
            for (var file : files.entrySet()) {
                var entry = new DirCacheEntry(file.getKey());
                entry.setFileMode(links.contains(file.getKey()) ? FileMode.SYMLINK : FileMode.REGULAR_FILE);
                entry.setObjectId(
                        inserter.insert(Constants.OBJ_BLOB, file.getValue().getBytes(UTF_8)));
                builder.add(entry);
            }
            builder.finish();
            var commit = new CommitBuilder();
            commit.setTreeId(index.writeTree(inserter));
            if (parent != null) commit.setParentId(ObjectId.fromString(parent));
            commit.setAuthor(new PersonIdent("operator", "operator@example.com", Instant.now(), ZoneOffset.UTC));
            commit.setCommitter(commit.getAuthor());
            commit.setMessage("Change the fleet\n");
            return inserter.insert(commit).name();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean move(String branch, @Nullable String from, String to) {
        try {
            RefUpdate update = git.updateRef(Constants.R_HEADS + branch);
            update.setExpectedOldObjectId(from == null ? ObjectId.zeroId() : ObjectId.fromString(from));
            update.setNewObjectId(ObjectId.fromString(to));
            return update.forceUpdate() != RefUpdate.Result.LOCK_FAILURE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        git.close();
    }
}
