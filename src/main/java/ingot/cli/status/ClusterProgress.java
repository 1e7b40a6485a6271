package ingot.cli.status;

import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterStage;
import ingot.status.host.HostRecord;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a cluster and its members will get further by themselves. They are judged together, because the cluster
 * may wait for its members while they wait for the cluster.
 */
record ClusterProgress(ClusterRecord record, SortedMap<String, HostRecord> members) {
    static ClusterProgress of(String name, ClusterRecord record, SortedMap<String, HostRecord> hosts) {
        SortedMap<String, HostRecord> members = new TreeMap<>();
        hosts.forEach((hostName, host) -> {
            if (name.equals(clusterOf(host))) members.put(hostName, host);
        });
        return new ClusterProgress(record, members);
    }

    static @Nullable String clusterOf(HostRecord host) {
        if (host.declared() != null && host.declared().cluster() != null)
            return host.declared().cluster();
        return host.membership() == null ? null : host.membership().cluster();
    }

    boolean troubled() {
        return StatusView.TROUBLE.contains(record.phase());
    }

    /**
     * Returns whether the cluster is still coming up. That includes waiting out an API outage or a refused component,
     * since only the cluster's deadline ends such a wait.
     */
    boolean busy() {
        return (record.phase() == Phase.PENDING || record.phase() == Phase.PROVISIONING) && !stalled();
    }

    /** Returns whether the cluster waits only for hosts, of which some need a person and none is getting further. */
    private boolean stalled() {
        return (record.reason() == Reason.WAITING_FOR_CONTROL_PLANE || record.reason() == Reason.WAITING_FOR_NODES)
                && members.values().stream().anyMatch(host -> StatusView.TROUBLE.contains(host.phase()))
                && members.values().stream().noneMatch(host -> StatusView.busy(host) && !workerAwaitingBootstrap(host));
    }

    private boolean workerAwaitingBootstrap(HostRecord host) {
        return record.origin() == null
                && host.reason() == Reason.WAITING_FOR_CLUSTER
                && (host.membership() == null || !host.membership().controlPlane());
    }

    /** Returns the members that wait for a control plane that will not come up without a person's help. */
    List<String> strandedMembers() {
        boolean noControlPlane = record.stage() == ClusterStage.CONTROL_PLANE
                || record.reason() == Reason.API_UNREACHABLE
                || record.phase() == Phase.BLOCKED;
        if (!stalled() && !(troubled() && noControlPlane)) return List.of();
        return members.entrySet().stream()
                .filter(host -> host.getValue().reason() == Reason.WAITING_FOR_CLUSTER)
                .map(Map.Entry::getKey)
                .toList();
    }

    boolean hasMovingHosts() {
        Map<String, HostRecord> others = new TreeMap<>(members);
        strandedMembers().forEach(others::remove);
        return others.values().stream().anyMatch(StatusView::busy);
    }
}
