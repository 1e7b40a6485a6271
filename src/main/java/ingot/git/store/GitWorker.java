package ingot.git.store;

import ingot.git.GitException;
import ingot.git.GitException.Kind;
import ingot.git.Tips;
import ingot.git.objects.GitMessages;
import ingot.git.transport.GitTransport;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Runs fetches and pushes one at a time on the thread that changes the clone, and enforces their timeout. */
final class GitWorker implements AutoCloseable {
    /**
     * A transfer may go on for this many timeouts, although its caller is told of a failure after one. Otherwise a
     * first fetch that takes longer than the timeout would start over for ever.
     */
    private static final int TRANSFER_TIMEOUTS = 20;

    private final GitTransport transport;
    private final Duration timeout;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(GitThreads.named("ingot-git"));
    private final GarbageCollection garbageCollection;
    private final Set<CompletableFuture<Tips>> pending = ConcurrentHashMap.newKeySet();

    GitWorker(Clone clone, GitTransport transport, Duration timeout, int maxPacks) {
        this.transport = transport;
        this.timeout = timeout;
        garbageCollection = new GarbageCollection(clone, thread, maxPacks);
    }

    /**
     * Runs a transfer on a thread of its own that can be abandoned, since not every wait inside JGit has a timeout.
     * Abandoning it is safe because a transfer only adds objects to the clone.
     */
    Heads transfer(Callable<Heads> work, Consumer<Throwable> onDamage) throws InterruptedIOException {
        FutureTask<Heads> transfer = new FutureTask<>(work);
        GitThreads.named("ingot-git-transfer").newThread(transfer).start();
        try {
            return transfer.get(timeout.toMillis() * TRANSFER_TIMEOUTS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            if (GitMessages.isDamage(e)) onDamage.accept(e);
            throw GitException.of(e);
        } catch (TimeoutException e) {
            throw transport.timedOut();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("ingot is stopping");
        } finally {
            transfer.cancel(true);
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // The pending futures are told apart by identity.
    CompletionStage<Tips> submit(Callable<Tips> work) {
        CompletableFuture<Tips> result = new CompletableFuture<>();
        pending.add(result);
        try {
            thread.execute(() -> {
                try {
                    // A push whose caller has given up must not start.
                    if (!result.isDone()) result.complete(work.call());
                } catch (Exception | Error e) {
                    result.completeExceptionally(e);
                }
                // This runs after failures too, since each refused push leaves a pack.
                garbageCollection.check();
            });
        } catch (RejectedExecutionException e) {
            result.completeExceptionally(closed());
        }
        return result.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).handle((tips, error) -> {
            pending.remove(result);
            if (error == null) return tips;
            if (error instanceof GitException known) throw known;
            if (error instanceof TimeoutException) throw transport.timedOut();
            throw new GitException(
                    Kind.UNREACHABLE,
                    "Can't update the daemon's clone: " + GitMessages.sentence(GitMessages.rootText(error)));
        });
    }

    private static GitException closed() {
        return new GitException(Kind.UNREACHABLE, "ingot is stopping.");
    }

    @Override
    public void close() {
        garbageCollection.close();
        thread.shutdownNow();
        pending.forEach(result -> result.completeExceptionally(closed()));
        GitThreads.await(thread);
    }
}
