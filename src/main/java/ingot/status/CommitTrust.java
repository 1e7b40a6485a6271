package ingot.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commits that a daemon with {@code --allowed-signers} trusts. The daemon stores this in the signed part of the
 * fleet's status, so a later daemon can rely on it.
 *
 * @param refused why the daemon does not follow the tip of a branch; empty if it follows every tip
 * @param serial a counter that rises whenever a trusted commit changes
 * @param daemonKey the public half of the key that signs the daemon's commits
 */
public record CommitTrust(
        List<Refused> refused, Branch watched, @Nullable Branch statusBranch, long serial, String daemonKey) {

    /**
     * What the daemon trusts on one branch.
     *
     * @param commit the last trusted commit that changed desired state; every later commit must descend from it
     * @param examined the newest commit that ingot did not make; set only while something is refused
     * @param seen the untrusted commits that have been on the branch itself, which no signed merge can make trusted
     */
    public record Branch(@Nullable String commit, @Nullable String examined, List<String> seen) {}

    /** One reason to refuse a branch's tip. {@code commit} is null if no single commit is at fault. */
    public record Refused(@Nullable String commit, String message, String remedy) {
        public String sentences() {
            return "Not trusted: " + message + " " + remedy;
        }
    }
}
