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
    /** The newest epoch that a sealed status has shown. */
    private long epoch;
    /** The newest in which a daemon asked for no signatures. It may have gone past all that was trusted until then. */
    private long uncheckedEpoch;
    /** The highest serial seen, also of trust that no longer counts, so that such trust never passes for newer. */
    private long serial;

    private volatile boolean owner;

    TrustKeeper(Remote remote, Seal seal, @Nullable FleetFile journaled) {
        this.remote = remote;
        this.seal = seal;
        if (journaled != null) recall(journaled);
    }

    /** From now on the repository can't know more than this daemon does. */
    void owned() {
        owner = true;
    }

    /** Absent without {@code --allowed-signers}. */
    @Nullable
    Judged judge(Tips tips) {
        if (!remote.wantsSignatures()) return null;
        if (!owner) {
            recall(tips.lastWritten());
            // A daemon that asks for no signatures makes none, so only its seal shows it.
            FleetFile atTip = sealed(tips.status());
            if (atTip != null && atTip.status().trust() == null) recall(atTip);
        }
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
                same ? serial : ++serial,
                vetted.daemonKey());
        known = after;
        return new Judged(vetted, after);
    }

    private @Nullable FleetFile sealed(@Nullable Snapshot snapshot) {
        FleetFile.Found found = StatusFiles.fleet(Revision.filesOf(snapshot), seal);
        return found == null || !found.verified() ? null : found.file();
    }

    private void recall(@Nullable Snapshot snapshot) {
        FleetFile file = sealed(snapshot);
        if (file != null) recall(file);
    }

    private void recall(FleetFile file) {
        Trust theirs = file.status().trust();
        if (theirs != null) {
            if (file.epoch() > uncheckedEpoch && (known == null || theirs.serial() > known.serial())) known = theirs;
            serial = Math.max(serial, theirs.serial());
        } else if (file.epoch() > epoch) {
            known = null;
            uncheckedEpoch = file.epoch();
        }
        epoch = Math.max(epoch, file.epoch());
    }

    private static Vetted.Memory memory(Trust.@Nullable Branch branch) {
        return branch == null ? Vetted.Memory.NONE : new Vetted.Memory(branch.commit(), branch.seen());
    }

    private static Trust.Branch branch(Vetted.Branch branch) {
        return new Trust.Branch(
                branch.memory().commit(), branch.examined(), branch.memory().seen());
    }
}
