package ingot.git;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The fleet repository, as the daemon sees it. Every stage that is returned completes within a bounded time, and fails
 * only with a {@link GitException}.
 */
public interface Remote {
    /** Returns what the last successful fetch or push found, even before a restart, or null if there was none. */
    @Nullable
    Tips cached();

    CompletionStage<Tips> fetch();

    /**
     * Commits on top of {@code base.status()} and pushes. The push lands only if the remote's branch is still exactly
     * at that commit.
     *
     * @return the tips with the new commit
     */
    CompletionStage<Tips> push(Tips base, Changes changes, String message);

    /** Returns whether only signed commits count. The daemon then signs its own, and knows them by that signature. */
    default boolean wantsSignatures() {
        return false;
    }

    /**
     * Returns how much of a fetch the allowed signers, as they are now, make trusted. This call blocks, and may be made
     * only if {@link #wantsSignatures} is true.
     *
     * @param watched what was remembered of the watched branch, or null if no daemon has verified this fleet before
     */
    default VerifiedTips verify(Tips tips, VerifiedTips.@Nullable Memory watched, VerifiedTips.Memory status) {
        throw new IllegalStateException("There are no allowed signers.");
    }
}
