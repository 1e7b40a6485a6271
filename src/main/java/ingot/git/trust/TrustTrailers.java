package ingot.git.trust;

import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Reads what a commit's message says about other commits. Only whole ids count, since someone could make a commit that
 * matches a short one.
 */
final class TrustTrailers {
    /** The signer accepts the change of the named commit. */
    static final String ACCEPT = "Ingot-Accept";
    /** The signer accepts the named commit and all its ancestors. */
    static final String TRUST = "Ingot-Trust";
    /** The signer wants this history to replace the named commit, which was the last trusted one. */
    static final String REPLACES = "Ingot-Replaces";

    private static final Pattern REVERTS = Pattern.compile("(?dm)^This reverts commit ([0-9a-f]{40})\\.$");

    private TrustTrailers() {}

    static List<ObjectId> named(RevCommit commit, String trailer) {
        return commit.getFooterLines(trailer).stream()
                .map(String::strip)
                .filter(ObjectId::isId)
                .map(ObjectId::fromString)
                .toList();
    }

    static List<ObjectId> reverted(RevCommit commit) {
        return REVERTS.matcher(commit.getFullMessage())
                .results()
                .map(match -> ObjectId.fromString(match.group(1)))
                .toList();
    }

    /** Returns whether the commit has Git's own subject for a merge of that branch, as {@code git pull} writes it. */
    static boolean merges(RevCommit commit, String branch) {
        return Pattern.compile("^Merge (remote-tracking )?branch(es)? .*['/]" + Pattern.quote(branch) + "'")
                .matcher(commit.getShortMessage())
                .find();
    }
}
