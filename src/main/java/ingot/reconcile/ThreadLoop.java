package ingot.reconcile;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The loop of a real daemon, on a thread of its own. Tasks that are submitted after {@link #close} are dropped. */
public final class ThreadLoop implements Loop, AutoCloseable {
    private final Instant origin = Instant.now();
    private final long originNanos = System.nanoTime();
    private final ScheduledThreadPoolExecutor thread = executor("ingot-loop");
    private final ScheduledThreadPoolExecutor background = executor("ingot-reader");
    private final Consumer<RuntimeException> onError;
    private final BooleanSupplier mayRun;

    /** Creates a loop that drops any task whose turn comes while {@code mayRun} is false. */
    public ThreadLoop(Consumer<RuntimeException> onError, BooleanSupplier mayRun) {
        this.mayRun = mayRun;
        this.onError = onError;
    }

    private static ScheduledThreadPoolExecutor executor(String name) {
        var executor = new ScheduledThreadPoolExecutor(
                1,
                task -> {
                    Thread thread = new Thread(task, name);
                    thread.setDaemon(true);
                    return thread;
                },
                new ThreadPoolExecutor.DiscardPolicy());
        executor.setRemoveOnCancelPolicy(true);
        return executor;
    }

    @Override
    public Instant now() {
        return origin.plusNanos(System.nanoTime() - originNanos);
    }

    @Override
    public Instant wallClock() {
        return Instant.now();
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(guarded(task));
    }

    @Override
    public Timer at(Instant time, Runnable task) {
        ScheduledFuture<?> future =
                thread.schedule(guarded(task), Duration.between(now(), time).toMillis() + 1, TimeUnit.MILLISECONDS);
        return () -> future.cancel(false);
    }

    @Override
    public Executor background() {
        return background;
    }

    private Runnable guarded(Runnable task) {
        return () -> {
            try {
                if (mayRun.getAsBoolean()) task.run();
            } catch (RuntimeException e) {
                onError.accept(e);
            }
        };
    }

    @Override
    public void close() {
        thread.shutdownNow();
        background.shutdown();
    }
}
