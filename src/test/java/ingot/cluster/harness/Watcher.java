package ingot.cluster.harness;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterException;
import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.NodeContents;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Uses a cluster link as the engine does, and so sees only the views that the link has announced. */
public final class Watcher implements AutoCloseable {
    public final List<ClusterView> told = new CopyOnWriteArrayList<>(List.of(ClusterView.NONE));
    public final ClusterLink link;

    public Watcher(Clusters clusters, ClusterAccess access) {
        synchronized (this) {
            link = clusters.open(access, this::hear);
        }
    }

    private synchronized void hear() {
        told.add(link.view());
    }

    public ClusterView view() {
        return told.get(told.size() - 1);
    }

    public ClusterView until(String what, Predicate<ClusterView> condition) {
        ClusterView[] seen = new ClusterView[1];
        Await.until(
                what,
                () -> {
                    seen[0] = view();
                    return condition.test(seen[0]);
                },
                this::view);
        return seen[0];
    }

    public ClusterView live() {
        return until("a live view", ClusterView::live);
    }

    public ClusterView.Trouble trouble() {
        return until("trouble", view -> view.trouble() != null).trouble();
    }

    public ClusterView.Csr csr(String name) {
        Predicate<ClusterView.Csr> named = csr -> csr.name().equals(name);
        return until(name, view -> view.csrs().stream().anyMatch(named)).csrs().stream()
                .filter(named)
                .findFirst()
                .orElseThrow();
    }

    public void make(ClusterChange change) {
        link.make(change).toCompletableFuture().join();
    }

    public NodeContents contents(String node) {
        return link.contents(node, true).toCompletableFuture().join();
    }

    public String refusal(ClusterChange change) {
        Throwable failure = assertThrows(CompletionException.class, () -> make(change));
        return assertInstanceOf(ClusterException.class, failure.getCause()).getMessage();
    }

    @Override
    public void close() {
        link.close();
    }
}
