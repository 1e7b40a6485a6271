package ingot.git.store;

import ingot.git.objects.GitMessages;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;

/** Repacks the clone in the background: whenever it has many packs, and hourly if it has grown at all. */
public final class GarbageCollection implements AutoCloseable {
    public static final int MAX_PACKS = 100;

    private static final Logger LOG = Logger.getLogger(GarbageCollection.class.getName());

    private final Clone clone;
    private final ExecutorService owner;
    private final int maxPacks;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(GitThreads.named("ingot-git-gc"));
    private boolean failed;

    /**
     * The owner is the thread that changes the clone. Each collection starts and ends on it, between its other work.
     */
    GarbageCollection(Clone clone, ExecutorService owner, int maxPacks) {
        this.clone = clone;
        this.owner = owner;
        this.maxPacks = maxPacks;
        var unused = thread.scheduleWithFixedDelay(() -> collect(2), 1, 1, TimeUnit.HOURS);
    }

    /** Starts a collection if the clone now has too many packs. */
    void check() {
        try {
            thread.execute(() -> {
                // After a failure, such as a full disk, another try would fail too, so only the hourly run tries again.
                if (!failed) collect(maxPacks);
            });
        } catch (RejectedExecutionException e) {
            // The store was closed meanwhile.
        }
    }

    private void collect(int packs) {
        failed = false;
        try {
            if (clone.isDamaged() || clone.repository().packs().size() < packs) return;
            Clone.Collector collector = owner.submit(clone::collector).get();
            collector.copy();
            owner.submit(() -> {
                        collector.finish();
                        return null;
                    })
                    .get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException | ExecutionException | RuntimeException e) {
            failed = true;
            if (!thread.isShutdown()) LOG.warning("Can't collect the clone's garbage: " + GitMessages.rootText(e));
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        GitThreads.await(thread);
    }
}
