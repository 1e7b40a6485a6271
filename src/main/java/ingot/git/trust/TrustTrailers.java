package ingot.git.trust;

import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/** What a commit's message says of other commits. Only whole ids count, since a short one can be matched on purpose. */
final class TrustTrailers {
    /** That commit's change is good. */
    static final String ACCEPT = "Ingot-Accept";
    /** That commit is good, with all beneath it. */
    static final String TRUST = "Ingot-Trust";
    /** This history takes the place of that last trusted commit. */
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

    /** Whether it has the subject that Git gives to a merge of that branch, as {@code git pull} makes one. */
    static boolean merges(RevCommit commit, String branch) {
        return Pattern.compile("^Merge (remote-tracking )?branch(es)? .*['/]" + Pattern.quote(branch) + "'")
                .matcher(commit.getShortMessage())
                .find();
    }
}
