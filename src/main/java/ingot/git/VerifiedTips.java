package ingot.git;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a fetch can be trusted.
 *
 * @param status the status branch, or null if none is configured
 * @param revision the {@link Tips#revision} of the trusted commit, or empty if no commit is trusted
 * @param lastWritten the daemon's last commit in the trusted history of the branch that takes the status
 * @param refusals empty if both tips are trusted
 */
public record VerifiedTips(
        Branch watched,
        @Nullable Branch status,
        String revision,
        @Nullable Snapshot lastWritten,
        List<Refusal> refusals,
        String daemonKey) {

    /**
     * What the daemon must remember of a branch between fetches, in a place where nobody can forge it.
     *
     * @param commit the last trusted commit that changed desired state or ended a refusal
     * @param seen untrusted commits that have been on the branch itself; a signed merge does not make those trusted
     */
    public record Memory(@Nullable String commit, List<String> seen) {
        public static final Memory NONE = new Memory(null, List.of());
    }

    /**
     * The result for one branch.
     *
     * @param trusted the newest trusted commit, or null if there is none or neither the clone nor the remote has it
     * @param examined the newest commit that is not a daemon's, or null if nothing is refused
     */
    public record Branch(
            @Nullable Snapshot trusted,
            Memory memory,
            @Nullable String examined) {}

    /** Why something is not trusted, and what to do about it. The commit is null if no commit is at fault. */
    public record Refusal(@Nullable String commit, String message, String remedy) {}

    /** Returns whether the file is documentation, which needs no signature and so must not be read as desired state. */
    public static boolean isProse(String path) {
        return path.endsWith(".md");
    }
}
