package ingot.git.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;

import ingot.git.Changes;
import ingot.git.objects.FleetPath;
import ingot.git.objects.PackBuilder;
import ingot.git.objects.Refs;
import ingot.git.objects.TreeEdit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.merge.MergeStrategy;
import org.eclipse.jgit.merge.ThreeWayMerger;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * Makes commits in a person's name, and remembers which ones it made. Their trees are built without the index, so
 * nothing that the person has staged gets into them, and the branch need not be checked out.
 */
final class Committer {
    private final Repository repository;
    private final FleetPath path;
    private final GitProgram git;
    private final Set<ObjectId> made = new HashSet<>();

    Committer(Repository repository, FleetPath path, GitProgram git) {
        this.repository = repository;
        this.path = path;
        this.git = git;
    }

    boolean madeAll(Collection<RevCommit> commits) {
        return made.containsAll(commits);
    }

    /** Commits to the checked-out branch and updates its files. Returns whether there was anything to commit. */
    boolean commitCheckedOut(String ref, Changes changes, String message) throws IOException {
        changes.deleted().forEach(this::refuseLinkAbove);
        changes.written().keySet().forEach(this::refuseLinkAbove);
        ObjectId parent = Refs.tip(repository, ref);
        ObjectId commit = commitOnto(parent, changes, message);
        if (commit == null) return false;
        // Git refuses to replace an edited file even with the same content, unless the edit is staged.
        for (var file : changes.written().entrySet()) {
            if (isOnDisk(file.getKey(), file.getValue())) git.stageUnlessStaged(path.resolve(file.getKey()));
        }
        git.checkOut(parent, commit);
        git.moveRef(ref, parent, commit);
        return true;
    }

    private boolean isOnDisk(String name, String text) throws IOException {
        Path file = repository.getWorkTree().toPath().resolve(path.resolve(name));
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && Arrays.equals(Files.readAllBytes(file), text.getBytes(UTF_8));
    }

    private void refuseLinkAbove(String name) {
        Path root = repository.getWorkTree().toPath();
        Path file = root.resolve(path.resolve(name));
        for (Path folder = file.getParent(); folder != null && !folder.equals(root); folder = folder.getParent()) {
            if (Files.isSymbolicLink(folder))
                throw WorkTree.refused("%s is a link, and ingot needs a folder there.".formatted(folder));
        }
    }

    /** Returns a new commit on top of the parent, or null if the changes alter nothing. No branch is moved. */
    @Nullable
    ObjectId commitOnto(@Nullable ObjectId parent, Changes changes, String message) throws IOException {
        if (parent == null && changes.written().isEmpty()) return null;
        try (RevWalk walk = new RevWalk(repository)) {
            PackBuilder objects = new PackBuilder();
            ObjectId before = parent == null ? null : walk.parseCommit(parent).getTree();
            ObjectId tree = TreeEdit.apply(walk.getObjectReader(), before, changes, path::resolve, objects);
            if (tree.equals(before)) return null;
            objects.storeIn(repository);
            ObjectId commit = git.commit(tree, parent, null, message);
            made.add(commit);
            return commit;
        }
    }

    /**
     * Returns a copy of an unpushed commit on top of {@code onto}, or {@code onto} itself if that already has the
     * change. The merge happens in memory, because {@code git rebase} would need the branch checked out and clean.
     */
    ObjectId redo(RevCommit commit, ObjectId onto, String branch) throws IOException {
        try (RevWalk walk = new RevWalk(repository);
                ObjectInserter inserter = repository.newObjectInserter()) {
            var merger = (ThreeWayMerger) MergeStrategy.RESOLVE.newMerger(inserter, repository.getConfig());
            if (commit.getParentCount() == 1) merger.setBase(commit.getParent(0));
            if (commit.getParentCount() != 1 || !merger.merge(onto, commit)) {
                throw WorkTree.refused("The unpushed commit %s does not fit on the remote's %s. Rebase or drop it."
                        .formatted(commit.abbreviate(8).name(), branch));
            }
            if (merger.getResultTreeId().equals(walk.parseCommit(onto).getTree())) return onto;
            boolean own = made.contains(commit);
            // The commit may be someone else's that a force-push took off the remote, so it is not signed unseen.
            if (!own && git.signs()) {
                throw WorkTree.refused(
                        "The unpushed commit %s on %s would have to be signed again. Review it, and rebase or drop it."
                                .formatted(commit.abbreviate(8).name(), branch));
            }
            inserter.flush();
            ObjectId copy = git.commit(
                    merger.getResultTreeId(), onto, own ? null : commit.getAuthorIdent(), commit.getFullMessage());
            if (own) made.add(copy);
            return copy;
        }
    }
}
