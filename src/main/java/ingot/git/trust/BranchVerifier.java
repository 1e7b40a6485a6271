package ingot.git.trust;

import ingot.git.VerifiedTips.Memory;
import ingot.git.VerifiedTips.Refusal;
import ingot.git.objects.Ancestry;
import ingot.git.objects.DaemonCommits;
import ingot.git.objects.GitMessages;
import ingot.git.trust.SignatureWalk.Outcome;
import ingot.git.trust.SignatureWalk.Trusted;
import ingot.git.trust.UntrustedChanges.Change;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.jspecify.annotations.Nullable;

/** Finds the newest trusted commit of one branch, and explains why if that commit is not the tip. */
final class BranchVerifier {
    private static final int SHOWN = 5;

    /** The outcome for the branch. The commit is null if none is trusted, or if the clone lacks the trusted one. */
    record Result(
            @Nullable ObjectId commit,
            Memory memory,
            @Nullable String examined,
            List<Refusal> refusals) {}

    /** The last result, which saves walking again over the status commits since the remembered commit. */
    private Trusted last = Trusted.NONE;

    /**
     * Verifies the branch up to the tip.
     *
     * @param fresh whether no daemon has acted on any commit of this fleet
     */
    Result verify(ObjectReader reader, SignatureWalk.Rules rules, @Nullable ObjectId tip, Memory memory, boolean fresh)
            throws IOException {
        ObjectId remembered = memory.commit() == null ? null : ObjectId.fromString(memory.commit());
        Trusted known = new Trusted(remembered, remembered);
        Outcome outcome = new Outcome(remembered == null ? known : null, List.of(), List.of());
        if (tip != null) {
            boolean shortcut = Objects.equals(last.remembered(), remembered) && !last.equals(known);
            if (shortcut) outcome = new SignatureWalk(reader, rules, last, tip).run();
            if (!shortcut || outcome.trusted() == null) outcome = new SignatureWalk(reader, rules, known, tip).run();
            if (outcome.trusted() == null && remembered != null) outcome = afterRewind(reader, rules, known, tip);
        }
        // A daemon that ran without signatures may have acted on commits after the last signed one. Going back to that
        // commit could wipe hosts, so nothing is trusted.
        boolean stale = remembered == null && !fresh && !outcome.untrusted().isEmpty();
        last = outcome.trusted() == null || stale ? known : outcome.trusted();
        ObjectId commit = last.commit() != null && reader.has(last.commit()) ? last.commit() : null;
        String trusted = last.remembered() == null ? null : last.remembered().name();
        boolean rewound = outcome.trusted() == null && outcome.untrusted().isEmpty();
        String examined = tip == null || (!rewound && outcome.untrusted().isEmpty())
                ? null
                : DaemonCommits.lastByOthers(reader, tip);
        List<Refusal> refusals = rewound
                ? List.of(rewind(rules.branch(), examined, String.valueOf(trusted), commit != null))
                : refusals(rules.branch(), outcome.untrusted(), trusted);
        return new Result(commit, new Memory(trusted, outcome.seen()), examined, refusals);
    }

    private static Outcome afterRewind(ObjectReader reader, SignatureWalk.Rules rules, Trusted known, ObjectId tip)
            throws IOException {
        SignatureWalk.Restart restart =
                new SignatureWalk(reader, rules, known, tip).restart(Objects.requireNonNull(known.remembered()));
        if (restart == null) return new Outcome(null, List.of(), List.of());
        Outcome outcome =
                new SignatureWalk(reader, rules, new Trusted(restart.reviewed(), restart.reviewed()), tip).run();
        Trusted reached = outcome.trusted();
        if (reached == null || !contains(reader, reached.commit(), restart.commit()))
            return new Outcome(null, outcome.untrusted(), outcome.seen());
        // The remembered commit must not be older than the restart, or the history that was just replaced might descend
        // from it and be trusted again.
        ObjectId remembered =
                contains(reader, reached.remembered(), restart.commit()) ? reached.remembered() : reached.commit();
        return new Outcome(new Trusted(reached.commit(), remembered), outcome.untrusted(), outcome.seen());
    }

    private static boolean contains(ObjectReader reader, @Nullable ObjectId tip, ObjectId commit) throws IOException {
        return tip != null && Ancestry.contains(reader, tip.name(), commit.name());
    }

    private static Refusal rewind(String branch, @Nullable String examined, String trusted, boolean inClone) {
        return new Refusal(
                examined,
                "The branch '%s' was rewound or replaced: it does not descend from the last trusted commit, %s. %s"
                        .formatted(
                                GitMessages.plain(branch),
                                trusted,
                                inClone
                                        ? "That commit stays in force."
                                        : "The daemon has no copy of that commit, so nothing is taken from this branch."),
                ("Push that commit back. Or review the branch, and push: git commit -S --allow-empty -m Restart"
                                + " --trailer %s:$(git rev-parse HEAD) --trailer %s:%s")
                        .formatted(TrustTrailers.TRUST, TrustTrailers.REPLACES, trusted));
    }

    private static List<Refusal> refusals(String branch, List<Change> untrusted, @Nullable String trusted) {
        String meanwhile = trusted == null
                ? "Nothing is taken from this branch meanwhile."
                : "The last trusted commit, %s, stays in force.".formatted(trusted);
        String trustAll =
                "Review the branch, and push: git commit -S --allow-empty -m Trust --trailer %s:$(git rev-parse HEAD)"
                        .formatted(TrustTrailers.TRUST);
        List<Refusal> refusals = new ArrayList<>();
        for (Change change : untrusted.subList(0, Math.min(untrusted.size(), SHOWN))) {
            String id = change.commit().name();
            refusals.add(new Refusal(
                    id,
                    "Commit %s on %s changes desired state, and %s. %s"
                            .formatted(id, GitMessages.plain(branch), change.objection(), meanwhile),
                    "Push a signed revert of it. Or review it, and push: git commit -S --allow-empty -m Accept --trailer %s:%s"
                            .formatted(TrustTrailers.ACCEPT, id)));
        }
        if (untrusted.size() > SHOWN) {
            refusals.add(new Refusal(
                    untrusted.get(SHOWN).commit().name(),
                    "The branch '%s' has older commits that are not trusted either: %d."
                            .formatted(GitMessages.plain(branch), untrusted.size() - SHOWN),
                    trustAll));
        }
        return refusals;
    }
}
