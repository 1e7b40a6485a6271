package ingot.decide.disruption;

import ingot.decide.cluster.ClusterState;
import ingot.fleet.Host;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostRecord;
import java.util.Map;

/** A host that asks for a turn out of service, or that has one. */
record TurnRequest(Host host, HostRecord record, Purpose purpose) {
    String name() {
        return host.name();
    }

    boolean controlPlane() {
        return record.membership() != null && record.membership().controlPlane() && record.inCluster();
    }

    /** Whether no budget applies to the host. */
    boolean outsideBudget(Map<String, ClusterState> clusters) {
        return outOfService(clusters) || OutOfService.lostByEtcd(record);
    }

    boolean outOfService(Map<String, ClusterState> clusters) {
        return OutOfService.already(record, purpose, clusters);
    }
}
