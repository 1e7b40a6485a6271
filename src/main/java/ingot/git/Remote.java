package ingot.git;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The fleet repository. Every stage completes within a bounded time; a failure is a {@link GitException}. */
public interface Remote {
    /** What the last good fetch found, even one before a restart. */
    @Nullable
    Tips cached();

    CompletionStage<Tips> fetch();

    /**
     * Commits on top of {@code base.status()} and pushes. It lands only if the remote's branch is still exactly there.
     *
     * @return the tips with that commit
     */
    CompletionStage<Tips> push(Tips base, Changes changes, String message);

    /** Whether only signed commits count. ingot's own are then signed, and known by that alone. */
    default boolean wantsSignatures() {
        return false;
    }

    /**
     * Judges a fetch by the allowed signers as they are now. It blocks, and needs {@link #wantsSignatures}.
     *
     * @param watched absent if no daemon has judged this fleet before
     */
    default VerifiedTips vet(Tips tips, VerifiedTips.@Nullable Memory watched, VerifiedTips.Memory status) {
        throw new IllegalStateException("There are no allowed signers.");
    }
}
