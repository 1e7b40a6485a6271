package ingot.git.trust;

import ingot.git.Signing;
import ingot.git.Snapshot;
import ingot.git.Tips;
import ingot.git.VerifiedTips;
import ingot.git.VerifiedTips.Memory;
import ingot.git.VerifiedTips.Refusal;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.FleetPath;
import ingot.git.objects.Snapshots;
import ingot.git.store.Clone;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Verifies each fetch against the allowed signers as they are then, and keeps the trusted commits in the clone. */
public final class FetchVerifier {
    /** How long a result is reused. A key may become valid by its dates while nothing else changes. */
    private static final int SECONDS_KEPT = 60;

    private final Signing signing;
    private final FleetPath path;
    private final Clone clone;
    private final DaemonCommits daemonCommits;
    private final GuardedPaths guarded;
    private final TrustedSnapshots watched;
    private final TrustedSnapshots status;
    private final TrustedSnapshots written;
    private final BranchVerifier ofWatched = new BranchVerifier();
    private final BranchVerifier ofStatus = new BranchVerifier();
    private @Nullable AllowedSigners signers;
    private List<?> lastAsked = List.of();
    private @Nullable VerifiedTips last;

    /**
     * Snapshots of trusted commits only. Each is listed by its difference to the one before, so a malformed tree of an
     * untrusted commit must never be in the series.
     */
    private final class TrustedSnapshots {
        private final Snapshots snapshots = new Snapshots(path);
        private @Nullable Snapshot latest;

        @Nullable
        Snapshot of(@Nullable ObjectId commit) {
            if (commit == null) latest = null;
            else if (latest == null || !latest.commit().equals(commit.name()))
                latest = snapshots.of(commit, clone.pin(commit));
            return latest;
        }
    }

    public FetchVerifier(Signing signing, FleetPath path, Clone clone) {
        this.signing = signing;
        this.path = path;
        this.clone = clone;
        daemonCommits = new DaemonCommits(path, signing.key());
        guarded = new GuardedFleetPaths(path);
        watched = new TrustedSnapshots();
        status = new TrustedSnapshots();
        written = new TrustedSnapshots();
    }

    /**
     * Verifies a fetch as {@link ingot.git.Remote#vet} describes.
     *
     * @param statusBranch null if the watched branch takes the status
     */
    public synchronized VerifiedTips verify(
            Tips tips, String branch, @Nullable String statusBranch, @Nullable Memory known, Memory knownOfStatus) {
        var texts = AllowedSigners.Texts.read(signing.allowedSigners());
        AllowedSigners allowed = signers != null && signers.texts.equals(texts) ? signers : new AllowedSigners(texts);
        signers = allowed;
        Instant now = Instant.now();
        ObjectId tip = ObjectId.fromString(tips.desired().commit());
        ObjectId statusTip =
                tips.status() == null ? null : ObjectId.fromString(tips.status().commit());
        List<?> asked =
                Arrays.asList(tip, statusTip, branch, known, knownOfStatus, texts, now.getEpochSecond() / SECONDS_KEPT);
        if (last != null && asked.equals(lastAsked)) return last;

        Memory memory = known == null ? Memory.NONE : known;
        boolean fresh = known == null
                && Stream.of(tips.desired(), tips.status(), tips.lastWritten())
                        .noneMatch(each -> each != null && each.files().containsKey("status/fleet.yaml"));
        VerifiedTips verified = clone.read(reader -> {
            var rules = new SignatureWalk.Rules(
                    branch, guarded, daemonCommits, allowed, signing.key(), now, memory.seen(), known == null);
            BranchVerifier.Result main = ofWatched.verify(reader, rules, tip, memory, fresh);
            if (statusBranch == null) return combine(reader, allowed, main, null);
            rules = new SignatureWalk.Rules(
                    statusBranch,
                    new GuardedPaths.Own(path, true),
                    daemonCommits,
                    allowed,
                    signing.key(),
                    now,
                    knownOfStatus.seen(),
                    false);
            return combine(reader, allowed, main, ofStatus.verify(reader, rules, statusTip, knownOfStatus, fresh));
        });
        lastAsked = asked;
        last = verified;
        return verified;
    }

    private VerifiedTips combine(
            ObjectReader reader,
            AllowedSigners allowed,
            BranchVerifier.Result main,
            BranchVerifier.@Nullable Result side)
            throws IOException {
        List<Refusal> refusals = new ArrayList<>();
        for (String fault : allowed.faults) {
            refusals.add(new Refusal(
                    null,
                    fault,
                    "Correct the allowed signers on the daemon's machine. Until then no new signature counts."));
        }
        refusals.addAll(main.refusals());
        if (side != null) refusals.addAll(side.refusals());
        keep("watched", main);
        if (side != null) keep("status", side);
        ObjectId withStatus = side == null ? main.commit() : side.commit();
        return new VerifiedTips(
                new VerifiedTips.Branch(watched.of(main.commit()), main.memory(), main.examined()),
                side == null ? null : new VerifiedTips.Branch(status.of(side.commit()), side.memory(), side.examined()),
                main.commit() == null
                        ? ""
                        : daemonCommits.revision(reader, main.commit()).name(),
                written.of(withStatus == null ? null : daemonCommits.lastWritten(reader, withStatus)),
                List.copyOf(refusals),
                signing.key().publicKey());
    }

    private void keep(String name, BranchVerifier.Result result) throws IOException {
        String remembered = result.memory().commit();
        if (result.commit() != null && remembered != null) clone.keep(name, ObjectId.fromString(remembered));
    }
}
