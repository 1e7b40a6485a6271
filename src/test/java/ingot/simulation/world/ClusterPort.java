package ingot.simulation.world;

import ingot.cluster.ClusterAccess;
import ingot.cluster.ClusterException;
import ingot.cluster.ClusterLink;
import ingot.cluster.Clusters;
import ingot.fleet.Cluster;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.NodeContents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * A daemon's simulated connection to the clusters. A change that has been sent takes effect even if the daemon dies.
 */
final class ClusterPort implements Clusters {
    private static final long TIMEOUT = 10_000;

    private final World world;
    private final DaemonProcess daemon;
    private final List<ClusterLink> links = new ArrayList<>();

    ClusterPort(World world, DaemonProcess daemon) {
        this.world = world;
        this.daemon = daemon;
    }

    @Override
    public CompletionStage<String> newPki(String cluster, List<String> recipients) {
        return world.kubernetes.newPki(cluster, recipients);
    }

    @Override
    public CompletionStage<String> encryptAgain(String pki, List<String> recipients) {
        return world.kubernetes.encryptAgain(pki, recipients);
    }

    @Override
    public ClusterLink open(ClusterAccess access, Runnable onNews) {
        ClusterLink link = world.kubernetes.open(access, onNews);
        links.add(link);
        return new Link(link);
    }

    void close() {
        links.forEach(ClusterLink::close);
    }

    private final class Link implements ClusterLink {
        private final ClusterLink link;

        Link(ClusterLink link) {
            this.link = link;
        }

        @Override
        public CompletionStage<Void> make(ClusterChange change) {
            CompletableFuture<Void> result = new CompletableFuture<>();
            Faults faults = world.faults;
            Runnable silence = () ->
                    world.clock.after(TIMEOUT, () -> result.completeExceptionally(new ClusterException("No answer.")));
            daemon.sideEffect(() -> {
                world.clusterOracle.asking(change, daemon.fetches());
                if (faults.chance(faults.loss / 2)) {
                    silence.run();
                    return;
                }
                world.clock.after(faults.latency(), () -> {
                    var unused = link.make(change).whenComplete((made, error) -> {
                        if (faults.chance(faults.loss / 2)) silence.run();
                        else if (error != null) result.completeExceptionally(error);
                        else result.complete(null);
                    });
                });
            });
            return result;
        }

        @Override
        public CompletionStage<NodeContents> contents(String node, boolean volumes) {
            if (!world.faults.chance(world.faults.loss)) return link.contents(node, volumes);
            CompletableFuture<NodeContents> result = new CompletableFuture<>();
            world.clock.after(TIMEOUT, () -> result.completeExceptionally(new ClusterException("No answer.")));
            return result;
        }

        @Override
        public ClusterView view() {
            return link.view();
        }

        @Override
        public void watch(List<Cluster.ReadyWhen> gates, Map<String, String> controlPlane) {
            link.watch(gates, controlPlane);
        }

        @Override
        public void askEtcd() {
            link.askEtcd();
        }

        @Override
        public Map<String, String> authorities() {
            return link.authorities();
        }

        @Override
        public CompletionStage<String> kubeconfig(String cluster, Duration validity) {
            return link.kubeconfig(cluster, validity);
        }

        @Override
        public void close() {
            link.close();
        }
    }
}
