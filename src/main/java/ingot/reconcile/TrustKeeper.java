package ingot.reconcile;

import ingot.git.Remote;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.Vetted;
import ingot.status.FleetFile;
import ingot.status.Seal;
import ingot.status.StatusFiles;
import ingot.status.Trust;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Carries the last trusted commits from one fetch to the next, and over from the journal or the sealed status. */
final class TrustKeeper {
    record Judged(Vetted vetted, Trust trust) {}

    private final Remote remote;
    private final Seal seal;
    private @Nullable Trust known;
    private volatile boolean owner;

    TrustKeeper(Remote remote, Seal seal, @Nullable FleetFile journaled) {
        this.remote = remote;
        this.seal = seal;
        known = journaled == null ? null : journaled.status().trust();
    }

    /** From now on the repository can't know more than this daemon does. */
    void owned() {
        owner = true;
    }

    /** Absent without {@code --allowed-signers}. */
    @Nullable
    Judged judge(Tips tips) {
        if (!remote.wantsSignatures()) return null;
        if (!owner) recall(tips.lastWritten());
        // A squashed history has no commit of the daemon's, and a new status branch starts from the watched one.
        if (known == null) recall(tips.status());
        if (known == null) recall(tips.desired());
        Trust before = known;
        Vetted vetted = remote.vet(
                tips,
                before == null ? null : memory(before.watched()),
                memory(before == null ? null : before.statusBranch()));
        Trust.Branch watched = branch(vetted.watched());
        Trust.Branch status = vetted.status() == null ? null : branch(vetted.status());
        boolean same = before != null
                && Objects.equals(before.watched().commit(), watched.commit())
                && Objects.equals(
                        memory(before.statusBranch()).commit(), memory(status).commit());
        Trust after = new Trust(
                vetted.refusals().stream()
                        .map(each -> new Trust.Refused(each.commit(), each.message(), each.remedy()))
                        .toList(),
                watched,
                status,
                (before == null ? 0 : before.serial()) + (same ? 0 : 1),
                vetted.daemonKey());
        known = after;
        return new Judged(vetted, after);
    }

    private void recall(@Nullable Snapshot snapshot) {
        FleetFile.Found found = StatusFiles.fleet(Revision.filesOf(snapshot), seal);
        Trust theirs = found == null || !found.verified()
                ? null
                : found.file().status().trust();
        if (theirs != null && (known == null || theirs.serial() > known.serial())) known = theirs;
    }

    private static Vetted.Memory memory(Trust.@Nullable Branch branch) {
        return branch == null ? Vetted.Memory.NONE : new Vetted.Memory(branch.commit(), branch.seen());
    }

    private static Trust.Branch branch(Vetted.Branch branch) {
        return new Trust.Branch(
                branch.memory().commit(), branch.examined(), branch.memory().seen());
    }
}
