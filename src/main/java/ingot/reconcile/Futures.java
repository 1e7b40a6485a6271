package ingot.reconcile;

import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Brings the outcome of a stage back to the loop. */
final class Futures {
    private Futures() {}

    /** The handler runs as a task of its own, so that what it throws is not swallowed by a stage. */
    static <T> void onLoop(Loop loop, CompletionStage<T> stage, BiConsumer<T, @Nullable Throwable> handler) {
        stage.whenComplete((value, error) -> loop.execute(() -> handler.accept(value, error)));
    }

    static Throwable cause(Throwable error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }
}
