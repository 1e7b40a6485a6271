package ingot.cli;

import ingot.git.Snapshot;
import ingot.git.WorkTree;
import ingot.status.Trust;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status from a clone's remote. It fetches, and touches no file or local branch. */
final class CloneFeed implements Feed {
    private final WorkTree clone;
    private final @Nullable String branch;
    private final @Nullable String revision;
    private List<String> tips = List.of();
    private @Nullable Standings last;

    /** {@code revision} is a commit's id. */
    CloneFeed(WorkTree clone, @Nullable String branch, @Nullable String revision) {
        this.clone = clone;
        this.branch = branch;
        this.revision = revision;
    }

    @Override
    public Standings read() {
        clone.fetch();
        String name = branch != null ? branch : clone.watchedBranch();
        if (name == null) throw Refusal.problem("Can't tell which branch the daemon watches. Name it with --branch.");
        Snapshot watched = clone.fetched(name);
        if (watched == null) throw Refusal.problem("The remote has no branch " + name + ".");
        WorkTree.StatusBranch status = clone.statusBranch();
        String statusTip = (status == null ? watched : status.snapshot()).commit();
        List<String> now = List.of(watched.commit(), statusTip);
        if (last == null || !now.equals(tips)) {
            last = forRevision(forRefusals(Standings.of(FleetCopy.at(clone, watched, status)), now), name, now);
            tips = now;
        }
        return last;
    }

    /** A commit that settles a refusal may change no file, so only its id shows whether the daemon has seen it. */
    private Standings forRefusals(Standings standings, List<String> now) {
        Trust trust = standings.status().trust();
        if (trust == null || trust.refused().isEmpty()) return standings;
        boolean answered = examined(trust.watched(), now.get(0)) && examined(trust.statusBranch(), now.get(1));
        return answered ? standings : standings.behind("The daemon has yet to judge the newest commit, or it is down.");
    }

    private boolean examined(Trust.@Nullable Branch judged, String tip) {
        return judged == null || judged.examined() == null || judged.examined().equals(clone.lastByOthers(tip));
    }

    private Standings forRevision(Standings standings, String name, List<String> now) {
        String wanted = revision;
        if (wanted == null) return standings;
        if (now.stream().noneMatch(tip -> clone.contains(tip, wanted)))
            return standings.behind("The remote's " + name + " does not have " + wanted + " yet.");
        // People may keep pushing, so that the status is never that of the very tip.
        return clone.contains(standings.status().observedRevision(), wanted) ? standings.behind(null) : standings;
    }
}
