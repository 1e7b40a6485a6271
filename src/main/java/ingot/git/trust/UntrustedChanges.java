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

/** The changes beneath a commit that nobody has vouched for. */
final class UntrustedChanges {
    /**
     * One commit's change.
     *
     * @param order higher than that of each ancestor
     * @param before what each file held, for those that have not been put back
     */
    record Doubt(ObjectId commit, int order, String objection, boolean merge, Map<String, String> before) {}

    private final Map<ObjectId, Doubt> open = new HashMap<>();
    /** The open ones that are not known to have been on the branch itself. */
    private final Set<ObjectId> aside = new HashSet<>();

    private final Set<ObjectId> settled = new HashSet<>();

    boolean isEmpty() {
        return open.isEmpty();
    }

    /** The newest first. */
    List<Doubt> list() {
        return open.values().stream()
                .sorted(Comparator.comparingInt(Doubt::order).reversed())
                .toList();
    }

    void add(Doubt doubt) {
        open.put(doubt.commit(), doubt);
        aside.add(doubt.commit());
    }

    /** Takes in those of another parent, and gives the ones that a merge may vouch for. */
    Set<ObjectId> join(UntrustedChanges other) {
        Set<ObjectId> brought = new HashSet<>(other.aside);
        brought.removeAll(open.keySet());
        aside.removeIf(commit -> other.open.containsKey(commit) && !other.aside.contains(commit));
        aside.addAll(brought);
        other.open.forEach(open::putIfAbsent);
        settled.addAll(other.settled);
        open.keySet().removeAll(settled);
        aside.removeAll(settled);
        return brought;
    }

    /** All that are open have been on the branch itself. */
    void published() {
        aside.clear();
    }

    /** Leaves out those that have been on the branch itself. */
    void settleMerged(Collection<ObjectId> commits) {
        settle(commits.stream().filter(aside::contains).toList());
    }

    /** Leaves out merges, since it is their maker who chose the parent that a revert goes back to. */
    void settleReverted(Collection<ObjectId> commits) {
        settle(commits.stream()
                .flatMap(commit -> Stream.ofNullable(open.get(commit)))
                .filter(doubt -> !doubt.merge() && !overlaid(doubt))
                .map(Doubt::commit)
                .toList());
    }

    /** Whether a later change is to one of its files. To revert that one afterwards would bring this one back. */
    private boolean overlaid(Doubt doubt) {
        return open.values().stream()
                .anyMatch(other -> other.order() > doubt.order()
                        && !Collections.disjoint(
                                other.before().keySet(), doubt.before().keySet()));
    }

    void settleAll() {
        settle(List.copyOf(open.keySet()));
    }

    void settle(Collection<? extends ObjectId> commits) {
        for (ObjectId commit : commits) {
            if (open.remove(commit) != null) settled.add(commit);
            aside.remove(commit);
        }
    }

    /** A file that is put back as it was before some change holds nothing of that one, nor of later ones. */
    void settleUndone(Map<String, GuardedPaths.Edit> edits) {
        Set<String> restored = new HashSet<>();
        List<Doubt> doubts = list();
        for (int i = doubts.size() - 1; i >= 0; i--) {
            Doubt doubt = doubts.get(i);
            doubt.before().forEach((path, content) -> {
                GuardedPaths.Edit edit = edits.get(path);
                if (edit != null && edit.after().equals(content)) restored.add(path);
            });
            Map<String, String> left = new HashMap<>(doubt.before());
            if (!left.keySet().removeAll(restored)) continue;
            if (left.isEmpty()) settle(List.of(doubt.commit()));
            else
                open.put(
                        doubt.commit(),
                        new Doubt(doubt.commit(), doubt.order(), doubt.objection(), doubt.merge(), left));
        }
    }
}
