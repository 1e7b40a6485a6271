package ingot.cluster.kube;

import ingot.cluster.wire.Https;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Wraps a fabric8 informer. The informer restarts a broken watch by itself, and lists again after a 410. If that takes
 * too long, the informer counts as {@link #lost}.
 */
final class Informer<T> {
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final SharedIndexInformer<T> informer;
    private long lastWatching;

    /** Starts the informer, and blocks until it has listed the objects and is watching them. */
    Informer(Informable<T> source, Runnable onChange) {
        // With a limit, the list is a consistent read. Without one, a lagging API server may answer from its cache.
        informer = source.withLimit(500L).runnableInformer(0);
        informer.exceptionHandler((started, failure) -> false);
        informer.addEventHandler(new ResourceEventHandler<T>() {
            @Override
            public void onAdd(T object) {
                onChange.run();
            }

            @Override
            public void onUpdate(T before, T after) {
                onChange.run();
            }

            @Override
            public void onDelete(T object, boolean unseen) {
                onChange.run();
            }
        });
        try {
            Https.await(informer.start().toCompletableFuture().orTimeout(60, TimeUnit.SECONDS));
        } catch (RuntimeException e) {
            informer.stop();
            throw e;
        }
        lastWatching = System.nanoTime();
    }

    List<T> list() {
        return informer.getStore().list();
    }

    boolean watching() {
        return informer.isRunning() && informer.isWatching();
    }

    /**
     * Returns whether the watch has been down for longer than {@link #GRACE}. Call this regularly, from one thread at a
     * time.
     */
    boolean lost() {
        if (watching()) lastWatching = System.nanoTime();
        return System.nanoTime() - lastWatching > GRACE.toNanos();
    }

    void stop() {
        informer.stop();
    }
}
