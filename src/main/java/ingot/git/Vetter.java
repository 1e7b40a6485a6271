package ingot.git;

import ingot.git.Vetted.Memory;
import ingot.git.Vetted.Refusal;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Judges each fetch by the allowed signers as they are then, and keeps the trusted commits in the clone. */
final class Vetter {
    /** A key may come into its dates of validity while nothing else changes. */
    private static final int SECONDS_KEPT = 60;

    private final Signing signing;
    private final FleetPath path;
    private final Clone clone;
    private final History history;
    private final Inputs inputs;
    private final Line watched;
    private final Line status;
    private final Line written;
    private final BranchVetter ofWatched = new BranchVetter();
    private final BranchVetter ofStatus = new BranchVetter();
    private @Nullable AllowedSigners signers;
    private List<?> lastAsked = List.of();
    private @Nullable Vetted last;

    /** Snapshots that are never listed from their difference to an untrusted tree, which may be malformed. */
    private final class Line {
        private final Snapshots snapshots = new Snapshots(path);
        private @Nullable Snapshot latest;

        @Nullable
        Snapshot of(@Nullable ObjectId commit) {
            if (commit == null) latest = null;
            else if (latest == null || !latest.commit().equals(commit.name()))
                latest = snapshots.of(commit, clone.hold(commit));
            return latest;
        }
    }

    Vetter(Signing signing, FleetPath path, Clone clone) {
        this.signing = signing;
        this.path = path;
        this.clone = clone;
        history = new History(path, signing.key());
        inputs = new FleetInputs(path);
        watched = new Line();
        status = new Line();
        written = new Line();
    }

    /** {@code statusBranch} is absent if the watched one takes the status. */
    synchronized Vetted vet(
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
        Vetted vetted = clone.read(reader -> {
            var rules =
                    new Audit.Rules(branch, inputs, history, allowed, signing.key(), now, memory.seen(), known == null);
            BranchVetter.Result main = ofWatched.vet(reader, rules, tip, memory, fresh);
            if (statusBranch == null) return vetted(reader, allowed, main, null);
            rules = new Audit.Rules(
                    statusBranch,
                    new Inputs.Own(path, true),
                    history,
                    allowed,
                    signing.key(),
                    now,
                    knownOfStatus.seen(),
                    false);
            return vetted(reader, allowed, main, ofStatus.vet(reader, rules, statusTip, knownOfStatus, fresh));
        });
        lastAsked = asked;
        last = vetted;
        return vetted;
    }

    private Vetted vetted(
            ObjectReader reader, AllowedSigners allowed, BranchVetter.Result main, BranchVetter.@Nullable Result side)
            throws IOException {
        List<Refusal> refusals = new ArrayList<>();
        for (String fault : allowed.faults) {
            refusals.add(
                    new Refusal(null, fault, "Mend that on the daemon's machine. Until then no new signature counts."));
        }
        refusals.addAll(main.refusals());
        if (side != null) refusals.addAll(side.refusals());
        keep("watched", main);
        if (side != null) keep("status", side);
        ObjectId withStatus = side == null ? main.commit() : side.commit();
        return new Vetted(
                new Vetted.Branch(watched.of(main.commit()), main.memory(), main.examined()),
                side == null ? null : new Vetted.Branch(status.of(side.commit()), side.memory(), side.examined()),
                main.commit() == null
                        ? ""
                        : history.revision(reader, main.commit()).name(),
                written.of(withStatus == null ? null : history.lastWritten(reader, withStatus)),
                List.copyOf(refusals),
                signing.key().publicKey());
    }

    private void keep(String name, BranchVetter.Result result) throws IOException {
        String remembered = result.memory().commit();
        if (result.commit() != null && remembered != null) clone.keep(name, ObjectId.fromString(remembered));
    }
}
