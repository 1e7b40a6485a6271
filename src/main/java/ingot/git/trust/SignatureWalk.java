package ingot.git.trust;

import static java.util.Objects.requireNonNull;

import ingot.git.VerifiedTips;
import ingot.git.objects.Ancestry;
import ingot.git.objects.DaemonCommits;
import ingot.git.trust.UntrustedChanges.Change;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevSort;
import org.eclipse.jgit.revwalk.RevWalk;
import org.jspecify.annotations.Nullable;

/**
 * Walks from a trusted base commit up to a tip, and finds the newest trusted commit. A commit is trusted if it descends
 * from the base and no untrusted change is left in its history.
 *
 * <p>A signature covers the change of its own commit. It covers earlier commits only in the ways that
 * docs/reference/trust.md lists.
 */
final class SignatureWalk {
    /**
     * The inputs that are the same for each walk of a branch.
     *
     * @param seen untrusted commits that have been on the branch itself, as in {@link VerifiedTips.Memory}
     * @param firstLook true if nothing was ever trusted or refused; the oldest signed commit then covers all before it
     */
    record Rules(
            String branch,
            GuardedPaths guarded,
            DaemonCommits daemonCommits,
            AllowedSigners signers,
            DaemonSigningKey key,
            Instant now,
            List<String> seen,
            boolean firstLook) {}

    /**
     * A trusted commit, and the commit that the daemon remembers for it: itself, or an ancestor with the same desired
     * state.
     */
    record Trusted(@Nullable ObjectId commit, @Nullable ObjectId remembered) {
        static final Trusted NONE = new Trusted(null, null);
    }

    /** The result of a walk. {@code trusted} is null if the tip does not descend from the base. */
    record Outcome(@Nullable Trusted trusted, List<Change> untrusted, List<String> seen) {}

    /** A signed commit that asks for a new history to be trusted, from the commit that its signer reviewed. */
    record Restart(ObjectId commit, ObjectId reviewed) {}

    private record State(@Nullable Trusted trusted, UntrustedChanges untrusted, boolean signedBeneath) {}

    private final Rules rules;
    private final RevWalk walk;
    private final Trusted base;
    private final RevCommit tip;
    /** The commits between the base and the tip, with parents before their children. */
    private final Set<RevCommit> commits = new LinkedHashSet<>();

    private final Map<RevCommit, State> states = new HashMap<>();
    private final Map<RevCommit, Integer> childrenLeft = new HashMap<>();

    SignatureWalk(ObjectReader reader, Rules rules, Trusted base, ObjectId tip) throws IOException {
        this.rules = rules;
        this.base = base;
        walk = new RevWalk(reader);
        walk.setRetainBody(false);
        walk.sort(RevSort.TOPO);
        walk.sort(RevSort.REVERSE, true);
        this.tip = walk.parseCommit(tip);
        walk.markStart(this.tip);
        if (base.commit() != null && reader.has(base.commit())) walk.markUninteresting(walk.parseCommit(base.commit()));
        for (RevCommit commit : walk) {
            commits.add(commit);
            for (RevCommit parent : commit.getParents()) childrenLeft.merge(parent, 1, Integer::sum);
        }
    }

    Outcome run() throws IOException {
        int order = 0;
        for (RevCommit commit : commits) {
            states.put(commit, judge(commit, order++));
            commit.disposeBody();
        }
        State last = stateOf(tip);
        List<Change> untrusted = last.untrusted().list();
        return new Outcome(last.trusted(), untrusted, seen(untrusted));
    }

    /**
     * Returns the newest signed commit that asks to replace that commit, or null if there is none. Because a restart
     * names the commit that it replaces, it can't be used a second time.
     */
    @Nullable
    Restart restart(ObjectId replaced) throws IOException {
        Restart found = null;
        for (RevCommit commit : commits) {
            walk.parseBody(commit);
            if (TrustTrailers.named(commit, TrustTrailers.REPLACES).contains(replaced) && objection(commit) == null) {
                for (ObjectId reviewed : TrustTrailers.named(commit, TrustTrailers.TRUST)) {
                    if (Ancestry.contains(walk.getObjectReader(), commit.name(), reviewed.name()))
                        found = new Restart(commit.copy(), reviewed);
                }
            }
            commit.disposeBody();
        }
        return found;
    }

    private State stateOf(RevCommit commit) {
        State state = states.get(commit);
        return state != null
                ? state
                : new State(commit.equals(base.commit()) ? base : null, new UntrustedChanges(), false);
    }

    private State judge(RevCommit commit, int order) throws IOException {
        // Collect the parents that descend from the base. Their order proves nothing, since whoever merges chooses it.
        List<RevCommit> fromBase = new ArrayList<>();
        Set<Trusted> inherited = new HashSet<>();
        if (commit.getParentCount() == 0 && base.commit() == null) inherited.add(base);
        UntrustedChanges untrusted = null;
        Set<ObjectId> merged = new HashSet<>();
        boolean signedBeneath = !rules.firstLook();
        for (RevCommit parent : commit.getParents()) {
            walk.parseHeaders(parent);
            State state = stateOf(parent);
            if (state.trusted() != null) {
                fromBase.add(parent);
                inherited.add(state.trusted());
            }
            signedBeneath |= state.signedBeneath();
            // The last child takes over its parent's set, or a long history would be copied at each commit.
            boolean lastChild = childrenLeft.merge(parent, -1, Integer::sum) == 0;
            if (lastChild) states.remove(parent);
            if (untrusted != null) {
                merged.addAll(untrusted.join(state.untrusted()));
            } else if (lastChild) {
                untrusted = state.untrusted();
            } else {
                untrusted = new UntrustedChanges();
                untrusted.join(state.untrusted());
            }
        }
        if (untrusted == null) untrusted = new UntrustedChanges();

        List<Map<String, GuardedPaths.Edit>> edits = edits(commit, fromBase);
        boolean changes = fromBase.isEmpty()
                ? edits.stream().noneMatch(Map::isEmpty)
                : !edits.stream().allMatch(Map::isEmpty);
        boolean matters = changes || !untrusted.isEmpty();
        if (matters || !signedBeneath) {
            boolean own = rules.daemonCommits().isOurs(walk, commit);
            walk.parseBody(commit);
            String objection = own ? "" : objection(commit);
            if (objection == null && changes && signedBeneath) objection = objectionToIncludes(commit, fromBase);
            if (own) {
                untrusted.markOnBranch();
            } else if (objection == null) {
                if (!signedBeneath) untrusted.settleAll();
                signedBeneath = true;
                settle(commit, untrusted, edits.get(0), merged);
            } else if (changes) {
                Map<String, String> before = new HashMap<>();
                edits.get(0).forEach((path, edit) -> before.put(path, edit.before()));
                untrusted.add(new Change(commit.copy(), order, objection, commit.getParentCount() > 1, before));
            }
        }
        if (rules.seen().contains(commit.name())) untrusted.markOnBranch();
        return new State(trusted(commit, inherited, untrusted.isEmpty(), matters), untrusted, signedBeneath);
    }

    /**
     * Returns the commit's edits against each parent that descends from the base, so that a merge can't bring an old
     * state back. If no parent does, returns the edits against every parent.
     */
    private List<Map<String, GuardedPaths.Edit>> edits(RevCommit commit, List<RevCommit> fromBase) throws IOException {
        ObjectReader reader = walk.getObjectReader();
        if (commit.getParentCount() == 0) return List.of(rules.guarded().edits(reader, null, commit));
        List<Map<String, GuardedPaths.Edit>> edits = new ArrayList<>();
        for (RevCommit parent : fromBase.isEmpty() ? List.of(commit.getParents()) : fromBase)
            edits.add(rules.guarded().edits(reader, parent, commit));
        return edits;
    }

    private @Nullable Trusted trusted(RevCommit commit, Set<Trusted> inherited, boolean clean, boolean matters) {
        if (inherited.isEmpty()) return null;
        // Anyone can merge a signed branch that its author never meant to be merged, so an untrusted merge trusts
        // neither side.
        if (!clean) return inherited.size() == 1 ? inherited.iterator().next() : base;
        List<@Nullable ObjectId> remembered = new ArrayList<>();
        inherited.forEach(each -> remembered.add(each.remembered()));
        boolean same = !matters && remembered.stream().distinct().count() == 1;
        return new Trusted(commit.copy(), same ? remembered.get(0) : commit.copy());
    }

    private @Nullable String objection(RevCommit commit) {
        byte[] raw = requireNonNull(commit.getRawBuffer());
        // The daemon's key may be listed for git verify-commit. Its commits must not count as a person's for that.
        if (rules.key().signed(raw)) return AllowedSigners.BY_DAEMON;
        String objection = rules.signers().objection(raw, Instant.ofEpochSecond(commit.getCommitTime()), rules.now());
        return objection == null && DaemonCommits.isByIngot(commit) ? AllowedSigners.BY_DAEMON : objection;
    }

    /**
     * Returns why the files that the commit newly includes can't be trusted, or null if they can. Nobody was checking
     * those files until now, so their whole history is verified.
     */
    private @Nullable String objectionToIncludes(RevCommit commit, List<RevCommit> fromBase) throws IOException {
        ObjectReader reader = walk.getObjectReader();
        GuardedPaths added = rules.guarded()
                .newlyIncluded(reader, fromBase.isEmpty() ? List.of(commit.getParents()) : fromBase, commit);
        if (added == null) return null;
        var past = new Rules(
                rules.branch(),
                added,
                rules.daemonCommits(),
                rules.signers(),
                rules.key(),
                rules.now(),
                List.of(),
                true);
        List<Change> untrusted =
                new SignatureWalk(reader, past, Trusted.NONE, commit).run().untrusted();
        return untrusted.isEmpty()
                ? null
                : "includes files that were changed by commit %s, which %s"
                        .formatted(
                                untrusted.get(0).commit().name(),
                                untrusted.get(0).objection());
    }

    /** Removes the untrusted changes that this signed commit accepts, trusts, merges or reverts. */
    private void settle(
            RevCommit commit, UntrustedChanges untrusted, Map<String, GuardedPaths.Edit> edits, Set<ObjectId> merged) {
        if (untrusted.isEmpty()) return;
        untrusted.settle(TrustTrailers.named(commit, TrustTrailers.ACCEPT));
        for (ObjectId reviewed : TrustTrailers.named(commit, TrustTrailers.TRUST)) {
            beneath(commit).stream().filter(reviewed::equals).forEach(named -> untrusted.settle(beneath(named)));
        }
        if (commit.getParentCount() > 1) {
            if (!TrustTrailers.merges(commit, rules.branch())) untrusted.settleMerged(merged);
        } else {
            untrusted.settleReverted(TrustTrailers.reverted(commit));
            untrusted.settleUndone(edits);
        }
    }

    /** Returns the commit and those of its ancestors that this walk covers. */
    private Set<RevCommit> beneath(RevCommit top) {
        Set<RevCommit> found = new HashSet<>();
        for (Deque<RevCommit> queue = new ArrayDeque<>(List.of(top)); !queue.isEmpty(); ) {
            RevCommit commit = queue.remove();
            if (commits.contains(commit) && found.add(commit)) queue.addAll(List.of(commit.getParents()));
        }
        return found;
    }

    /**
     * Returns the new value of {@link VerifiedTips.Memory#seen}. Of the untrusted commits on the tip's first-parent
     * line only the newest is kept, since it implies the older ones. Other commits that were seen earlier are kept.
     */
    private List<String> seen(List<Change> untrusted) {
        if (untrusted.isEmpty()) return List.of();
        Set<String> open = new HashSet<>();
        untrusted.forEach(change -> open.add(change.commit().name()));
        List<String> firstParents = new ArrayList<>();
        for (RevCommit commit = tip; commits.contains(commit); commit = commit.getParent(0)) {
            if (!firstParents.isEmpty() || open.contains(commit.name())) firstParents.add(commit.name());
            if (commit.getParentCount() == 0) break;
        }
        Set<String> seen = new LinkedHashSet<>(rules.seen());
        firstParents.stream().skip(1).forEach(seen::remove);
        firstParents.stream().limit(1).forEach(seen::add);
        return List.copyOf(seen);
    }
}
