package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.HostContext;
import ingot.decide.cluster.ClusterState;
import ingot.decide.drift.InstallDrift;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a host needs a turn to go out of service, and whether a turn that it has still holds. Windows close and
 * other hosts fail while a host drains, so these checks are repeated up to the stop.
 */
public final class TurnChecks {
    private TurnChecks() {}

    /** Whether the host has yet to get through {@link DrainAndStop#await} before it may be stopped for that purpose. */
    public static boolean due(HostContext context, Purpose purpose) {
        HostRecord record = context.draft.build();
        return record.hasTurnFor(purpose)
                ? requireNonNull(record.departure()).step() != Step.CLEAR
                : needsTurn(context, record, purpose);
    }

    static boolean needsTurn(HostContext context, HostRecord record, Purpose purpose) {
        if (purpose == Purpose.ROLL
                || purpose == Purpose.RESCUE
                || purpose.restarts()
                || (record.inCluster() && (purpose != Purpose.TAKE_OVER || InstallDrift.inService(record))))
            return true;
        boolean running =
                record.power() != Power.OFF && !record.has(Mark.POWERED_BY_INGOT) && !DrainAndStop.halfWritten(record);
        return running && !context.policy.windows().isEmpty();
    }

    /** Whether the host is still in service, and the maintenance window in which it got its turn is over. */
    public static boolean windowHasClosed(HostContext context, Purpose purpose) {
        if (MaintenanceWindows.closed(context.policy, context.situation.wallClock()) == null) return false;
        HostRecord record = context.draft.build();
        return needsTurn(context, record, purpose)
                && !DrainAndStop.cutOff(record)
                && OutOfService.needsWindow(
                        record, purpose, context.situation.constraints().clusters());
    }

    /** Whether the host has its turn, but so many others have failed since that it can no longer be spared. */
    public static boolean budgetIsSpent(HostContext context, Purpose purpose) {
        HostRecord record = context.draft.build();
        return context.situation.constraints().disruptionWait() != null
                && record.hasTurnFor(purpose)
                && !DrainAndStop.cutOff(record)
                && !OutOfService.already(
                        record, purpose, context.situation.constraints().clusters());
    }

    /**
     * Whether a member that has ignored the shutdown can no longer be spared, because other hosts have failed
     * meanwhile. The end of a window does not cut short a stop that has begun.
     */
    public static boolean mustKeepServing(HostContext context, Purpose purpose) {
        Finding wait = context.situation.constraints().disruptionWait();
        return wait != null
                && wait.reason() != Reason.OUTSIDE_WINDOW
                && context.draft.build().inCluster()
                && budgetIsSpent(context, purpose);
    }

    /**
     * Whether the host's cluster has neither answered this daemon nor failed to, as just after a restart. The host may
     * have become Ready again since it was cleared, and only the cluster can tell.
     */
    public static boolean clusterIsUnheard(HostContext context, Host host) {
        Membership membership = context.draft.membership;
        if (membership == null || !host.drain() || !context.draft.build().inCluster()) return false;
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        return cluster != null
                && !cluster.view().live()
                && cluster.view().trouble() == null
                && cluster.record().phase() != Phase.BLOCKED;
    }

    /**
     * Returns the wait of a drained host whose cluster can't say whether it is still spared, or null. Such a host keeps
     * its turn.
     */
    static @Nullable Finding unanswered(HostContext context) {
        Finding wait = context.situation.constraints().disruptionWait();
        return wait != null && wait.reason() == Reason.CLUSTER_NOT_ANSWERING ? wait : null;
    }
}
