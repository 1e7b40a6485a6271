package ingot.git.trust;

import static java.util.Objects.requireNonNull;

import ingot.git.VerifiedTips;
import ingot.git.objects.Ancestry;
import ingot.git.objects.DaemonCommits;
import ingot.git.trust.UntrustedChanges.Doubt;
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
 * One walk from a trusted commit up to a tip. A signature vouches for its own commit's change, and for what lies beneath
 * only as docs/guide/security.md says. A commit is trusted if it descends from the base and leaves no change in doubt.
 */
final class SignatureWalk {
    /**
     * What stays the same for each walk of a branch.
     *
     * @param seen as in {@link VerifiedTips.Memory}
     * @param firstLook nothing was ever trusted or refused, so the oldest signed commit vouches for all beneath it
     */
    record Rules(
            String branch,
            GuardedPaths inputs,
            DaemonCommits history,
            AllowedSigners signers,
            DaemonSigningKey key,
            Instant now,
            List<String> seen,
            boolean firstLook) {}

    /** A trusted commit, and the one at or beneath it that is remembered for it. Both have the same inputs. */
    record Trusted(@Nullable ObjectId commit, @Nullable ObjectId remembered) {
        static final Trusted NONE = new Trusted(null, null);
    }

    /** {@code trusted} is absent if the tip does not descend from the base. */
    record Outcome(@Nullable Trusted trusted, List<Doubt> doubts, List<String> seen) {}

    /** A signed commit that asks for a new history to be trusted, from the commit that its signer reviewed. */
    record Restart(ObjectId commit, ObjectId reviewed) {}

    private record State(@Nullable Trusted trusted, UntrustedChanges doubts, boolean signedBeneath) {}

    private final Rules rules;
    private final RevWalk walk;
    private final Trusted base;
    private final RevCommit tip;
    /** Parents first. */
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
        List<Doubt> doubts = last.doubts().list();
        return new Outcome(last.trusted(), doubts, seen(doubts));
    }

    /** The newest, if there is one. It names the commit that it replaces, so it can't be used a second time. */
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
        // The parents that descend from the base. Their order proves nothing: whoever merges chooses it.
        List<RevCommit> line = new ArrayList<>();
        Set<Trusted> inherited = new HashSet<>();
        if (commit.getParentCount() == 0 && base.commit() == null) inherited.add(base);
        UntrustedChanges doubts = null;
        Set<ObjectId> merged = new HashSet<>();
        boolean signedBeneath = !rules.firstLook();
        for (RevCommit parent : commit.getParents()) {
            walk.parseHeaders(parent);
            State state = stateOf(parent);
            if (state.trusted() != null) {
                line.add(parent);
                inherited.add(state.trusted());
            }
            signedBeneath |= state.signedBeneath();
            // The last child takes its parent's over, or a long history would be copied at each commit.
            boolean lastChild = childrenLeft.merge(parent, -1, Integer::sum) == 0;
            if (lastChild) states.remove(parent);
            if (doubts != null) {
                merged.addAll(doubts.join(state.doubts()));
            } else if (lastChild) {
                doubts = state.doubts();
            } else {
                doubts = new UntrustedChanges();
                doubts.join(state.doubts());
            }
        }
        if (doubts == null) doubts = new UntrustedChanges();

        List<Map<String, GuardedPaths.Edit>> edits = edits(commit, line);
        boolean changes = line.isEmpty()
                ? edits.stream().noneMatch(Map::isEmpty)
                : !edits.stream().allMatch(Map::isEmpty);
        boolean matters = changes || !doubts.isEmpty();
        if (matters || !signedBeneath) {
            boolean own = rules.history().isOurs(walk, commit);
            walk.parseBody(commit);
            String objection = own ? "" : objection(commit);
            if (objection == null && changes && signedBeneath) objection = objectionToIncludes(commit, line);
            if (own) {
                doubts.published();
            } else if (objection == null) {
                if (!signedBeneath) doubts.settleAll();
                signedBeneath = true;
                vouch(commit, doubts, edits.get(0), merged);
            } else if (changes) {
                Map<String, String> before = new HashMap<>();
                edits.get(0).forEach((path, edit) -> before.put(path, edit.before()));
                doubts.add(new Doubt(commit.copy(), order, objection, commit.getParentCount() > 1, before));
            }
        }
        if (rules.seen().contains(commit.name())) doubts.published();
        return new State(trusted(commit, inherited, doubts.isEmpty(), matters), doubts, signedBeneath);
    }

    /** Against each parent on the line, so that a merge can't bring an old state back; failing those, against each. */
    private List<Map<String, GuardedPaths.Edit>> edits(RevCommit commit, List<RevCommit> line) throws IOException {
        ObjectReader reader = walk.getObjectReader();
        if (commit.getParentCount() == 0) return List.of(rules.inputs().edits(reader, null, commit));
        List<Map<String, GuardedPaths.Edit>> edits = new ArrayList<>();
        for (RevCommit parent : line.isEmpty() ? List.of(commit.getParents()) : line)
            edits.add(rules.inputs().edits(reader, parent, commit));
        return edits;
    }

    private @Nullable Trusted trusted(RevCommit commit, Set<Trusted> inherited, boolean clean, boolean matters) {
        if (inherited.isEmpty()) return null;
        // No side of an untrusted merge is taken: a signed branch may never have been meant for this one.
        if (!clean) return inherited.size() == 1 ? inherited.iterator().next() : base;
        List<@Nullable ObjectId> remembered = new ArrayList<>();
        inherited.forEach(each -> remembered.add(each.remembered()));
        boolean same = !matters && remembered.stream().distinct().count() == 1;
        return new Trusted(commit.copy(), same ? remembered.get(0) : commit.copy());
    }

    private @Nullable String objection(RevCommit commit) {
        byte[] raw = requireNonNull(commit.getRawBuffer());
        // Its key may be listed for git verify-commit, and must not make it a person.
        if (rules.key().signed(raw)) return AllowedSigners.BY_DAEMON;
        String objection = rules.signers().objection(raw, Instant.ofEpochSecond(commit.getCommitTime()), rules.now());
        return objection == null && DaemonCommits.isByIngot(commit) ? AllowedSigners.BY_DAEMON : objection;
    }

    /** Nobody was watching files that are included only now, so their whole history is judged. */
    private @Nullable String objectionToIncludes(RevCommit commit, List<RevCommit> line) throws IOException {
        ObjectReader reader = walk.getObjectReader();
        GuardedPaths added =
                rules.inputs().newlyIncluded(reader, line.isEmpty() ? List.of(commit.getParents()) : line, commit);
        if (added == null) return null;
        var past = new Rules(
                rules.branch(), added, rules.history(), rules.signers(), rules.key(), rules.now(), List.of(), true);
        List<Doubt> doubts =
                new SignatureWalk(reader, past, Trusted.NONE, commit).run().doubts();
        return doubts.isEmpty()
                ? null
                : "includes files that were changed by commit %s, which %s"
                        .formatted(doubts.get(0).commit().name(), doubts.get(0).objection());
    }

    private void vouch(
            RevCommit commit, UntrustedChanges doubts, Map<String, GuardedPaths.Edit> edits, Set<ObjectId> merged) {
        if (doubts.isEmpty()) return;
        doubts.settle(TrustTrailers.named(commit, TrustTrailers.ACCEPT));
        for (ObjectId reviewed : TrustTrailers.named(commit, TrustTrailers.TRUST)) {
            beneath(commit).stream().filter(reviewed::equals).forEach(named -> doubts.settle(beneath(named)));
        }
        if (commit.getParentCount() > 1) {
            if (!TrustTrailers.merges(commit, rules.branch())) doubts.settleMerged(merged);
        } else {
            doubts.settleReverted(TrustTrailers.reverted(commit));
            doubts.settleUndone(edits);
        }
    }

    /** With the commit itself, as far as this walk goes. */
    private Set<RevCommit> beneath(RevCommit top) {
        Set<RevCommit> found = new HashSet<>();
        for (Deque<RevCommit> queue = new ArrayDeque<>(List.of(top)); !queue.isEmpty(); ) {
            RevCommit commit = queue.remove();
            if (commits.contains(commit) && found.add(commit)) queue.addAll(List.of(commit.getParents()));
        }
        return found;
    }

    /** The newest doubt among the tip's first parents stands for those beneath it. Earlier ones beside it are kept. */
    private List<String> seen(List<Doubt> doubts) {
        if (doubts.isEmpty()) return List.of();
        Set<String> open = new HashSet<>();
        doubts.forEach(doubt -> open.add(doubt.commit().name()));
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
