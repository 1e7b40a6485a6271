package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterState;
import ingot.decide.drift.InstallDrift;
import ingot.status.Power;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells whether a host is out of service already. Windows and budgets protect only the hosts that are not. */
final class OutOfService {
    private OutOfService() {}

    /** Whether stopping the host for that purpose takes nothing out of service that still works. */
    static boolean already(HostRecord record, Purpose purpose, Map<String, ClusterState> clusters) {
        ClusterState state = record.membership() == null
                ? null
                : clusters.get(record.membership().cluster());
        return already(record, purpose, state != null && state.open() ? state.view() : null);
    }

    /** Does the same with the view of the host's cluster, which is null unless it is up to date. */
    static boolean already(HostRecord record, Purpose purpose, @Nullable ClusterView view) {
        boolean off = record.power() == Power.OFF && !replaced(record, purpose);
        // A write to another disk, or a write that ingot has not watched since, may have left a system that runs.
        boolean mayRun = record.partial() != null && !DrainAndStop.halfWritten(record) && !DrainAndStop.cutOff(record);
        if (off || (record.install() != null && !InstallDrift.inService(record) && !mayRun)) return true;
        if (record.inCluster() && view != null) return notReady(record, view);
        return record.runsRescue();
    }

    /**
     * Whether a maintenance window protects the host. For one that ingot has taken out of etcd, the last check is past.
     */
    static boolean needsWindow(HostRecord record, Purpose purpose, Map<String, ClusterState> clusters) {
        boolean takenOut = record.has(Mark.OWED_REJOIN) || (record.inCluster() && DrainAndStop.cutOff(record));
        return !takenOut && !already(record, purpose, clusters);
    }

    /**
     * Whether the host need not wait for other hosts, although its Node may still run pods. etcd has lost it, and can
     * spare no other control-plane host until it is back.
     */
    static boolean lostByEtcd(HostRecord record) {
        return record.inCluster() && (record.has(Mark.OUT_OF_ETCD) || DrainAndStop.cutOff(record));
    }

    /** Whether a member is down, so that it runs no pods that an eviction could move. */
    static boolean down(HostRecord record, ClusterView view) {
        boolean replaced = record.departure() != null
                && replaced(record, record.departure().purpose());
        return (record.power() == Power.OFF && !replaced) || notReady(record, view);
    }

    /**
     * Whether the host's Node is missing or not Ready. If no Node at all is Ready, the fault is the cluster's,
     * and this returns false for a host that has joined.
     */
    private static boolean notReady(HostRecord record, ClusterView view) {
        Membership membership = requireNonNull(record.membership());
        ClusterView.Node node = view.nodes().get(membership.node());
        if (node == null) return true;
        return !node.ready() && (membership.step() != Membership.Step.JOINED || view.anyReady());
    }

    /**
     * Whether the host is moving to another machine. The power on record is then the new machine's, and the old machine
     * may well be running.
     */
    private static boolean replaced(HostRecord record, Purpose purpose) {
        return purpose == Purpose.TAKE_OVER && InstallDrift.inService(record);
    }
}
