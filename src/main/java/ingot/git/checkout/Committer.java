package ingot.git.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import ingot.git.Changes;
import ingot.git.objects.FleetPath;
import ingot.git.objects.JGitSetup;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.Refs;
import ingot.git.objects.TreeEdit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheEditor;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/** Turns changes into a person's commits, and brings their files and their index along. */
final class Committer {
    /** What may be pushed from the checked-out branch. The person's other commits are theirs to push. */
    final Set<ObjectId> made = new HashSet<>();

    private final Repository git;
    private final FleetPath path;
    private final CommitMaker maker;

    Committer(Repository git, FleetPath path, CommitMaker maker) {
        this.git = git;
        this.path = path;
        this.maker = maker;
    }

    /** Commits to the branch that is checked out, and gives whether there was anything to commit. */
    boolean checkedOut(String ref, Changes changes, String message) throws IOException {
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
                throw WorkTree.refused("%s is a link, and ingot needs a folder there.".formatted(folder));
        }
        return file;
    }

    /** Gives the parent if nothing changes. It moves no branch. */
    @Nullable
    ObjectId commitOnto(@Nullable ObjectId parent, Changes changes, String message) throws IOException {
        if (parent == null && changes.written().isEmpty()) return null;
        try (RevWalk walk = new RevWalk(git)) {
            PackBuilder objects = new PackBuilder();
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
}
