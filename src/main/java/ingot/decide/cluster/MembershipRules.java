package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.disruption.EtcdQuorum;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Failure;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import org.jspecify.annotations.Nullable;

/** Applies a cluster's state to a host that is not in the middle of a join. */
public final class MembershipRules {
    private MembershipRules() {}

    /** Returns the membership that a new install of the host begins with, or null if the host is in no cluster. */
    public static @Nullable Membership fresh(Host host) {
        Member member = host.member();
        if (member == null) return null;
        // No host that joins by itself is installed while another Node has its name, so the name is its own.
        boolean self = member.joinsByItself();
        Membership.Step step = self ? Membership.Step.REGISTERED : Membership.Step.PREPARING;
        return new Membership(member.cluster(), member.role(), host.name(), step, null, self, null, null, null, null);
    }

    /** Returns the membership of an install whose write has just ended, given the one that its permit names. */
    public static @Nullable Membership written(HostContext context, @Nullable Membership fresh) {
        if (fresh == null || !fresh.inside()) return fresh;
        ClusterState cluster = context.situation.constraints().clusters().get(fresh.cluster());
        // The new system has not run while its installer still calls, so a Node that is there now is another's.
        boolean taken = cluster != null
                && cluster.open()
                && cluster.view().nodes().containsKey(fresh.node())
                && context.situation.call() != null
                && context.situation.call().call() instanceof Call.Written;
        return taken ? fresh.unclaimed() : fresh.joiningByItself(context.timeOfDay());
    }

    /** Returns why the host's cluster rules out an install now, or null if it does not. */
    public static @Nullable Finding obstacleToInstall(HostContext context, Host host) {
        Member member = host.member();
        if (member == null) return null;
        ClusterState cluster = context.situation.constraints().clusters().get(member.cluster());
        return ClusterKinds.of(member.join()).obstacleToInstall(context, member, cluster);
    }

    public static boolean asDeclared(Host host, Membership membership) {
        Member member = host.member();
        return member != null && member.cluster().equals(membership.cluster()) && member.role() == membership.role();
    }

    /** Keeps the record in step with the host's Node, whose version decides whether the host is rolled. */
    public static void followCluster(HostContext context) {
        Membership membership = context.draft.membership;
        DesiredState desired = context.situation.desired();
        context.draft.marks.remove(HostRecord.Mark.CLUSTER_UNDECLARED);
        if (membership == null || membership.step() != Membership.Step.JOINED)
            context.draft.marks.remove(HostRecord.Mark.OUT_OF_ETCD);
        if (membership == null) return;
        if (!desired.clusters().containsKey(membership.cluster())
                && !desired.invalidClusters().containsKey(membership.cluster())
                && desired.brokenFiles().isEmpty()) context.draft.marks.add(HostRecord.Mark.CLUSTER_UNDECLARED);
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        ClusterView.Node node =
                cluster != null && cluster.open() ? cluster.view().nodes().get(membership.node()) : null;
        // A host that joins by itself needs no restart once it has registered anew, and may run pods by now.
        if (node != null && membership.since() != null && !node.uid().equals(membership.uid()))
            context.draft.marks.remove(HostRecord.Mark.OWED_BOOT);
        if (node != null && membership.step() == Membership.Step.JOINED) {
            context.draft.membership = membership.joined(node);
            if (membership.controlPlane())
                followEtcd(context, membership, requireNonNull(cluster).view());
        }
        // Once the cluster is rid of what an excluded host left, stop cleaning up, so that a join by hand is left
        // alone.
        boolean cleared = cluster != null
                && cluster.clean().contains(context.situation.name())
                && context.draft.excluded != null
                && !ClusterKinds.KUBEADM.mayStillRun(context.draft.build())
                && (membership.controlPlane() || joinHasHadItsTime(context));
        if (cleared) context.draft.marks.add(HostRecord.Mark.CLEARED_AWAY);
    }

    /**
     * Records whether etcd lists the host. The view can't stand in for that, because it has no list while etcd is asked
     * anew.
     */
    private static void followEtcd(HostContext context, Membership membership, ClusterView view) {
        if (view.etcd() == null || view.etcd().trouble() != null) return;
        if (!view.etcdLacks(membership.node())) context.draft.marks.remove(HostRecord.Mark.OUT_OF_ETCD);
        else if (context.draft.departure == null) context.draft.marks.add(HostRecord.Mark.OUT_OF_ETCD);
    }

    /**
     * Whether {@code timeouts.join} has passed since the exclusion. An exclusion does not stop a running kubeadm, which
     * may register a Node for that long.
     */
    private static boolean joinHasHadItsTime(HostContext context) {
        return context.past(
                context.monotonic(requireNonNull(context.draft.excluded).at())
                        .plus(context.policy.timeouts().join()));
    }

    /**
     * Whether a new try must start the machine, or restart it. A host that is part of the cluster is never restarted
     * merely because it has gone silent.
     */
    public static boolean needsBoot(HostContext context) {
        Failure failure = context.draft.failure;
        boolean silent = failure != null && failure.reason() == Reason.HOST_WENT_SILENT;
        Membership membership = requireNonNull(context.draft.membership);
        return context.draft.power == Power.OFF
                || context.draft.marks.contains(HostRecord.Mark.IN_MEMORY)
                || context.draft.marks.contains(HostRecord.Mark.OWED_BOOT)
                || (silent && !membership.inside() && !membership.hasStaleInit());
    }

    /**
     * Returns why a retry must not stop the host, or null if it may. If later records were lost, a host may have joined
     * although its record does not say so.
     */
    public static @Nullable Finding unrecordedMember(HostContext context, Host host) {
        Member member = host.member();
        boolean neverBooted = context.draft.install == null || context.draft.install.awaitsBoot();
        if (member == null || context.draft.failure == null || !neverBooted || context.draft.power == Power.OFF)
            return null;
        ClusterState cluster = context.situation.constraints().clusters().get(member.cluster());
        if (cluster == null) return null;
        ClusterView.Node node = cluster.view().nodes().get(host.name());
        boolean inEtcd = votes(cluster.view(), host.name());
        if (!inEtcd && (node == null || !node.ready())) return null;
        return new Finding(
                Reason.MEMBER_NOT_ON_RECORD,
                "The host is %s, though no join is on record, so it is left running."
                        .formatted(inEtcd ? "a healthy member of etcd" : "a Ready Node"));
    }

    /**
     * Prepares a readmitted host to join. A control-plane host lost its turn to join while it was excluded, and begins
     * again.
     */
    public static void readmit(HostContext context) {
        context.draft.marks.remove(HostRecord.Mark.CLEARED_AWAY);
        Membership membership = context.draft.membership;
        if (membership != null && membership.controlPlane() && membership.step() == Membership.Step.JOINING)
            context.draft.membership = membership.at(Membership.Step.PREPARING, null);
    }

    /**
     * Tells an installed system that it can stop reporting. This waits for the push, or the next daemon would wait for
     * the reports in vain.
     */
    public static void dismissReporter(HostContext context) {
        Membership membership = context.draft.membership;
        boolean over = membership == null || membership.step().compareTo(Membership.Step.JOINED) >= 0;
        if (over
                && context.situation.call() != null
                && context.situation.call().call() instanceof Call.Node
                && context.situation.observed().pushed()) context.reply = CallReply.Simple.DONE;
    }

    /**
     * Returns whether a host with a finished install may be Ready as far as its cluster goes. If not, this puts the
     * reason into its status.
     */
    public static boolean settled(HostContext context, Host host) {
        Member member = host.member();
        Membership membership = context.draft.membership;
        if (member == null && membership != null && membership.uid() == null) noteServingOutside(context);
        if (member == null || host.power() == Host.PowerWish.OFF) {
            context.condition(Condition.NODE_READY, null);
            return true;
        }
        ClusterState cluster = context.situation.constraints().clusters().get(member.cluster());
        if (membership != null
                && membership.cluster().equals(member.cluster())
                && membership.step() == Membership.Step.JOINED) {
            if (cluster != null && cluster.open()) watchNode(context, membership, cluster.view());
            return true;
        }
        ClusterView.Node node =
                cluster != null && cluster.open() ? cluster.view().nodes().get(host.name()) : null;
        if (node != null && (membership == null || host.state() == Host.State.ADOPTED)) {
            context.draft.membership = requireNonNull(fresh(host)).joined(node);
            context.draft.reach(Milestone.JOINED);
            return true;
        }
        boolean certain = membership != null
                || context.isShowing(Reason.NOT_INSTALLED_FOR_CLUSTER)
                || (cluster != null
                        && (cluster.open()
                                || (cluster.record().origin() == null
                                        && requireNonNull(context.draft.install).inputs() != null)));
        if (certain) {
            context.show(
                    Phase.BLOCKED,
                    Stage.JOIN,
                    Reason.NOT_INSTALLED_FOR_CLUSTER,
                    "The host is declared in the cluster '%s', but was not installed for that cluster and role, and is left running."
                            .formatted(member.cluster()));
        } else {
            context.show(
                    Phase.PENDING,
                    Stage.JOIN,
                    Reason.WAITING_FOR_CLUSTER,
                    "Waiting for the cluster '%s' to say whether the host is a member.".formatted(member.cluster()));
            context.draft.marks.add(HostRecord.Mark.AWAITS_CLUSTER);
        }
        return false;
    }

    /**
     * Notes that an install which never joined is about to be called Ready. A roll was cleared to take that install
     * back only because it did not work, so the clearance ends.
     */
    private static void noteServingOutside(HostContext context) {
        if (context.draft.marks.add(HostRecord.Mark.SERVED_OUTSIDE)) context.draft.cleared = null;
    }

    /** Shows trouble with the Node as a condition of the Ready host. Such trouble reboots nothing. */
    private static void watchNode(HostContext context, Membership membership, ClusterView view) {
        ClusterView.Node node = view.nodes().get(membership.node());
        ClusterView.Etcd etcd = view.etcd();
        Finding trouble = null;
        if (node == null) {
            trouble = new Finding(Reason.NODE_REMOVED, "The cluster no longer has the host's Node.");
        } else if (membership.controlPlane() && (etcd == null || etcd.trouble() != null) && removed(context)) {
            return;
        } else if (membership.controlPlane() && view.etcdLacks(membership.node())) {
            trouble = new Finding(Reason.NODE_REMOVED, "The host is no longer a member of etcd.");
        } else if (!node.ready()) {
            trouble = new Finding(Reason.NODE_NOT_READY, "The host's Node is not Ready: " + node.message());
        }

        context.condition(Condition.NODE_READY, trouble);
    }

    private static boolean removed(HostContext context) {
        return context.draft.conditions.stream().anyMatch(condition -> condition.reason() == Reason.NODE_REMOVED);
    }

    /**
     * Returns why a control-plane host that is to join again may not be restarted yet, or null if it may be. Its
     * removal from etcd may not have happened, and a member that still votes is stopped only within the quorum.
     */
    public static @Nullable Finding stillInEtcd(HostContext context) {
        Membership membership = context.draft.membership;
        if (membership == null || !membership.controlPlane() || context.draft.power == Power.OFF) return null;
        String name = context.situation.name();
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        // The join of a host that went silent may have succeeded. While etcd is being asked anew, that is not ruled
        // out.
        boolean votes = cluster != null
                && membership.claimed()
                && !membership.inside()
                && (cluster.view().etcd() == null || votes(cluster.view(), membership.node()));
        if (!votes && !context.draft.marks.contains(HostRecord.Mark.OWED_BOOT)) return null;
        if (cluster != null
                && (cluster.record().origin() == null || cluster.clean().contains(name))) return null;
        // The host has left its cluster without a last report, so only the restart will show that kubeadm has ended.
        if (cluster != null
                && context.draft.marks.contains(HostRecord.Mark.JOIN_MAY_RUN)
                && cluster.view().etcdLacks(membership.node())) return null;
        var waiting = new Finding(
                Reason.WAITING_FOR_CLUSTER,
                "Waiting for the cluster '%s' to take the host out of etcd, so that it can join again."
                        .formatted(membership.cluster()));
        return cluster == null ? waiting : cluster.obstacles().getOrDefault(name, waiting);
    }

    private static boolean votes(ClusterView view, String node) {
        ClusterView.Etcd etcd = view.etcd();
        return etcd != null
                && etcd.members().stream().anyMatch(each -> each.name().equals(node) && EtcdQuorum.healthyVoter(each));
    }
}
