package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.ClusterView;
import ingot.status.Condition;
import ingot.status.Departure;
import ingot.status.Departure.Purpose;
import ingot.status.Departure.Step;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Install;
import ingot.status.Membership;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Takes one host out of service: it gets its turn from {@link Budgets}, is drained, leaves etcd, and only then is stopped. */
final class Departing {
    /** Pods take a moment to end, so a drain counts as blocked only after this long. */
    private static final Duration LONGEST_GRACE = Duration.ofMinutes(1);

    /** More than the 50 seconds after which Kubernetes takes a silent Node for not Ready. */
    private static final Duration NODE_GRACE = Duration.ofMinutes(1);

    private Departing() {}

    /** What the host's document asks for that would take it out of service. */
    static @Nullable Purpose wish(Host host, HostRecord record) {
        Grounds grounds = Grounds.of(host, record);
        if (grounds == Grounds.RETIRED) return Purpose.ERASE;
        if (grounds == Grounds.ASKED_FOR) return Purpose.REINSTALL;
        if (grounds == Grounds.FIRST_INSTALL) return Purpose.TAKE_OVER;
        if (Drift.rolls(host, record)) return Purpose.ROLL;
        if (leavesCluster(host, record)) return Purpose.LEAVE;
        return host.power() == Host.PowerWish.OFF && host.state() != Host.State.RETIRED ? Purpose.POWER_OFF : null;
    }

    static boolean leavesCluster(Host host, HostRecord record) {
        Membership membership = record.membership();
        return inCluster(record)
                && record.excluded() == null
                && !Identity.hardwareChanged(host, record)
                && (host.member() == null
                        || !host.member()
                                .cluster()
                                .equals(requireNonNull(membership).cluster()));
    }

    /** Whether a cluster that ingot looks after may hold something of it. */
    static boolean inCluster(HostRecord record) {
        Membership membership = record.membership();
        return membership != null
                && membership.claimed()
                && membership.step() != Membership.Step.LEFT
                && !record.has(Mark.CLUSTER_UNDECLARED);
    }

    /** Whether its present install has been given its turn for that. */
    static boolean granted(HostRecord record, Purpose purpose) {
        Departure departure = record.departure();
        return departure != null
                && departure.purpose() == purpose
                && departure.install().equals(installId(record));
    }

    static String installId(HostRecord record) {
        return record.install() == null ? "" : record.install().id();
    }

    /** Ends a departure that is no longer asked for, or whose host is back. */
    static void upkeep(Turn t, Host host) {

        if (t.r.departure == null && t.r.membership == null && host.rollsTo() == null) return;
        noteLosses(t);
        noteReturn(t, host);
        HostRecord record = t.r.build();
        Purpose wish = wish(host, record);
        // A host goes on as it is until its turn to be rolled comes.
        if (wish == Purpose.ROLL && !granted(record, wish) && record.bmcAnswers()) t.r.marks.add(Mark.ASKS_FOR_TURN);
        Departure departure = record.departure();
        Condition outdated = record.condition(Condition.UP_TO_DATE);
        // What the host waited for before its turn would otherwise be shown throughout its install.
        if (wish != null && granted(record, wish) && outdated != null && outdated.reason() != Reason.PROFILE_CHANGED)
            t.condition(Condition.UP_TO_DATE, null);
        // The roll replaces the install that failed to come up, so that failure must not hold the roll back.
        if (wish == Purpose.ROLL
                && granted(record, wish)
                && record.failure() != null
                && record.failure().missed().atLeast(Milestone.BOOTED)
                && record.failure().held().isEmpty()) t.r.failure = null;
        if (departure != null && noLongerClear(t, host, record, departure)) {
            if (record.activeAttempt() != null) Attempts.callOff(t);
            t.r.departure = departure.at(Step.DRAINING);
            return;
        }
        boolean stopped =
                record.activeAttempt() != null && record.activeAttempt().purpose() != Attempt.Purpose.BOOT;
        if (stopped) return;
        boolean staying = wish == null || wish == Purpose.POWER_OFF;
        if (staying && record.partial() == null && cutOff(record)) comeBack(t, host);
        if (departure == null || (wish != null && granted(record, wish))) return;
        boolean back = Drift.inService(t.r.build()) && !departure.install().equals(installId(record));
        boolean untouched = departure.step() == Step.GRANTED || departure.step() == Step.DRAINING;
        // An old install that carries on is back once it runs again.
        boolean resumed = (wish == null
                        ? record.phase() == Phase.READY && record.power() != Power.OFF
                        : record.power() == Power.ON)
                && !cutOff(record)
                && Drift.inService(record)
                && !mayStillBoot(t, record)
                && !mayStillShutDown(t);
        if (back || untouched || resumed || record.install() == null) t.r.departure = null;
    }

    /**
     * Whether a machine that was stopped and started again may not be up yet. A Node stays Ready for a while after its machine
     * has gone off, and outside a cluster nothing tells.
     */
    private static boolean mayStillBoot(Turn t, HostRecord record) {
        BmcView.Seen<Power> started = t.bmc.survey().power();
        Duration grace = inCluster(record) ? NODE_GRACE : t.policy.timeouts().firstBoot();
        return record.bmcAnswers()
                && record.power() == Power.ON
                && (started == null || !t.past(started.at().plus(grace)));
    }

    /** A member whose old system has run again since its Node was deleted has registered anew, and must be drained anew. */
    private static void noteReturn(Turn t, Host host) {
        Membership membership = t.r.membership;
        if (membership == null || membership.step() != Membership.Step.LEFT) return;
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        ClusterView.Node node = cluster == null || !cluster.open()
                ? null
                : cluster.view().nodes().get(membership.node());
        if (node == null || membership.uid() == null || node.uid().equals(membership.uid())) return;
        Purpose wish = wish(host, t.r.build());
        if (wish == null || !wish.wipes() || t.r.departure == null || t.r.partial != null) return;
        Attempts.callOff(t);
        t.r.membership = membership.joined(node);
        t.r.departure = null;
    }

    /** A request to shut down can't be taken back, whatever the host's document asks for by now. */
    private static boolean mayStillShutDown(Turn t) {
        Instant told = t.bmc.survey().toldToStop();
        return told != null && !t.past(told.plus(t.policy.timeouts().shutdown()));
    }

    /** What the drain is held for goes into the record, where the {@link Gate} and {@code ingot plan} find it. */
    private static void noteLosses(Turn t) {
        Departure departure = t.r.departure;
        if (departure == null || departure.step() != Step.DRAINING || t.r.membership == null) return;
        ClusterState cluster = t.in.standing().clusters().get(t.r.membership.cluster());
        if (cluster != null)
            t.r.departure = departure.holding(cluster.losses().getOrDefault(t.in.name(), departure.held()));
    }

    /** A stop may be long in coming. By then a host that was down may run pods again, or etcd may need it. */
    private static boolean noLongerClear(Turn t, Host host, HostRecord record, Departure departure) {
        Attempt attempt = record.activeAttempt();
        if (departure.step() != Step.CLEAR
                || !departure.install().equals(installId(record))
                || departure.purpose() != wish(host, record)
                || !host.drain()
                || !inCluster(record)
                || (attempt != null && attempt.step() != Attempt.Step.POWER_OFF)) return false;
        Membership membership = requireNonNull(record.membership());
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        if (cluster == null || !cluster.open() || Budgets.down(record, cluster.view())) return false;
        Finding risk = cluster.obstacles().get(t.in.name());
        return (risk != null && risk.reason() == Reason.QUORUM_NEEDED)
                || requireNonNull(cluster.view().nodes().get(membership.node())).schedulable();
    }

    /** The cluster has dropped it, or may be about to. */
    static boolean cutOff(HostRecord record) {
        Membership membership = record.membership();
        Departure departure = record.departure();
        if (membership == null) return false;
        return membership.step() == Membership.Step.LEFT
                || (membership.inside()
                        && membership.controlPlane()
                        && departure != null
                        && departure.install().equals(installId(record))
                        && departure.purpose() != Purpose.POWER_OFF
                        && departure.step().compareTo(Step.LEAVING_ETCD) >= 0);
    }

    /** Its install is whole, so it is restarted to be reset and to join again. No disk is written. */
    private static void comeBack(Turn t, Host host) {
        Membership membership = requireNonNull(t.r.membership);
        if (!Belonging.asDeclared(host, membership)) return;
        Install install = requireNonNull(t.r.install);
        // From here on it is a member like any other that has yet to join.
        t.r.departure = null;
        if (install.recipe() == null) {
            // Nothing on it takes orders. A worker's kubelet registers again by itself.
            t.r.membership = membership.at(Membership.Step.JOINED, null);
            return;
        }
        t.r.membership = membership.at(Membership.Step.PREPARING, null);
        t.r.marks.add(Mark.OWED_BOOT);
    }

    /** Whether a control-plane host is off, and waits for a cluster that may be down for want of it. Its old install is then started first. */
    static boolean clusterNeedsItOn(Turn t, Host host) {
        Membership membership = t.r.membership;
        if (t.r.power != Power.OFF
                || host.power() != Host.PowerWish.ON
                || membership == null
                || !membership.controlPlane()) return false;
        HostRecord record = t.r.build();
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        return wish(host, record) != null
                && cluster != null
                && cluster.view().trouble() != null
                && membership.inside()
                && record.partial() == null
                && !cutOff(record)
                && !Identity.hardwareChanged(host, record);
    }

    /** Absent once the host may be stopped for that. */
    static @Nullable Action await(Turn t, Host host, Purpose purpose, Action poll) {
        HostRecord record = t.r.build();
        if (!granted(record, purpose)) {
            if (!needsTurn(t, record, purpose)) return null;
            t.r.marks.add(Mark.ASKS_FOR_TURN);
            Finding wait = waitOf(t, record.reason() == null ? null : new Finding(record.reason(), record.message()));
            t.show(wait.reason().kind == Reason.Kind.NEEDS_PERSON ? Phase.BLOCKED : Phase.PENDING, null, wait);
            return poll;
        }
        Departure departure = requireNonNull(record.departure());
        // These are checked before the cordon, before the removal from etcd and, by StopRules, before the stop.
        if (!t.r.marks.contains(Mark.SWITCHING) && (windowHasClosed(t, purpose) || budgetIsSpent(t, purpose))) {
            giveTurnBack(t);
            if (t.r.departure == null) return t.restart();
            t.show(Phase.PENDING, null, Reason.WAITING_FOR_TURN, "Its turn is over, and it may still be booting.");
            return poll;
        }
        if (departure.step() == Step.CLEAR) return null;
        if (departure.step() == Step.GRANTED) {
            t.show(Phase.PENDING, null, Reason.DRAINING, "Its turn has come.");
            // Two daemons must not each spend the budget.
            if (!t.mayAct()) return Action.Simple.SYNC;
            return moveTo(t, departure, Step.DRAINING);
        }
        if (!inCluster(record)) return moveTo(t, departure, Step.CLEAR);
        Membership membership = requireNonNull(record.membership());
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        if (cluster == null) return poll;
        return departure.step() == Step.DRAINING
                ? drain(t, host, departure, membership, cluster, poll)
                : leaveEtcd(t, departure, membership, cluster, poll);
    }

    /** Whether the host still serves, and the maintenance window in which it got its turn is over. */
    static boolean windowHasClosed(Turn t, Purpose purpose) {
        if (Budgets.closedWindow(t.policy, t.in.wallClock()) == null) return false;
        HostRecord record = t.r.build();
        return needsTurn(t, record, purpose)
                && !cutOff(record)
                && !Budgets.outOfService(record, purpose, t.in.standing().clusters());
    }

    /** Whether the host has its turn, and so many others have failed since that it can no longer be spared. */
    static boolean budgetIsSpent(Turn t, Purpose purpose) {
        HostRecord record = t.r.build();
        return t.in.standing().turn() != null && granted(record, purpose) && !cutOff(record);
    }

    /** The host asks for a new turn, and its Node is uncordoned meanwhile. One that may still be booting counts as away until then. */
    static void giveTurnBack(Turn t) {
        if (t.r.departure != null
                && t.r.departure.step() == Step.CLEAR
                && (mayStillBoot(t, t.r.build()) || mayStillShutDown(t))) return;
        t.r.departure = null;
    }

    /** Why a Ready host has not been rolled yet. */
    static Finding waitToRoll(Turn t) {
        Condition shown = t.in.record().condition(Condition.UP_TO_DATE);
        return t.r.marks.contains(Mark.ASKS_FOR_TURN)
                ? waitOf(t, shown == null ? null : new Finding(shown.reason(), shown.message()))
                : new Finding(Reason.BMC_UNREACHABLE, "It is rolled once its BMC answers.");
    }

    /** What it was last told stands until there is news, or each restart would make commits. */
    private static Finding waitOf(Turn t, @Nullable Finding shown) {
        Finding wait = t.in.standing().turn();
        if (wait != null && !wait.equals(Budgets.ASKING)) return wait;
        return shown != null && t.in.record().has(Mark.ASKS_FOR_TURN) ? shown : Budgets.WAITING;
    }

    /** Whether {@link #await} still stands between the host and that. */
    static boolean due(Turn t, Purpose purpose) {
        HostRecord record = t.r.build();
        return granted(record, purpose)
                ? requireNonNull(record.departure()).step() != Step.CLEAR
                : needsTurn(t, record, purpose);
    }

    private static boolean needsTurn(Turn t, HostRecord record, Purpose purpose) {
        if (purpose == Purpose.ROLL || (inCluster(record) && (purpose != Purpose.TAKE_OVER || Drift.inService(record))))
            return true;
        boolean running = record.power() != Power.OFF && !record.has(Mark.POWERED_BY_INGOT) && !halfWritten(record);
        return running && !t.policy.windows().isEmpty();
    }

    /** Whether the disk that the machine boots from is known to hold no whole system. */
    static boolean halfWritten(HostRecord record) {
        return record.partial() != null
                && !record.has(Mark.WRITE_UNWATCHED)
                && (record.install() == null
                        || record.partial().equals(record.install().disk()));
    }

    private static Action drain(
            Turn t, Host host, Departure departure, Membership membership, ClusterState cluster, Action poll) {
        boolean forced = !host.drain();
        boolean keepsMember = departure.purpose() == Purpose.POWER_OFF;
        Step next =
                membership.controlPlane() && !keepsMember && cluster.record().origin() != null
                        ? Step.LEAVING_ETCD
                        : Step.CLEAR;
        if (cluster.record().origin() == null || (forced && keepsMember)) return moveTo(t, departure, next);
        if (!cluster.open()) return awaitCluster(t, membership, poll);
        if (cluster.drained().contains(t.in.name())) {
            // The drain may have taken long, and the others' health has had time to change.
            if (!membership.controlPlane() || cluster.spared().contains(t.in.name())) return moveTo(t, departure, next);
            Finding risk = cluster.obstacles().get(t.in.name());
            if (risk != null)
                t.show(risk.reason().kind == Reason.Kind.UNDER_WAY ? Phase.PENDING : Phase.BLOCKED, null, risk);
            return poll;
        }
        Finding obstacle = cluster.obstacles().get(t.in.name());
        Instant patience = t.after(Durations.atMost(t.policy.timeouts().join().dividedBy(10), LONGEST_GRACE));
        if (obstacle != null && (t.past(patience) || t.r.reason == Reason.DRAIN_BLOCKED))
            t.show(Phase.BLOCKED, null, obstacle);
        else if (t.r.reason != Reason.DRAIN_BLOCKED)
            t.show(Phase.PENDING, null, Reason.DRAINING, "Its Node is cordoned, and its pods are being evicted.");
        return t.past(patience) ? poll : Turn.by(patience, poll);
    }

    private static Action leaveEtcd(
            Turn t, Departure departure, Membership membership, ClusterState cluster, Action poll) {
        // The API may be away just now, if this host was the one that served it.
        ClusterView.Etcd etcd = cluster.view().etcd();
        boolean gone = etcd != null
                && etcd.trouble() == null
                && etcd.members().stream().noneMatch(new Seat(t.in.name(), null, t.r.build(), membership)::is);
        if (gone) return moveTo(t, departure, Step.CLEAR);
        Finding obstacle = cluster.obstacles().get(t.in.name());
        if (obstacle != null) t.show(Phase.BLOCKED, null, obstacle);
        else t.show(Phase.PENDING, null, Reason.DRAINING, "Its member is being taken out of etcd.");
        return poll;
    }

    /** Has the Node deleted, once its machine is off. Absent when the cluster holds nothing of the old install. */
    static @Nullable Action awaitRemoval(Turn t) {
        if (inCluster(t.r.build())) {
            t.r.membership = requireNonNull(t.r.membership).at(Membership.Step.LEFT, null);
            return t.restart();
        }
        Membership membership = t.r.membership;
        if (membership == null
                || membership.step() != Membership.Step.LEFT
                || t.r.marks.contains(Mark.CLUSTER_UNDECLARED)) return null;
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        if (cluster != null
                && (cluster.record().origin() == null || cluster.clean().contains(t.in.name()))) return null;
        Finding obstacle = cluster == null ? null : cluster.obstacles().get(t.in.name());
        t.show(
                Phase.PROVISIONING,
                Stage.BMC,
                obstacle != null
                        ? obstacle
                        : new Finding(
                                Reason.DRAINING,
                                "It is off. Waiting for the cluster " + membership.cluster() + " to drop its Node."));
        return t.suspend(Turn.by(t.now.plus(t.policy.timeouts().bmc()), Action.Simple.REST));
    }

    /** The cluster drops its Node afterwards. */
    static Action leave(Turn t, Host host, Action poll) {
        Action wait = await(t, host, Purpose.LEAVE, poll);
        if (wait != null) return wait;
        t.r.membership = requireNonNull(t.r.membership).at(Membership.Step.LEFT, null);
        t.r.departure = null;
        return t.restart();
    }

    private static Action awaitCluster(Turn t, Membership membership, Action poll) {
        t.show(
                Phase.PENDING,
                null,
                Reason.WAITING_FOR_CLUSTER,
                "Waiting for the cluster " + membership.cluster() + " to answer, so that it can be drained.");
        return poll;
    }

    private static Action moveTo(Turn t, Departure departure, Step step) {
        t.r.departure = departure.at(step);
        return t.restart();
    }
}
