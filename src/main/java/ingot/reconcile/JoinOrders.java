package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.cluster.ClusterLink;
import ingot.decide.CallReply;
import ingot.fleet.Host;
import java.util.Map;
import java.util.TreeMap;

/** Completes the orders to join a cluster with what only the daemon has: the cluster's keys and the host's token. */
final class JoinOrders {
    private final Engine engine;

    JoinOrders(Engine engine) {
        this.engine = engine;
    }

    String tokenSecret(String run) {
        return engine.ports.signer().sign("bootstrap-token", run).substring(0, 16);
    }

    /** Returns the whole bootstrap token for one run of kubeadm. */
    String token(String id, String run) {
        return id + "." + tokenSecret(run);
    }

    /** Returns the order to join, completed with the cluster's keys and the host's token. */
    Order order(Host host, CallReply.Join join) {
        ClusterLink link = engine.clusters.link(join.membership().cluster());
        String endpoint = link == null ? null : link.view().endpoint();
        if (link == null || endpoint == null) return new Order.Wait();
        Map<String, String> authorities = new TreeMap<>(link.authorities());
        authorities.keySet().removeIf(join.authorities().negate());
        String run = requireNonNull(join.membership().run());
        String token = join.tokenId() == null ? null : token(join.tokenId(), run);
        return new Order.Join(
                run,
                join.membership().node(),
                host,
                join.controlPlane(),
                endpoint,
                token,
                authorities,
                join.slot(),
                join.upgrade(),
                join.readOnlyUsr());
    }
}
