package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.cluster.ClusterState;
import ingot.decide.failure.RetryRules;
import ingot.fleet.Host;
import ingot.fleet.Policy;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Waits for a host to come back from a restart. Until it has, the host keeps its turn, and its Node stays cordoned. */
public final class HostReturn {

    /** Kubernetes shows a Node as Ready for about a minute after its machine has gone off, and longer in a failover. */
    private static final Duration NODE_GRACE = Duration.ofMinutes(2);

    private HostReturn() {}

    /** Updates the turn of a host that has been restarted, and returns whether the host is still awaited. */
    static boolean follow(HostContext context, Host host) {
        HostRecord record = context.draft.build();
        Disruption turn = record.departure();
        if (turn == null || !turn.returning()) return false;
        if (!turn.install().equals(record.installId())) {
            // The new install is awaited as any other is, and its predecessor halts nothing any more.
            context.draft.departure = new Disruption(Disruption.Purpose.REINSTALL, Step.CLEAR, turn.install());
            return false;
        }
        // The system may call in before its BMC shows that the machine is on.
        if (turn.step() == Step.BACK && record.has(Mark.OWED_POWER)) return true;
        boolean waived = turn.step() == Step.OVERDUE && RetryRules.retriedSince(context, turn.retry());
        boolean unwanted = host.power() == Host.PowerWish.OFF && record.power() == Power.OFF;
        if (turn.step() == Step.BACK || waived || unwanted || isBack(context, host, record)) {
            if (!unwanted) context.draft.marks.remove(Mark.BIOS_UNTRIED);
            context.draft.departure = record.flashing() ? turn.at(Step.BACK) : null;
            return record.flashing();
        }
        if (turn.step() == Step.RESTARTED && !record.flashing() && context.past(deadline(context)))
            context.draft.departure = turn.overdue(RetryRules.lastRetry(context));
        return true;
    }

    /** Notes that the host's system has called in, and returns whether a turn was waiting for that. */
    public static boolean calledIn(HostContext context) {
        Disruption turn = context.draft.departure;
        if (turn == null
                || !turn.returning()
                || turn.step() == Step.BACK
                || context.draft.build().inCluster()) return false;
        context.draft.departure = turn.at(Step.BACK);
        return true;
    }

    private static boolean isBack(HostContext context, Host host, HostRecord record) {
        if (record.power() != Power.ON || record.has(Mark.OWED_POWER) || record.activeAttempt() != null) return false;
        if (!record.inCluster()) return !callsIn(host, record) && context.past(deadline(context));
        Membership membership = requireNonNull(record.membership());
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        ClusterView.Node node = cluster == null || !cluster.open()
                ? null
                : cluster.view().nodes().get(membership.node());
        return node != null && node.ready() && context.past(graceEnds(context));
    }

    /** Whether the system is one that ingot wrote, which calls in at every boot. */
    private static boolean callsIn(Host host, HostRecord record) {
        // After the key was lost, the system's token opens nothing.
        return host.state() != Host.State.ADOPTED
                && record.install() != null
                && record.install().inputs() != null
                && !record.has(Mark.UNVERIFIED);
    }

    private static Instant graceEnds(HostContext context) {
        return context.after(Durations.atMost(context.policy.timeouts().join().dividedBy(2), NODE_GRACE));
    }

    private static Instant deadline(HostContext context) {
        Policy.Timeouts limits = context.policy.timeouts();
        return context.after(
                context.draft.build().inCluster() ? limits.firstBoot().plus(limits.join()) : limits.firstBoot());
    }

    /** Shows that the host is awaited, and returns the wait. Returns null if the host is not awaited. */
    public static @Nullable Action await(HostContext context, Host host, Action poll) {
        HostRecord record = context.draft.build();
        Disruption turn = record.departure();
        if (turn == null || !turn.returning()) return null;
        String sign = record.inCluster()
                ? "its Node to be Ready"
                : callsIn(host, record) ? "its system to call in" : "its machine to have run for timeouts.firstBoot";
        if (turn.step() == Step.OVERDUE) {
            context.show(
                    Phase.BLOCKED,
                    null,
                    Reason.HOST_NOT_BACK,
                    "The host was restarted, and ingot has waited in vain for " + sign + ".");
            return poll;
        }
        context.show(Phase.PENDING, null, Reason.REBOOTING, "The host was restarted. Waiting for " + sign + ".");
        Instant next = record.inCluster() && !context.past(graceEnds(context)) ? graceEnds(context) : deadline(context);
        return HostContext.by(next, poll);
    }
}
