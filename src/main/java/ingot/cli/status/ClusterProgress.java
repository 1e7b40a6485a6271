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

/** A cluster with its members, to tell whether either will get further. Each may be waiting for the other. */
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

    /** An outage or a refused component counts too: only the cluster's deadline ends that wait. */
    boolean busy() {
        return (record.phase() == Phase.PENDING || record.phase() == Phase.PROVISIONING) && !stalled();
    }

    /** It waits only for hosts, and those have settled in trouble. */
    private boolean stalled() {
        return (record.reason() == Reason.WAITING_FOR_CONTROL_PLANE || record.reason() == Reason.WAITING_FOR_NODES)
                && members.values().stream().anyMatch(host -> StatusView.TROUBLE.contains(host.phase()))
                && members.values().stream().noneMatch(host -> StatusView.busy(host) && !awaitsFounding(host));
    }

    private boolean awaitsFounding(HostRecord host) {
        return record.origin() == null
                && host.reason() == Reason.WAITING_FOR_CLUSTER
                && (host.membership() == null || !host.membership().controlPlane());
    }

    /** The members that wait for a control plane which will not come by itself. */
    List<String> parked() {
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
        parked().forEach(others::remove);
        return others.values().stream().anyMatch(StatusView::busy);
    }
}
