package ingot.git.objects;

import ingot.git.trust.DaemonSigningKey;
import ingot.git.trust.GuardedFleetPaths;
import ingot.git.trust.GuardedPaths;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * Marks the daemon's commits for one path with a trailer, and searches history by that mark. Each search builds on the
 * result of the one before, so that a fetch costs only its new commits.
 */
public final class DaemonCommits {
    private static final String NAME = "ingot";
    public static final String EMAIL = "ingot@localhost";
    private static final int MAX_COMMITS = 200_000;

    private record Found(ObjectId tip, @Nullable ObjectId commit) {}

    private final FleetPath path;
    private final GuardedPaths guarded;
    private final @Nullable DaemonSigningKey key;
    private @Nullable Found lastWritten;
    private @Nullable Found revision;

    public DaemonCommits(FleetPath path) {
        this(path, null);
    }

    /** If a key is given, a marked commit counts as the daemon's only if that key signed it. */
    public DaemonCommits(FleetPath path, @Nullable DaemonSigningKey key) {
        this.path = path;
        this.key = key;
        guarded = new GuardedFleetPaths(path);
    }

    public static PersonIdent ingot() {
        return new PersonIdent(NAME, EMAIL, Instant.now(), ZoneOffset.UTC);
    }

    public static String marked(String message, FleetPath path) {
        return message.strip() + trailer(path);
    }

    private static String trailer(FleetPath path) {
        return "\n\nIngot-Path: " + path.name();
    }

    /**
     * Returns whether the commit bears the name of a daemon, for any path. The committer counts and the author does
     * not, so a person's amend, rebase or cherry-pick makes the commit theirs.
     */
    public static boolean isByIngot(RevCommit commit) {
        PersonIdent committer = commit.getCommitterIdent();
        return committer != null
                && committer.getName().equals(NAME)
                && committer.getEmailAddress().equals(EMAIL);
    }

    /** Follows first parents from the tip, and returns the first commit that is not a daemon's, or null if all are. */
    public static @Nullable String lastByOthers(ObjectReader reader, ObjectId tip) throws IOException {
        try (RevWalk walk = new RevWalk(reader)) {
            RevCommit commit = walk.parseCommit(tip);
            while (isByIngot(commit)) {
                if (commit.getParentCount() == 0) return null;
                commit.disposeBody();
                commit = walk.parseCommit(commit.getParent(0));
            }
            return commit.name();
        }
    }

    /** Returns whether the daemon of this path made the commit. */
    public boolean isOurs(RevWalk walk, RevCommit commit) throws IOException {
        walk.parseBody(commit);
        boolean ours = isByIngot(commit)
                && ("\n\n" + commit.getFullMessage())
                        .stripTrailing()
                        .endsWith(trailer(path).stripTrailing())
                && (key == null || key.signed(commit.getRawBuffer()));
        commit.disposeBody();
        return ours;
    }

    /**
     * Returns the daemon's latest commit, on whichever side of people's merges it lies, or null if it has made none.
     * The latest is the one from which none of its other commits descends.
     */
    public @Nullable ObjectId lastWritten(ObjectReader reader, ObjectId tip) throws IOException {
        Found known = lastWritten;
        if (known != null && known.tip().equals(tip)) return known.commit();
        try (RevWalk walk = new RevWalk(reader)) {
            walk.setRetainBody(false);
            RevCommit start = walk.parseCommit(tip);
            List<RevCommit> candidates = new ArrayList<>();
            Predicate<RevCommit> unsearched = commit -> true;
            if (known != null && !isOurs(walk, start)) {
                RevCommit before = walk.parseCommit(known.tip());
                Set<RevCommit> added = added(walk, before, start);
                // The old answer is reused only if the new tip descends from the old. A force-push may have removed it.
                if (added.stream()
                        .anyMatch(commit -> List.of(commit.getParents()).contains(before))) {
                    unsearched = added::contains;
                    if (known.commit() != null) candidates.add(walk.parseCommit(known.commit()));
                }
            }
            candidates.addAll(nearestOfOurs(walk, start, unsearched));
            // Clocks only decide between commits that don't descend from one another.
            candidates.sort(Comparator.comparingInt(RevCommit::getCommitTime).reversed());
            RevCommit latest = null;
            for (RevCommit candidate : candidates) {
                if (latest == null || walk.isMergedInto(latest, candidate)) latest = candidate;
            }
            lastWritten = new Found(tip.copy(), latest == null ? null : latest.copy());
            return lastWritten.commit();
        }
    }

    private static Set<RevCommit> added(RevWalk walk, RevCommit before, RevCommit after) throws IOException {
        walk.markStart(after);
        walk.markUninteresting(before);
        Set<RevCommit> added = new HashSet<>();
        for (RevCommit commit = walk.next(); commit != null && added.size() < MAX_COMMITS; commit = walk.next()) {
            added.add(commit);
        }
        walk.reset();
        return added;
    }

    private List<RevCommit> nearestOfOurs(RevWalk walk, RevCommit start, Predicate<RevCommit> unsearched)
            throws IOException {
        List<RevCommit> ours = new ArrayList<>();
        Set<RevCommit> seen = new HashSet<>(Set.of(start));
        Deque<RevCommit> queue = new ArrayDeque<>(seen);
        // With signatures there is no limit. The daemon's commit records what was trusted, and nobody may hide it
        // beneath a heap of other commits.
        while (!queue.isEmpty() && (key != null || seen.size() <= MAX_COMMITS)) {
            RevCommit commit = queue.remove();
            if (isOurs(walk, commit)) {
                ours.add(commit);
                continue;
            }
            for (RevCommit parent : commit.getParents()) {
                if (unsearched.test(parent) && seen.add(parent)) queue.add(parent);
            }
        }
        return ours;
    }

    /**
     * Returns the last commit, not the daemon's, that changed desired state. As {@code git log} does, this follows the
     * side of a merge that the state came from, and a merge that combined two states is itself the change. If no commit
     * changed desired state, the oldest commit seen is returned.
     */
    public ObjectId revision(ObjectReader reader, ObjectId tip) throws IOException {
        try (RevWalk walk = new RevWalk(reader)) {
            RevCommit commit = walk.parseCommit(tip);
            for (int seen = 0; seen < MAX_COMMITS; seen++) {
                if (revision != null && revision.tip().equals(commit)) {
                    commit = walk.parseCommit(revision.commit());
                    break;
                }
                RevCommit source = sameDesiredState(walk, commit);
                if (source == null) break;
                commit = source;
            }
            revision = new Found(tip.copy(), commit.copy());
            return commit.copy();
        }
    }

    /** Returns the parent that the commit has its desired state from, or null if the commit itself changed it. */
    private @Nullable RevCommit sameDesiredState(RevWalk walk, RevCommit commit) throws IOException {
        boolean ours = isOurs(walk, commit);
        for (RevCommit parent : commit.getParents()) {
            walk.parseHeaders(parent);
            if (ours || guarded.edits(walk.getObjectReader(), parent, commit).isEmpty()) return parent;
        }
        return null;
    }
}
