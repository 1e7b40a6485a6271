package ingot.cluster.kube;

import ingot.cluster.ClusterException;
import ingot.cluster.wire.Fault;
import ingot.status.ClusterChange;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Makes one cluster's changes, a few at a time, each within a deadline. */
final class Changes {
    static final Duration LIMIT = Duration.ofMinutes(5);

    /** Apart, so that components or drains that hang hold up no join. */
    private final ExecutorService slow = Workshop.pool(2);

    private final ExecutorService quick = Workshop.pool(2);

    CompletionStage<Void> submit(ClusterChange change, Runnable work) {
        var result = new CompletableFuture<Void>();
        boolean lengthy = change instanceof ClusterChange.Apply
                || change instanceof ClusterChange.Restore
                || change instanceof ClusterChange.Drain;
        Future<?> task = (lengthy ? slow : quick).submit(() -> {
            try {
                work.run();
                result.complete(null);
            } catch (RuntimeException e) {
                result.completeExceptionally(Workshop.explain(e));
            }
        });
        // Unlike a delayed task, this timer goes when the change ends, and keeps no manifests alive.
        var unused = result.handle((done, failure) -> true)
                .completeOnTimeout(false, LIMIT.toSeconds(), TimeUnit.SECONDS)
                .thenAccept(ended -> {
                    if (ended) return;
                    result.completeExceptionally(new ClusterException(
                            "The cluster took more than %d minutes over it.".formatted(LIMIT.toMinutes())));
                    task.cancel(true);
                });
        return result;
    }

    /** Blocks. For every change but etcd's. */
    static void make(Api api, ClusterChange change) {
        try {
            if (change instanceof ClusterChange.PutToken put) Tokens.put(api, put);
            else if (change instanceof ClusterChange.DeleteToken delete) Tokens.delete(api, delete.id());
            else if (change instanceof ClusterChange.SetVersion set) prepareFor(api, set.version());
            else if (change instanceof ClusterChange.Approve approve) Csrs.approve(api, approve);
            else if (change instanceof ClusterChange.Apply apply) new Applier(api).apply(apply.objects());
            else if (change instanceof ClusterChange.Restore restore) new Applier(api).restore(restore.objects());
            else if (change instanceof ClusterChange.MarkNode mark) Nodes.mark(api, mark);
            else if (change instanceof ClusterChange.DeleteNode delete) Nodes.delete(api, delete.node(), delete.uid());
            else if (change instanceof ClusterChange.Drain drain) new Drainer(api).drain(drain);
            else if (change instanceof ClusterChange.Uncordon lift) Nodes.uncordon(api, lift.node(), lift.uid());
            else throw new IllegalArgumentException(change.getClass().getSimpleName());
        } catch (Fault e) {
            throw new ClusterException(e.sentence("The API at " + api.endpoint()));
        }
    }

    private static void prepareFor(Api api, String version) {
        KubeletAccess.grant(api);
        StoredConfig.setVersion(api, version);
    }
}
