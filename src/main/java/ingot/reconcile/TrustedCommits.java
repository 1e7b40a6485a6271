package ingot.reconcile;

import ingot.git.Remote;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.status.CommitTrust;
import ingot.status.file.FleetFile;
import ingot.status.file.RecordSignature;
import ingot.status.file.StatusFiles;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the last trusted commits from one fetch to the next. A new process recovers them from the journal, or from
 * the signed status in the repository.
 */
public final class TrustedCommits {
    record Judged(VerifiedTips verified, CommitTrust trust) {}

    private final Remote remote;
    private final RecordSignature signature;
    private @Nullable CommitTrust known;
    /** The newest epoch that a status with a good signature has shown. */
    private long epoch;
    /**
     * The newest epoch whose daemon ran without {@code --allowed-signers}. That daemon may have gone past all the
     * commits that were trusted before it.
     */
    private long uncheckedEpoch;
    /**
     * The highest serial seen. It includes trust that no longer counts, so that such trust never looks newer than the
     * present one.
     */
    private long serial;

    private volatile boolean owner;

    TrustedCommits(Remote remote, RecordSignature signature, @Nullable FleetFile journaled) {
        this.remote = remote;
        this.signature = signature;
        if (journaled != null) recall(journaled);
    }

    /** Returns what a daemon without a journal would refuse of these tips. */
    public static List<VerifiedTips.Refusal> refusals(Remote remote, RecordSignature signature, Tips tips) {
        Judged judged = new TrustedCommits(remote, signature, null).judge(tips);
        return judged == null ? List.of() : judged.verified().refusals();
    }

    /**
     * Notes that this daemon owns the fleet. From now on the repository can't know more about trust than this daemon
     * does.
     */
    void owned() {
        owner = true;
    }

    /**
     * Verifies the new commits, and returns what is trusted now. Returns null if the daemon runs without {@code
     * --allowed-signers}.
     */
    @Nullable
    Judged judge(Tips tips) {
        if (!remote.wantsSignatures()) return null;
        if (!owner) {
            recall(tips.lastWritten());
            // A daemon without --allowed-signers does not sign its commits, so only the signature inside its fleet
            // record reveals it.
            FleetFile atTip = verifiedFleetFile(tips.status());
            if (atTip != null && atTip.status().trust() == null) recall(atTip);
        }
        // A squashed history contains none of the daemon's commits, and a new status branch starts from the watched
        // branch.
        if (known == null) recall(tips.status());
        if (known == null) recall(tips.desired());
        CommitTrust before = known;
        VerifiedTips verified = remote.verify(
                tips,
                before == null ? null : memory(before.watched()),
                memory(before == null ? null : before.statusBranch()));
        CommitTrust.Branch watched = branch(verified.watched());
        CommitTrust.Branch status = verified.status() == null ? null : branch(verified.status());
        boolean same = before != null
                && Objects.equals(before.watched().commit(), watched.commit())
                && Objects.equals(
                        memory(before.statusBranch()).commit(), memory(status).commit());
        CommitTrust after = new CommitTrust(
                verified.refusals().stream()
                        .map(each -> new CommitTrust.Refused(each.commit(), each.message(), each.remedy()))
                        .toList(),
                watched,
                status,
                same ? serial : ++serial,
                verified.daemonKey());
        known = after;
        return new Judged(verified, after);
    }

    private @Nullable FleetFile verifiedFleetFile(@Nullable Snapshot snapshot) {
        FleetFile.Found found = StatusFiles.fleet(Revision.filesOf(snapshot), signature);
        return found == null || !found.verified() ? null : found.file();
    }

    private void recall(@Nullable Snapshot snapshot) {
        FleetFile file = verifiedFleetFile(snapshot);
        if (file != null) recall(file);
    }

    private void recall(FleetFile file) {
        CommitTrust theirs = file.status().trust();
        if (theirs != null) {
            if (file.epoch() > uncheckedEpoch && (known == null || theirs.serial() > known.serial())) known = theirs;
            serial = Math.max(serial, theirs.serial());
        } else if (file.epoch() > epoch) {
            known = null;
            uncheckedEpoch = file.epoch();
        }
        epoch = Math.max(epoch, file.epoch());
    }

    private static VerifiedTips.Memory memory(CommitTrust.@Nullable Branch branch) {
        return branch == null ? VerifiedTips.Memory.NONE : new VerifiedTips.Memory(branch.commit(), branch.seen());
    }

    private static CommitTrust.Branch branch(VerifiedTips.Branch branch) {
        return new CommitTrust.Branch(
                branch.memory().commit(), branch.examined(), branch.memory().seen());
    }
}
