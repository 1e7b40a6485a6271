package ingot.reconcile;

import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Brings the outcome of asynchronous work back to the loop. */
public final class Futures {
    private Futures() {}

    /**
     * Runs the handler on the loop when the stage ends. The handler is a task of its own, so that no stage swallows
     * what it throws.
     */
    public static <T> void onLoop(Loop loop, CompletionStage<T> stage, BiConsumer<T, @Nullable Throwable> handler) {
        stage.whenComplete((value, error) -> loop.execute(() -> handler.accept(value, error)));
    }

    static Throwable cause(Throwable error) {
        return error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    }
}
