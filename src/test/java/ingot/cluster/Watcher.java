package ingot.cluster;

import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.NodeContents;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Holds a link as the engine does, and knows only the views that it was told of. */
final class Watcher implements AutoCloseable {
    final List<ClusterView> told = new CopyOnWriteArrayList<>(List.of(ClusterView.NONE));
    final ClusterLink link;

    Watcher(Clusters clusters, ClusterAccess access) {
        synchronized (this) {
            link = clusters.open(access, this::hear);
        }
    }

    private synchronized void hear() {
        told.add(link.view());
    }

    ClusterView view() {
        return told.get(told.size() - 1);
    }

    ClusterView until(String what, Predicate<ClusterView> condition) {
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

    ClusterView live() {
        return until("a live view", ClusterView::live);
    }

    ClusterView.Trouble trouble() {
        return until("trouble", view -> view.trouble() != null).trouble();
    }

    ClusterView.Csr csr(String name) {
        Predicate<ClusterView.Csr> named = csr -> csr.name().equals(name);
        return until(name, view -> view.csrs().stream().anyMatch(named)).csrs().stream()
                .filter(named)
                .findFirst()
                .orElseThrow();
    }

    void make(ClusterChange change) {
        link.make(change).toCompletableFuture().join();
    }

    NodeContents contents(String node) {
        return link.contents(node, true).toCompletableFuture().join();
    }

    String refusal(ClusterChange change) {
        Throwable failure = assertThrows(CompletionException.class, () -> make(change));
        return assertInstanceOf(ClusterException.class, failure.getCause()).getMessage();
    }

    @Override
    public void close() {
        link.close();
    }
}
