package ingot.cluster.kube;

import ingot.cluster.ClusterException;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.dns.AddressResolverOptions;
import io.vertx.core.file.FileSystemOptions;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The resources that all cluster links share: the clock, one event loop, and threads that end when they are idle. */
final class KubeExecutors {
    private static final Logger LOG = Logger.getLogger(KubeExecutors.class.getName());
    private static final ThreadFactory THREADS = task -> {
        var thread = new Thread(task, "ingot-cluster");
        thread.setDaemon(true);
        return thread;
    };

    /** Runs the work that blocks. */
    final Executor threads = Executors.newCachedThreadPool(THREADS);

    /** Delivers the informers' events. */
    final Executor events = pool(1);

    final KubeClusters.Ports ports;
    private final InstantSource clock;
    private @Nullable Vertx vertx;
    private boolean closed;

    KubeExecutors(InstantSource clock, KubeClusters.Ports ports) {
        this.clock = clock;
        this.ports = ports;
    }

    static ThreadPoolExecutor pool(int size) {
        var pool = new ThreadPoolExecutor(size, size, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), THREADS);
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    Instant now() {
        return clock.instant();
    }

    void later(Duration delay, Runnable task) {
        CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS, threads)
                .execute(task);
    }

    <T> CompletionStage<T> supply(Supplier<T> work) {
        var result = new CompletableFuture<T>();
        threads.execute(() -> {
            try {
                result.complete(work.get());
            } catch (RuntimeException e) {
                result.completeExceptionally(explain(e));
            }
        });
        return result;
    }

    /**
     * Turns a failure into one that the operator may see. Anything but a {@link ClusterException} is a bug, and its
     * message is left out because it may quote a secret.
     */
    static ClusterException explain(RuntimeException failure) {
        if (failure instanceof ClusterException known) return known;
        LOG.log(Level.FINE, "A call to a cluster failed unexpectedly", failure);
        return new ClusterException(
                "ingot met an unexpected %s.".formatted(failure.getClass().getSimpleName()));
    }

    synchronized Vertx vertx() {
        if (closed) throw new ClusterException("ingot is stopping.");
        if (vertx == null) {
            vertx = Vertx.vertx(new VertxOptions()
                    .setEventLoopPoolSize(1)
                    .setUseDaemonThread(true)
                    .setMaxEventLoopExecuteTime(TimeUnit.MINUTES.toNanos(1))
                    // DNS answers are cached only briefly, because an endpoint's name is often added or moved while
                    // ingot waits for it.
                    .setAddressResolverOptions(new AddressResolverOptions()
                            .setCacheMaxTimeToLive(30)
                            .setHostsRefreshPeriod(1000))
                    .setFileSystemOptions(
                            new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false)));
        }
        return vertx;
    }

    synchronized void close() {
        closed = true;
        if (vertx != null) vertx.close();
    }
}
