package ingot.git.trust;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;

/**
 * The changes to desired state in a commit's history that no allowed signature covers. A change is open until a signed
 * commit settles it.
 */
final class UntrustedChanges {
    /**
     * One commit's untrusted change.
     *
     * @param order a number that is higher than that of each ancestor
     * @param before the earlier content of each changed file that has not been put back
     */
    record Change(ObjectId commit, int order, String objection, boolean merge, Map<String, String> before) {}

    private final Map<ObjectId, Change> open = new HashMap<>();
    /** The open changes that are not known to have been on the branch itself. Only these can be settled by a merge. */
    private final Set<ObjectId> onSideBranch = new HashSet<>();

    private final Set<ObjectId> settled = new HashSet<>();

    boolean isEmpty() {
        return open.isEmpty();
    }

    /** Returns the open changes, newest first. */
    List<Change> list() {
        return open.values().stream()
                .sorted(Comparator.comparingInt(Change::order).reversed())
                .toList();
    }

    void add(Change change) {
        open.put(change.commit(), change);
        onSideBranch.add(change.commit());
    }

    /** Adds the changes of another parent of a merge, and returns those that the merge may settle if it is signed. */
    Set<ObjectId> join(UntrustedChanges other) {
        Set<ObjectId> brought = new HashSet<>(other.onSideBranch);
        brought.removeAll(open.keySet());
        onSideBranch.removeIf(commit -> other.open.containsKey(commit) && !other.onSideBranch.contains(commit));
        onSideBranch.addAll(brought);
        other.open.forEach(open::putIfAbsent);
        settled.addAll(other.settled);
        open.keySet().removeAll(settled);
        onSideBranch.removeAll(settled);
        return brought;
    }

    /** Records that all open changes have been on the branch itself. */
    void markOnBranch() {
        onSideBranch.clear();
    }

    /** Settles the changes that a signed merge brought in, except those that have been on the branch itself. */
    void settleMerged(Collection<ObjectId> commits) {
        settle(commits.stream().filter(onSideBranch::contains).toList());
    }

    /**
     * Settles the changes that a signed commit says it reverts. A merge is not settled this way, since whoever made the
     * merge chose the parent that a revert goes back to.
     */
    void settleReverted(Collection<ObjectId> commits) {
        settle(commits.stream()
                .flatMap(commit -> Stream.ofNullable(open.get(commit)))
                .filter(change -> !change.merge() && !overlaid(change))
                .map(Change::commit)
                .toList());
    }

    /**
     * Returns whether a later open change touches one of the same files. Reverting the later change afterwards would
     * bring this one back.
     */
    private boolean overlaid(Change change) {
        return open.values().stream()
                .anyMatch(other -> other.order() > change.order()
                        && !Collections.disjoint(
                                other.before().keySet(), change.before().keySet()));
    }

    void settleAll() {
        settle(List.copyOf(open.keySet()));
    }

    void settle(Collection<? extends ObjectId> commits) {
        for (ObjectId commit : commits) {
            if (open.remove(commit) != null) settled.add(commit);
            onSideBranch.remove(commit);
        }
    }

    /**
     * Settles the changes whose files have all been put back. A file that is as it was before some change contains
     * nothing of that change, nor of later ones.
     */
    void settleUndone(Map<String, GuardedPaths.Edit> edits) {
        Set<String> restored = new HashSet<>();
        List<Change> changes = list();
        for (int i = changes.size() - 1; i >= 0; i--) {
            Change change = changes.get(i);
            change.before().forEach((path, content) -> {
                GuardedPaths.Edit edit = edits.get(path);
                if (edit != null && edit.after().equals(content)) restored.add(path);
            });
            Map<String, String> left = new HashMap<>(change.before());
            if (!left.keySet().removeAll(restored)) continue;
            if (left.isEmpty()) settle(List.of(change.commit()));
            else
                open.put(
                        change.commit(),
                        new Change(change.commit(), change.order(), change.objection(), change.merge(), left));
        }
    }
}
