package ingot.cli.status;

import ingot.cli.CommandError;
import ingot.cli.repo.LocalFleet;
import ingot.git.Snapshot;
import ingot.git.checkout.WorkTree;
import ingot.status.CommitTrust;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the status from a clone's remote. Each read fetches, and changes no file or local branch. */
final class CloneFeed implements StatusFeed {
    private final WorkTree clone;
    private final @Nullable String branch;
    private final @Nullable String revision;
    private List<String> tips = List.of();
    private @Nullable StatusView last;

    /** Makes a feed whose status counts as behind until it answers {@code revision}, a commit's id. */
    CloneFeed(WorkTree clone, @Nullable String branch, @Nullable String revision) {
        this.clone = clone;
        this.branch = branch;
        this.revision = revision;
    }

    @Override
    public StatusView read() {
        clone.fetch();
        String name = branch != null ? branch : clone.watchedBranch();
        if (name == null)
            throw CommandError.problem("Can't tell which branch the daemon watches. Name it with --branch.");
        Snapshot watched = clone.fetched(name);
        if (watched == null) throw CommandError.problem("The remote has no branch '" + name + "'.");
        WorkTree.StatusBranch status = clone.statusBranch();
        String statusTip = (status == null ? watched : status.snapshot()).commit();
        List<String> now = List.of(watched.commit(), statusTip);
        if (last == null || !now.equals(tips)) {
            last = forRevision(forRefusals(StatusView.of(LocalFleet.at(clone, watched, status)), now), name, now);
            tips = now;
        }
        return last;
    }

    /**
     * Marks the status as behind if it shows a refusal, and the daemon has not examined the newest commit. A commit
     * that ends a refusal may change no file, so only its id shows whether the daemon has seen it.
     */
    private StatusView forRefusals(StatusView view, List<String> now) {
        CommitTrust trust = view.status().trust();
        if (trust == null || trust.refused().isEmpty()) return view;
        boolean answered = examined(trust.watched(), now.get(0)) && examined(trust.statusBranch(), now.get(1));
        return answered ? view : view.behind("The daemon has not checked the newest commit yet, or it is down.");
    }

    private boolean examined(CommitTrust.@Nullable Branch checked, String tip) {
        return checked == null
                || checked.examined() == null
                || checked.examined().equals(clone.lastByOthers(tip));
    }

    private StatusView forRevision(StatusView view, String name, List<String> now) {
        String wanted = revision;
        if (wanted == null) return view;
        if (now.stream().noneMatch(tip -> clone.contains(tip, wanted)))
            return view.behind("The remote's " + name + " does not have " + wanted + " yet.");
        // A status for any later commit will do. People may keep pushing, so that the status never answers the tip.
        return clone.contains(view.status().observedRevision(), wanted) ? view.behind(null) : view;
    }
}
