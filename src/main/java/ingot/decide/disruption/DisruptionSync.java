package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.HostContext;
import ingot.decide.attempt.AttemptSteps;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.ClusterState;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InstallDrift;
import ingot.decide.power.PowerSwitching;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Attempt;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Membership;
import ingot.status.host.Milestone;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a host's turn out of service in step with what has happened since it was granted, and ends the turn when the
 * host is back or no longer has to go.
 */
public final class DisruptionSync {
    /** This is more than the 50 seconds after which Kubernetes marks a silent Node as not Ready. */
    private static final Duration NODE_GRACE = Duration.ofMinutes(1);

    private DisruptionSync() {}

    /**
     * Updates the host's disruption, and ends it if the document no longer asks for it or the host is back in service.
     */
    public static void follow(HostContext context, Host host) {

        if (context.draft.departure == null || !context.draft.build().inCluster())
            context.draft.marks.remove(Mark.NOT_DRAINED);
        if (context.draft.departure == null && context.draft.membership == null && host.rollsTo() == null) return;
        if (!context.draft.build().inCluster()) context.draft.marks.remove(Mark.OWED_REJOIN);
        if (HostReturn.follow(context, host) || context.draft.build().flashing()) return;
        keepForRescue(context, host);
        noteLosses(context);
        noteReturn(context, host);
        noteReadyNode(context, host);
        HostRecord record = context.draft.build();
        Purpose wanted = DrainAndStop.wanted(host, record);
        // A host stays in service as it is until its turn in the roll comes.
        if (wanted == Purpose.ROLL && !record.hasTurnFor(wanted) && record.bmcAnswers())
            context.draft.marks.add(Mark.ASKS_FOR_TURN);
        Disruption disruption = record.departure();
        Condition outdated = record.condition(Condition.UP_TO_DATE);
        // Clear the wait from before the turn, or the status would show it throughout the install.
        if (wanted != null
                && record.hasTurnFor(wanted)
                && outdated != null
                && outdated.reason() != Reason.PROFILE_CHANGED) context.condition(Condition.UP_TO_DATE, null);
        // The roll replaces the install that failed to come up, so that failure must not delay the roll.
        if (wanted == Purpose.ROLL
                && record.hasTurnFor(wanted)
                && record.failure() != null
                && record.failure().missed().atLeast(Milestone.BOOTED)
                && record.failure().held().isEmpty()) context.draft.failure = null;
        if (disruption != null && noLongerClear(context, host, record, disruption)) {
            if (record.activeAttempt() != null) AttemptSteps.callOff(context);
            if (DrainAndStop.cutOff(record) && requireNonNull(record.install()).recipe() != null)
                context.draft.marks.add(Mark.OWED_REJOIN);
            context.draft.departure = disruption.at(Step.DRAINING);
            return;
        }
        boolean stopped =
                record.activeAttempt() != null && record.activeAttempt().runsInstaller();
        if (stopped) return;
        boolean staying = wanted == null || !wanted.wipes();
        if (staying && record.partial() == null && DrainAndStop.cutOff(record)) comeBack(context, host);
        if (disruption == null || (wanted != null && record.hasTurnFor(wanted))) return;
        boolean rescued = host.state() == Host.State.RESCUE && record.rescue() != null;
        if (rescued || record.has(Mark.IN_MEMORY)) return;
        boolean back = InstallDrift.inService(context.draft.build())
                && !disruption.install().equals(record.installId());
        boolean untouched = disruption.step() == Step.GRANTED || disruption.step() == Step.DRAINING;
        // A host that keeps its old install is back in service once that install runs again.
        boolean resumed = (wanted == null
                        ? record.phase() == Phase.READY && record.power() != Power.OFF
                        : record.power() == Power.ON)
                && !DrainAndStop.cutOff(record)
                && InstallDrift.inService(record)
                && !mayStillBoot(context, record)
                && !mayStillShutDown(context);
        if (back || untouched || resumed || record.install() == null) context.draft.departure = null;
    }

    /**
     * Lets a rescued host use the turn that it has for the restart that ends the rescue. A cluster that is down for want
     * of this very host could not give it another.
     */
    private static void keepForRescue(HostContext context, Host host) {
        Disruption turn = context.draft.departure;
        if (turn == null
                || turn.step() != Step.CLEAR
                || turn.purpose().wipes()
                || !context.draft.marks.contains(Mark.IN_MEMORY)) return;
        Purpose wanted = DrainAndStop.wanted(host, context.draft.build());
        if (wanted == Purpose.REBOOT || wanted == Purpose.RESCUE)
            context.draft.departure = new Disruption(wanted, Step.CLEAR, turn.install());
    }

    /**
     * Ends the host's turn, so that its Node is uncordoned while it asks for a new one. A host that may still be
     * booting or shutting down, or that only waits for its cluster to answer, keeps its turn until that is over.
     */
    public static void giveTurnBack(HostContext context) {
        if (context.draft.departure != null
                && context.draft.departure.step() == Step.CLEAR
                && (mayStillBoot(context, context.draft.build())
                        || mayStillShutDown(context)
                        || TurnChecks.unanswered(context) != null)) return;
        context.draft.departure = null;
    }

    /**
     * Whether a machine that was stopped and started again may not be up yet. This goes by time, because a Node stays
     * Ready for a while after its machine has gone off, and a host outside a cluster gives no sign at all.
     */
    private static boolean mayStillBoot(HostContext context, HostRecord record) {
        BmcView.Seen<Power> started = context.bmc.readings().power();
        Duration grace =
                record.inCluster() ? NODE_GRACE : context.policy.timeouts().firstBoot();
        // An installer that is dismissed reboots the machine, and the BMC shows no change of power for that.
        boolean leavesInstaller = record.attempt() != null
                && record.attempt().runsInstaller()
                && !context.situation.observed().boot().events().isEmpty()
                && !context.past(context.after(grace));
        return record.bmcAnswers()
                && record.power() == Power.ON
                && (leavesInstaller
                        || started == null
                        || !context.past(started.at().plus(grace)));
    }

    /**
     * Whether a shutdown may still be under way. The request can't be taken back, whatever the document asks for by
     * now.
     */
    private static boolean mayStillShutDown(HostContext context) {
        // The BMC may have obeyed a request that it has yet to answer, or one that an earlier daemon sent.
        boolean unknown = context.bmc.power() == null || context.draft.marks.contains(Mark.OWED_POWER);
        if (unknown && context.draft.build().bmcAnswers()) return true;
        Instant told = context.bmc.readings().toldToStop();
        return told != null && !context.past(told.plus(context.policy.timeouts().shutdown()));
    }

    /**
     * Notices a member whose old system has run again since its Node was deleted. Such a host has registered a new
     * Node, and must be drained again.
     */
    private static void noteReturn(HostContext context, Host host) {
        Membership membership = context.draft.membership;
        if (membership == null || membership.step() != Membership.Step.LEFT) return;
        ClusterView.Node node = node(context, membership);
        if (node == null || node.uid().equals(membership.uid())) return;
        // An install that never joined has no Node on record. But its machine was started only once the last one was
        // gone.
        Attempt attempt = context.draft.attempt;
        boolean started =
                attempt != null && attempt.runsInstaller() && attempt.step().compareTo(Attempt.Step.POWER_ON) > 0;
        if (membership.uid() == null && !started) return;
        Purpose wanted = DrainAndStop.wanted(host, context.draft.build());
        // Another machine may have taken the name of a host that left some time ago, so the address must match too.
        boolean own = context.draft.departure != null
                || (host.address() != null && node.addresses().contains(host.address()));
        if (wanted == null || !wanted.wipes() || !own || context.draft.partial != null) return;
        // A machine that is going off does not come back into service, however Ready its Node looks. So it keeps its
        // turn.
        if (PowerSwitching.isShuttingDown(context)) return;
        Disruption turn = PowerSwitching.reached(context, Power.OFF) ? context.draft.departure : null;
        AttemptSteps.callOff(context);
        context.draft.membership =
                membership.uid() == null ? membership.at(Membership.Step.PREPARING, null) : membership.joined(node);
        // Only an install of ingot's own takes the order to join.
        if (membership.uid() != null
                && membership.controlPlane()
                && requireNonNull(context.draft.install).recipe() != null) context.draft.marks.add(Mark.OWED_REJOIN);
        context.draft.departure = turn == null ? null : turn.at(Step.DRAINING);
    }

    /**
     * Copies the data for which the drain is held into the record, where the {@link ClearanceCheck} and
     * {@code ingot plan} find it.
     */
    private static void noteLosses(HostContext context) {
        Disruption disruption = context.draft.departure;
        if (disruption == null || disruption.step() != Step.DRAINING || context.draft.membership == null) return;
        ClusterState cluster = context.situation.constraints().clusters().get(context.draft.membership.cluster());
        if (cluster != null)
            context.draft.departure =
                    disruption.holding(cluster.losses().getOrDefault(context.situation.name(), disruption.held()));
    }

    /**
     * Whether a host that was free to be stopped must be drained again. The stop may come much later, and by then a
     * host that was down may run pods again, or etcd may need it.
     */
    private static boolean noLongerClear(HostContext context, Host host, HostRecord record, Disruption disruption) {
        Attempt attempt = record.activeAttempt();
        if (disruption.step() != Step.CLEAR
                || !disruption.install().equals(record.installId())
                || disruption.purpose() != DrainAndStop.wanted(host, record)
                || !host.drain()
                || !record.inCluster()
                || (attempt != null && attempt.step() != Attempt.Step.POWER_OFF)) return false;
        Membership membership = requireNonNull(record.membership());
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        if (cluster == null || !cluster.open() || OutOfService.down(record, cluster.view())) return false;
        Finding risk = cluster.obstacles().get(context.situation.name());
        return (risk != null && risk.reason() == Reason.QUORUM_NEEDED)
                || record.has(Mark.NOT_DRAINED)
                || requireNonNull(cluster.view().nodes().get(membership.node())).schedulable();
    }

    /**
     * Brings back a host that had already left its cluster. Its install is intact, so the host is restarted, resets
     * kubeadm and joins again. No disk is written.
     */
    private static void comeBack(HostContext context, Host host) {
        Membership membership = requireNonNull(context.draft.membership);
        if (!MembershipRules.asDeclared(host, membership)) return;
        Install install = requireNonNull(context.draft.install);
        // From here on the host is like any other member that has yet to join.
        context.draft.departure = null;
        if (install.recipe() == null) {
            // Nothing on this install takes orders from ingot. A worker's kubelet registers again by itself.
            context.draft.membership = membership.at(Membership.Step.JOINED, null);
            return;
        }
        context.draft.membership = requireNonNull(host.member()).joinsByItself()
                ? membership.joiningByItself(context.timeOfDay())
                : membership.at(Membership.Step.PREPARING, null);
        context.draft.marks.add(Mark.OWED_BOOT);
    }

    /**
     * Records a join whose last step was called off for a wipe or a stop. If its Node has turned Ready meanwhile, the
     * host runs pods, and must not pass for one that is out of service anyway.
     */
    private static void noteReadyNode(HostContext context, Host host) {
        Membership membership = context.draft.membership;
        if (membership == null || membership.step() != Membership.Step.REGISTERED) return;
        HostRecord record = context.draft.build();
        Purpose wanted = DrainAndStop.wanted(host, record);
        if (wanted == null || wanted == Purpose.LEAVE || record.activeAttempt() != null) return;
        ClusterView.Node node = node(context, membership);
        if (node != null && node.ready()) context.draft.membership = membership.joined(node);
    }

    private static ClusterView.@Nullable Node node(HostContext context, Membership membership) {
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        return cluster == null || !cluster.open()
                ? null
                : cluster.view().nodes().get(membership.node());
    }
}
