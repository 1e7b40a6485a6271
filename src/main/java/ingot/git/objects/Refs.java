package ingot.git.objects;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;

/** Reads and updates refs. A failed update throws, whereas JGit reports most failures only in its result. */
public final class Refs {
    private static final Set<RefUpdate.Result> DONE = Set.of(
            RefUpdate.Result.NEW, RefUpdate.Result.FORCED, RefUpdate.Result.FAST_FORWARD, RefUpdate.Result.NO_CHANGE);

    private Refs() {}

    public static @Nullable ObjectId tip(Repository git, String name) throws IOException {
        Ref ref = git.exactRef(name);
        return ref == null ? null : ref.getObjectId();
    }

    /** Points a ref at a commit, or deletes the ref if {@code to} is null. */
    public static void move(Repository git, String name, @Nullable ObjectId to) throws IOException {
        ObjectId from = tip(git, name);
        if (Objects.equals(from, to)) return;
        RefUpdate update = git.updateRef(name);
        update.setExpectedOldObjectId(requireNonNullElse(from, ObjectId.zeroId()));
        update.setForceUpdate(true);
        update.setRefLogMessage("ingot", false);
        if (to != null) update.setNewObjectId(to);
        RefUpdate.Result result = to == null ? update.delete() : update.update();
        if (!DONE.contains(result)) throw new IOException("%s could not be updated (%s)".formatted(name, result));
    }
}
