package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import ingot.decide.Action;
import ingot.decide.Durations;
import ingot.decide.HostContext;
import ingot.decide.attempt.RescueRules;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.ClusterState;
import ingot.decide.drift.InstallDrift;
import ingot.decide.identity.MachineIdentity;
import ingot.decide.power.PowerRules;
import ingot.decide.power.Reboots;
import ingot.decide.wipe.WipeReason;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import ingot.status.host.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one host out of service. The host gets its turn from {@link DisruptionBudgets}, is drained, leaves etcd, and
 * only then may be stopped.
 */
public final class DrainAndStop {
    /** A drain waits this long before it counts as blocked, and before it believes that a Node is down. */
    private static final Duration LONGEST_GRACE = Duration.ofMinutes(1);

    private DrainAndStop() {}

    /** Returns the purpose for which the host's document would take it out of service, or null if there is none. */
    public static @Nullable Purpose wanted(Host host, HostRecord record) {
        Purpose other = record.flashing() ? null : wantedApartFromFirmware(host, record);
        return other == null && record.activeFlash() != null ? Purpose.FLASH : other;
    }

    /** Does the same without regard to firmware, whose update gives way to anything else until it has begun. */
    public static @Nullable Purpose wantedApartFromFirmware(Host host, HostRecord record) {
        WipeReason wipeReason = WipeReason.of(host, record);
        if (wipeReason == WipeReason.RETIRED) return Purpose.ERASE;
        if (wipeReason == WipeReason.ASKED_FOR) return Purpose.REINSTALL;
        if (wipeReason == WipeReason.FIRST_INSTALL) return Purpose.TAKE_OVER;
        boolean rolls = InstallDrift.rolls(host, record);
        if (wipeReason == null && Reboots.isDue(host, record) && (!rolls || rebootsBeforeRoll(host, record)))
            return Purpose.REBOOT;
        if (rolls) return Purpose.ROLL;
        if (RescueRules.isDue(host, record)) return Purpose.RESCUE;
        if (leavesCluster(host, record)) return Purpose.LEAVE;
        return host.power() == Host.PowerWish.OFF && host.state() != Host.State.RETIRED ? Purpose.POWER_OFF : null;
    }

    /**
     * A roll restarts the host anyway, so a reboot waits for it. But a rescue must end even while a roll has halted, and
     * the only control-plane host of a cluster, which reboots only with {@code drain: false}, is never rolled.
     */
    private static boolean rebootsBeforeRoll(Host host, HostRecord record) {
        return record.has(Mark.IN_MEMORY)
                || (!host.drain() && host.member() != null && host.member().controlPlane());
    }

    /**
     * Whether {@code drain: false} lets the host go without asking its cluster. One push may restart every host, so for
     * a restart that holds only if the host is the whole control plane, which could never be spared.
     */
    public static boolean goesRegardless(Host host, Purpose purpose, DesiredState desired) {
        if (host.drain() || purpose.wipes()) return false;
        return !purpose.restarts()
                || (desired.invalidHosts().isEmpty()
                        && EtcdQuorum.declaredControlPlane(host, desired).equals(List.of(host.name())));
    }

    static boolean leavesCluster(Host host, HostRecord record) {
        Membership membership = record.membership();
        return record.inCluster()
                && record.excluded() == null
                && !MachineIdentity.hardwareChanged(host, record)
                && (record.has(Mark.OWED_REJOIN)
                        || host.member() == null
                        || !host.member()
                                .cluster()
                                .equals(requireNonNull(membership).cluster()));
    }

    /**
     * Whether the host can't simply carry on as a member: it has left its cluster, or ingot has begun to take it out of
     * etcd.
     */
    static boolean cutOff(HostRecord record) {
        Membership membership = record.membership();
        Disruption disruption = record.departure();
        if (membership == null) return false;
        return membership.step() == Membership.Step.LEFT
                || (membership.inside()
                        && membership.controlPlane()
                        && disruption != null
                        && disruption.install().equals(record.installId())
                        && disruption.purpose().wipes()
                        && disruption.step().compareTo(Step.LEAVING_ETCD) >= 0);
    }

    /**
     * Starts the old install of a control-plane host that is off, if its cluster is down or short of a quorum and may
     * need this host to recover. Returns null if that is not so.
     */
    public static @Nullable Action startForCluster(HostContext context, Host host, Action poll) {
        Membership membership = context.draft.membership;
        if (context.draft.power != Power.OFF
                || host.power() != Host.PowerWish.ON
                || membership == null
                || !membership.controlPlane()) return null;
        HostRecord record = context.draft.build();
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        Finding wait = context.situation.constraints().disruptionWait();
        // A host that has its turn already learns of the quorum from its cluster.
        if (wait == null && cluster != null) wait = cluster.obstacles().get(context.situation.name());
        boolean noQuorum = wait != null && wait.reason() == Reason.QUORUM_NEEDED;
        // A host that is off for its firmware or in rescue is not to run its old install just now.
        Purpose wanted = wanted(host, record);
        boolean needed = wanted != null
                && wanted != Purpose.FLASH
                && host.state() != Host.State.RESCUE
                && cluster != null
                && (cluster.view().trouble() != null || noQuorum)
                && membership.inside()
                && record.partial() == null
                && !cutOff(record)
                && !MachineIdentity.hardwareChanged(host, record);
        if (!needed) return null;
        // The host goes on asking for its turn, because only the answer tells whether the quorum still lacks it.
        if (noQuorum) context.draft.marks.add(Mark.ASKS_FOR_TURN);
        return PowerRules.keepDeclared(context, host, poll);
    }

    /**
     * Returns the next step in taking the host out of service, or null once the host may be stopped for that purpose.
     */
    public static @Nullable Action await(HostContext context, Host host, Purpose purpose, Action poll) {
        HostRecord record = context.draft.build();
        if (!record.hasTurnFor(purpose)) {
            if (!TurnChecks.needsTurn(context, record, purpose)) return null;
            context.draft.marks.add(Mark.ASKS_FOR_TURN);
            Finding wait = waitOf(context, context.shown());
            context.show(wait.reason().kind == Reason.Kind.NEEDS_PERSON ? Phase.BLOCKED : Phase.PENDING, null, wait);
            if (wait.reason() == Reason.OUTSIDE_WINDOW) context.draft.marks.add(Mark.WAITS_AS_DECLARED);
            if (wait.reason() == Reason.CONTROL_PLANE_OLDER) context.draft.marks.add(Mark.AWAITS_CONTROL_PLANE);
            return poll;
        }
        Disruption disruption = requireNonNull(record.departure());
        // The window and the budget are checked before the cordon, before the removal from etcd and, by StopRules,
        // before the stop.
        if (!context.draft.marks.contains(Mark.SWITCHING)
                && (TurnChecks.windowHasClosed(context, purpose) || TurnChecks.budgetIsSpent(context, purpose))) {
            DisruptionSync.giveTurnBack(context);
            if (context.draft.departure == null) return context.restart();
            var booting = new Finding(Reason.WAITING_FOR_TURN, "The host's turn is over, and it may still be booting.");
            context.show(Phase.PENDING, null, requireNonNullElse(TurnChecks.unanswered(context), booting));
            return poll;
        }
        if (disruption.step() == Step.CLEAR) return null;
        if (disruption.step() == Step.GRANTED) {
            showTurn(context);
            // The turn must be pushed first, so that two daemons can't each spend the budget.
            if (!context.mayAct()) return Action.Simple.SYNC;
            return moveTo(context, disruption, Step.DRAINING);
        }
        if (!record.inCluster()) return moveTo(context, disruption, Step.CLEAR);
        Membership membership = requireNonNull(record.membership());
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        if (cluster == null) return poll;
        return disruption.step() == Step.DRAINING
                ? drain(context, host, disruption, membership, cluster, poll)
                : leaveEtcd(context, disruption, membership, cluster, poll);
    }

    /** Returns why a Ready host has not been rolled yet. */
    public static Finding waitToRoll(HostContext context) {
        Condition shown = context.situation.record().condition(Condition.UP_TO_DATE);
        return context.draft.marks.contains(Mark.ASKS_FOR_TURN)
                ? waitOf(context, shown == null ? null : new Finding(shown.reason(), shown.message()))
                : new Finding(Reason.BMC_UNREACHABLE, "The host is rolled once its BMC answers.");
    }

    /**
     * Returns what the host waits for. The wait that the status shows stays until there is a new one, or every restart
     * of the daemon would cause commits.
     */
    private static Finding waitOf(HostContext context, @Nullable Finding shown) {
        Finding wait = context.situation.constraints().disruptionWait();
        if (wait != null && !wait.equals(DisruptionBudgets.ASKING)) return wait;
        return shown != null && context.situation.record().has(Mark.ASKS_FOR_TURN) ? shown : DisruptionBudgets.WAITING;
    }

    /** Whether the disk that the machine boots from is known to have no complete system. */
    public static boolean halfWritten(HostRecord record) {
        return record.partial() != null
                && !record.has(Mark.WRITE_UNWATCHED)
                && (record.install() == null || record.install().disks().contains(record.partial()));
    }

    private static Action drain(
            HostContext context,
            Host host,
            Disruption disruption,
            Membership membership,
            ClusterState cluster,
            Action poll) {
        boolean forced = !host.drain();
        boolean keepsMember = !disruption.purpose().wipes();
        Step next =
                membership.controlPlane() && !keepsMember && cluster.record().origin() != null
                        ? Step.LEAVING_ETCD
                        : Step.CLEAR;
        if (cluster.record().origin() == null
                || goesRegardless(host, disruption.purpose(), context.situation.desired()))
            return moveTo(context, disruption, next);
        if (!cluster.open()) return awaitCluster(context, membership, poll);
        if (context.draft.marks.contains(Mark.AWAITS_CLUSTER)) {
            showTurn(context);
            return context.restart();
        }
        Instant graceEnds =
                context.after(Durations.atMost(context.policy.timeouts().join().dividedBy(10), LONGEST_GRACE));
        if (!forced && !context.past(graceEnds) && mayReportAgain(context, membership, cluster.view())) {
            context.show(
                    Phase.PENDING,
                    null,
                    Reason.DRAINING,
                    "The host's Node is not Ready. ingot waits a moment, in case the Node recovers and can be drained.");
            return HostContext.by(graceEnds, poll);
        }
        if (cluster.drained().contains(context.situation.name())) {
            if (OutOfService.down(context.draft.build(), cluster.view())) context.draft.marks.add(Mark.NOT_DRAINED);
            else context.draft.marks.remove(Mark.NOT_DRAINED);
            // The drain may have taken long, so the quorum is checked again: other members may have failed meanwhile.
            if (!membership.controlPlane() || cluster.spared().contains(context.situation.name()))
                return moveTo(context, disruption, next);
            if (context.draft.marks.contains(Mark.JOIN_MAY_RUN)) {
                Instant limit = context.after(context.policy.timeouts().join());
                if (context.past(limit) && cluster.view().etcdLacks(membership.node()))
                    return moveTo(context, disruption, next);
                context.show(
                        Phase.PENDING,
                        null,
                        Reason.DRAINING,
                        "Waiting for kubeadm to end on the host, since it may be adding a member to etcd.");
                return context.past(limit) ? poll : HostContext.by(limit, poll);
            }
            Finding risk = cluster.obstacles().get(context.situation.name());
            if (risk != null)
                context.show(risk.reason().kind == Reason.Kind.UNDER_WAY ? Phase.PENDING : Phase.BLOCKED, null, risk);
            return poll;
        }
        Finding obstacle = cluster.obstacles().get(context.situation.name());
        if (obstacle != null && (context.past(graceEnds) || context.isShowing(Reason.DRAIN_BLOCKED)))
            context.show(Phase.BLOCKED, null, obstacle);
        else if (!context.isShowing(Reason.DRAIN_BLOCKED))
            context.show(
                    Phase.PENDING,
                    null,
                    Reason.DRAINING,
                    "The host's Node is cordoned, and its pods are being evicted.");
        return context.past(graceEnds) ? poll : HostContext.by(graceEnds, poll);
    }

    private static void showTurn(HostContext context) {
        context.show(Phase.PENDING, null, Reason.DRAINING, "The host's turn to go out of service has come.");
    }

    /**
     * Whether the host's Node may only look as if it were down. A kubelet that recovered while the API was out needs
     * some seconds to say so, and its pods run meanwhile.
     */
    private static boolean mayReportAgain(HostContext context, Membership membership, ClusterView view) {
        ClusterView.Node node = view.nodes().get(membership.node());
        return node != null && !node.ready() && context.draft.power != Power.OFF;
    }

    private static Action leaveEtcd(
            HostContext context, Disruption disruption, Membership membership, ClusterState cluster, Action poll) {
        // Go by etcd's list alone. The API may be unreachable just now, if this host was the one that served it.
        ClusterView.Etcd etcd = cluster.view().etcd();
        boolean gone = etcd != null
                && etcd.trouble() == null
                && etcd.members().stream()
                        .noneMatch(
                                new ClusterHost(context.situation.name(), null, context.draft.build(), membership)::is);
        if (gone) return moveTo(context, disruption, Step.CLEAR);
        Finding obstacle = cluster.obstacles().get(context.situation.name());
        if (obstacle != null) context.show(Phase.BLOCKED, null, obstacle);
        // While etcd is being asked anew, the last refusal stays, or the status would flap.
        else if (etcd != null || !context.isShowing(Reason.CLUSTER_REFUSED))
            context.show(Phase.PENDING, null, Reason.DRAINING, "The host's member is being removed from etcd.");
        return poll;
    }

    /**
     * Has the host's Node deleted, now that its machine is off. Returns the wait for that, or null once nothing of the
     * old install is left in the cluster.
     */
    public static @Nullable Action awaitRemoval(HostContext context) {
        if (context.draft.build().inCluster()) {
            context.draft.membership = requireNonNull(context.draft.membership).at(Membership.Step.LEFT, null);
            return context.restart();
        }
        Membership membership = context.draft.membership;
        if (membership == null
                || membership.step() != Membership.Step.LEFT
                || context.draft.marks.contains(Mark.CLUSTER_UNDECLARED)) return null;
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        if (cluster != null
                && (cluster.record().origin() == null || cluster.clean().contains(context.situation.name())))
            return null;
        Finding obstacle = cluster == null ? null : cluster.obstacles().get(context.situation.name());
        context.show(
                Phase.PROVISIONING,
                Stage.BMC,
                obstacle != null
                        ? obstacle
                        : new Finding(
                                Reason.DRAINING,
                                "The host is off. Waiting for the cluster '" + membership.cluster()
                                        + "' to drop its Node."));
        return context.suspend(
                HostContext.by(context.now.plus(context.policy.timeouts().bmc()), Action.Simple.REST));
    }

    /**
     * Takes the host out of its cluster while the machine keeps running. {@code NodeCleanup} deletes the Node
     * afterwards.
     */
    public static Action leave(HostContext context, Host host, Action poll) {
        Action wait = await(context, host, Purpose.LEAVE, poll);
        if (wait != null) return wait;
        context.draft.membership = requireNonNull(context.draft.membership).at(Membership.Step.LEFT, null);
        context.draft.departure = null;
        return context.restart();
    }

    private static Action awaitCluster(HostContext context, Membership membership, Action poll) {
        context.show(
                Phase.PENDING,
                null,
                Reason.WAITING_FOR_CLUSTER,
                "Waiting for the cluster '" + membership.cluster() + "' to answer, so that the host can be drained.");
        context.draft.marks.add(Mark.AWAITS_CLUSTER);
        return poll;
    }

    private static Action moveTo(HostContext context, Disruption disruption, Step step) {
        context.draft.departure = disruption.at(step);
        return context.restart();
    }
}
