package ingot.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a daemon with {@code --allowed-signers} goes by. It is under the seal, so a successor can believe it.
 *
 * @param refused why the tip is not what is in force; empty if it is
 * @param serial rises whenever a trusted commit changes
 * @param daemonKey the public half of the key that signs the daemon's commits
 */
public record CommitTrust(
        List<Refused> refused, Branch watched, @Nullable Branch statusBranch, long serial, String daemonKey) {

    /**
     * One branch.
     *
     * @param commit the last trusted one that changed desired state, from which every later one must descend
     * @param examined while something is refused, the newest commit that is not ingot's
     * @param seen untrusted commits that have been on the branch itself, which no merge vouches for
     */
    public record Branch(@Nullable String commit, @Nullable String examined, List<String> seen) {}

    /** {@code commit} is absent if the fault is no commit's. */
    public record Refused(@Nullable String commit, String message, String remedy) {
        public String sentences() {
            return "Not trusted: " + message + " " + remedy;
        }
    }
}
