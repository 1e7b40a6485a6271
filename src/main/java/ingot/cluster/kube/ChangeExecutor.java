package ingot.cluster.kube;

import ingot.cluster.ClusterException;
import ingot.cluster.kubeadm.BootstrapTokens;
import ingot.cluster.kubeadm.KubeletAccess;
import ingot.cluster.kubeadm.StoredConfig;
import ingot.cluster.wire.RequestFault;
import ingot.status.cluster.ClusterChange;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Makes the changes in one cluster, a few at a time and each within a deadline. */
final class ChangeExecutor {
    static final Duration LIMIT = Duration.ofMinutes(5);

    /** Components and drains have their own threads, so that one that hangs delays no join. */
    private final ExecutorService slow = KubeExecutors.pool(2);

    private final ExecutorService quick = KubeExecutors.pool(2);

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
                result.completeExceptionally(KubeExecutors.explain(e));
            }
        });
        // Unlike a delayed task, this timer is cancelled when the change ends, so it keeps no manifests in memory.
        var unused = result.handle((done, failure) -> true)
                .completeOnTimeout(false, LIMIT.toSeconds(), TimeUnit.SECONDS)
                .thenAccept(ended -> {
                    if (ended) return;
                    result.completeExceptionally(new ClusterException(
                            "The cluster did not finish the change within %d minutes.".formatted(LIMIT.toMinutes())));
                    task.cancel(true);
                });
        return result;
    }

    /** Makes any change except the removal of an etcd member, and blocks until it is done. */
    static void make(KubeApi api, ClusterChange change) {
        try {
            if (change instanceof ClusterChange.PutToken put) BootstrapTokens.put(api, put);
            else if (change instanceof ClusterChange.DeleteToken delete) BootstrapTokens.delete(api, delete.id());
            else if (change instanceof ClusterChange.SetVersion set) prepareFor(api, set.version());
            else if (change instanceof ClusterChange.Approve approve) KubeCsrs.approve(api, approve);
            else if (change instanceof ClusterChange.Apply apply) new ComponentApplier(api).apply(apply.objects());
            else if (change instanceof ClusterChange.Restore restore)
                new ComponentApplier(api).restore(restore.objects());
            else if (change instanceof ClusterChange.MarkNode mark) KubeNodes.mark(api, mark);
            else if (change instanceof ClusterChange.DeleteNode delete)
                KubeNodes.delete(api, delete.node(), delete.uid());
            else if (change instanceof ClusterChange.Drain drain) new Drainer(api).drain(drain);
            else if (change instanceof ClusterChange.Uncordon lift) KubeNodes.uncordon(api, lift.node(), lift.uid());
            else throw new IllegalArgumentException(change.getClass().getSimpleName());
        } catch (RequestFault e) {
            throw new ClusterException(e.sentence("The API at " + api.endpoint()));
        }
    }

    private static void prepareFor(KubeApi api, String version) {
        KubeletAccess.grant(api);
        StoredConfig.setVersion(api, version);
    }
}
