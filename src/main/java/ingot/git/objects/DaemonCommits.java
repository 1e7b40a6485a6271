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

/** Marks ingot's commits for one path, and searches history by that mark. Each search builds on the one before. */
public final class DaemonCommits {
    private static final String NAME = "ingot";
    public static final String EMAIL = "ingot@localhost";
    private static final int MAX_COMMITS = 200_000;

    private record Found(ObjectId tip, @Nullable ObjectId commit) {}

    private final FleetPath path;
    private final GuardedPaths inputs;
    private final @Nullable DaemonSigningKey key;
    private @Nullable Found lastWritten;
    private @Nullable Found revision;

    public DaemonCommits(FleetPath path) {
        this(path, null);
    }

    /** With a key, the mark counts only under its signature. */
    public DaemonCommits(FleetPath path, @Nullable DaemonSigningKey key) {
        this.path = path;
        this.key = key;
        inputs = new GuardedFleetPaths(path);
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

    /** For any path. The committer counts, not the author: a person's amend, rebase or cherry-pick makes the commit theirs. */
    public static boolean isByIngot(RevCommit commit) {
        PersonIdent committer = commit.getCommitterIdent();
        return committer != null
                && committer.getName().equals(NAME)
                && committer.getEmailAddress().equals(EMAIL);
    }

    /** The nearest of the tip's first parents that does not bear ingot's name. */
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

    /** The commit of ours that no other of ours descends from, on whichever side of people's merges it lies. */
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
                // After a force-push, the old answer may no longer be in the history.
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
        // A signed commit holds what was trusted, so no heap of others may hide it.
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
     * As {@code git log} does, follows the side of a merge that desired state came from; a merge that combined two is
     * itself the change. If no commit changed it, the oldest one seen stands in.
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

    private @Nullable RevCommit sameDesiredState(RevWalk walk, RevCommit commit) throws IOException {
        boolean ours = isOurs(walk, commit);
        for (RevCommit parent : commit.getParents()) {
            walk.parseHeaders(parent);
            if (ours || inputs.edits(walk.getObjectReader(), parent, commit).isEmpty()) return parent;
        }
        return null;
    }
}
