package ingot.git.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.git.objects.JGitSetup;
import ingot.git.objects.Refs;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.RepositoryBuilder;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/** A bare remote, and a person who changes it. Trees are built and read with JGit's code, not the code under test. */
public final class Origin implements AutoCloseable {
    public final Path dir;
    private final Repository git;
    private Instant clock = Instant.now();

    Origin(Path dir) throws IOException {
        JGitSetup.install();
        this.dir = dir;
        git = new RepositoryBuilder().setGitDir(dir.toFile()).setBare().build();
        git.create(true);
        git.updateRef(Constants.HEAD).link("refs/heads/main");
    }

    /** Commits files to a branch. They are given as name and text in turn, and a null text deletes its file. */
    public String commit(String branch, @Nullable String... namesAndTexts) throws IOException {
        String parent = tip(branch);
        Map<String, String> files = parent == null ? new TreeMap<>() : files(parent);
        for (int i = 0; i < namesAndTexts.length; i += 2) {
            if (namesAndTexts[i + 1] == null) files.remove(namesAndTexts[i]);
            else files.put(namesAndTexts[i], namesAndTexts[i + 1]);
        }
        return move(branch, parent == null ? make(files) : make(files, parent));
    }

    /** Returns a new commit of exactly these files, on no branch. */
    public String make(Map<String, String> files, String... parents) throws IOException {
        try (ObjectInserter inserter = git.newObjectInserter()) {
            DirCache index = DirCache.newInCore();
            DirCacheBuilder builder = index.builder();
            for (var file : files.entrySet()) {
                DirCacheEntry entry = new DirCacheEntry(file.getKey());
                entry.setFileMode(FileMode.REGULAR_FILE);
                entry.setObjectId(
                        inserter.insert(Constants.OBJ_BLOB, file.getValue().getBytes(UTF_8)));
                builder.add(entry);
            }
            builder.finish();
            CommitBuilder commit = new CommitBuilder();
            commit.setTreeId(index.writeTree(inserter));
            for (String parent : parents) commit.addParentId(ObjectId.fromString(parent));
            clock = clock.plusSeconds(1);
            commit.setAuthor(new PersonIdent("operator", "operator@example.com", clock, ZoneOffset.UTC));
            commit.setCommitter(commit.getAuthor());
            commit.setMessage("Change the fleet\n");
            return inserter.insert(commit).name();
        }
    }

    /** Moves the branch by force, or deletes it if the commit is null. */
    public @Nullable String move(String branch, @Nullable String commit) throws IOException {
        Refs.move(git, Constants.R_HEADS + branch, commit == null ? null : ObjectId.fromString(commit));
        return commit;
    }

    public @Nullable String tip(String branch) throws IOException {
        ObjectId tip = Refs.tip(git, Constants.R_HEADS + branch);
        return tip == null ? null : tip.name();
    }

    public RevCommit parse(String revision) throws IOException {
        return git.parseCommit(git.resolve(revision));
    }

    public Map<String, String> files(String revision) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (TreeWalk walk = new TreeWalk(git)) {
            walk.addTree(parse(revision).getTree());
            walk.setRecursive(true);
            while (walk.next())
                files.put(
                        walk.getPathString(),
                        new String(git.open(walk.getObjectId(0)).getBytes(), UTF_8));
        }
        return files;
    }

    @Override
    public void close() {
        git.close();
    }
}
