package ingot.reconcile;

import static java.util.Objects.requireNonNull;

import ingot.boot.Order;
import ingot.cluster.ClusterLink;
import ingot.decide.cluster.ClusterDecider;
import ingot.decide.cluster.ClusterState;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every cluster that is declared or on record, and what the last decision for each means for its hosts. */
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

    /** Most of a large cluster's news is of other Nodes. */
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

    String tokenSecret(String run) {
        return engine.ports.signer().sign("bootstrap-token", run).substring(0, 16);
    }

    /** The order for the run that the host's record holds. */
    Order kubeadm(DesiredState desired, Host host, Membership membership) {
        Cluster cluster = requireNonNull(desired.clusters().get(membership.cluster()));
        ClusterLink link = link(cluster.name());
        String endpoint = link == null ? null : link.view().endpoint();
        if (link == null || endpoint == null) return new Order.Wait();
        Map<String, String> authorities = new TreeMap<>(link.authorities());
        if (!membership.controlPlane()) authorities.keySet().retainAll(Set.of("ca.crt"));
        String run = requireNonNull(membership.run());
        List<Host> controlPlane = desired.hosts().values().stream()
                .filter(other -> other.member() != null
                        && other.member().controlPlane()
                        && other.member().cluster().equals(cluster.name()))
                .toList();
        int slot = (int) controlPlane.stream()
                .filter(other -> other.name().compareTo(host.name()) < 0)
                .count();
        boolean readOnlyUsr = controlPlane.stream()
                .map(desired::profileOf)
                .anyMatch(profile -> profile != null && profile.ignition() != null);
        String before = requireNonNull(states.get(cluster.name())).record().version();
        boolean upgrade = membership.controlPlane()
                && before != null
                && cluster.kubeadm() != null
                && !before.equals(cluster.kubeadm().version());
        String token =
                membership.step() == Membership.Step.FOUNDING ? null : ClusterDecider.token(run, this::tokenSecret);
        return new Order.RunKubeadm(
                run,
                membership.node(),
                host,
                cluster.kubeadm(),
                endpoint,
                token,
                authorities,
                slot,
                upgrade,
                readOnlyUsr);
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
