package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.cluster.ClusterLink;
import ingot.decide.cluster.ClusterState;
import ingot.fleet.DesiredState;
import ingot.status.Phase;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the decision for every cluster that is declared or on record, and keeps each outcome for the cluster's hosts.
 */
final class ClusterQueue {
    private final Engine engine;
    private final Map<String, ClusterReconciler> reconcilers = new TreeMap<>();
    private final Map<String, ClusterState> states = new HashMap<>();

    ClusterQueue(Engine engine) {
        this.engine = engine;
    }

    Map<String, ClusterState> states() {
        return states;
    }

    void step(DesiredState desired) {
        Map<String, SortedMap<String, HostRecord>> members = new TreeMap<>();
        Stream.of(
                        desired.clusters().keySet(),
                        desired.invalidClusters().keySet(),
                        engine.store.clusters().keySet())
                .flatMap(Set::stream)
                .forEach(name -> members.put(name, new TreeMap<>()));
        if (members.isEmpty()) return;
        engine.store
                .records()
                .forEach((name, record) -> record.clusters()
                        .flatMap(cluster -> Stream.ofNullable(members.get(cluster)))
                        .forEach(hosts -> hosts.put(name, record)));
        members.forEach((name, hosts) -> {
            try {
                step(name, desired, hosts);
            } catch (RuntimeException e) {
                states.remove(name);
                engine.ports.listener().error("the decision for the cluster " + name, e);
            }
        });
    }

    private void step(String name, DesiredState desired, SortedMap<String, HostRecord> hosts) {
        ClusterState state = reconcilers
                .computeIfAbsent(name, key -> new ClusterReconciler(engine, key))
                .step(desired, hosts);
        ClusterState before = state == null ? states.remove(name) : states.put(name, state);
        if (state == null) requireNonNull(reconcilers.remove(name)).close();
        if (Objects.equals(before, state)) return;
        hosts.forEach((host, record) -> {
            if (before == null || state == null || concerns(record, before, state)) engine.hosts.wake(host);
        });
    }

    /**
     * Returns whether the change in the cluster's state matters to that host. In a large cluster, most changes are
     * about other Nodes.
     */
    private static boolean concerns(HostRecord record, ClusterState before, ClusterState after) {
        Membership membership = record.membership();
        return membership == null
                || record.phase() != Phase.READY
                || membership.controlPlane()
                || before.open() != after.open()
                || !Objects.equals(
                        before.view().nodes().get(membership.node()),
                        after.view().nodes().get(membership.node()));
    }

    @Nullable
    ClusterLink link(String name) {
        ClusterReconciler reconciler = reconcilers.get(name);
        return reconciler == null ? null : reconciler.channel.link();
    }

    void restartDeadlines() {
        reconcilers.values().forEach(ClusterReconciler::restart);
    }

    void release() {
        reconcilers.values().forEach(ClusterReconciler::close);
        reconcilers.clear();
        states.clear();
    }
}
