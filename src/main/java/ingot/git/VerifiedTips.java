package ingot.git;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a fetch can be trusted.
 *
 * @param status absent without a status branch
 * @param revision as in {@link Tips}, of the trusted commit; empty if there is none
 * @param lastWritten ingot's last commit at or beneath the trusted one of the branch that takes the status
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
     * What must be remembered of a branch, where nobody can forge it.
     *
     * @param commit the last trusted commit that changed desired state or ended a refusal
     * @param seen untrusted commits that have been on the branch itself, which no merge vouches for
     */
    public record Memory(@Nullable String commit, List<String> seen) {
        public static final Memory NONE = new Memory(null, List.of());
    }

    /**
     * One branch.
     *
     * @param trusted absent if no commit is trusted, or the last one is neither in the clone nor on the remote
     * @param examined while something is refused, the newest commit that is not ingot's
     */
    public record Branch(
            @Nullable Snapshot trusted,
            Memory memory,
            @Nullable String examined) {}

    /** {@code commit} is absent if the fault is no commit's. */
    public record Refusal(@Nullable String commit, String message, String remedy) {}

    /** Whether nobody need sign for that file. It must then not be read as desired state. */
    public static boolean isProse(String path) {
        return path.endsWith(".md");
    }
}
