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
}
