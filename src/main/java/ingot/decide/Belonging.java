package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.Call;
import ingot.status.ClusterView;
import ingot.status.Condition;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership;
import ingot.status.Milestone;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import org.jspecify.annotations.Nullable;

/** What its cluster means for a host that is not in the middle of a join. */
final class Belonging {
    private Belonging() {}

    /** The membership that an install of that host begins with. */
    static @Nullable Membership fresh(Host host) {
        Member member = host.member();
        if (member == null) return null;
        return new Membership(
                member.cluster(), member.role(), host.name(), Membership.Step.PREPARING, null, false, null, null);
    }

    static boolean asDeclared(Host host, Membership membership) {
        Member member = host.member();
        return member != null && member.cluster().equals(membership.cluster()) && member.role() == membership.role();
    }

    /** Keeps the record in step with its Node, whose version decides whether the host is rolled. */
    static void followCluster(Turn t) {
        Membership membership = t.r.membership;
        DesiredState desired = t.in.desired();
        t.r.marks.remove(HostRecord.Mark.CLUSTER_UNDECLARED);
        if (membership == null) return;
        if (!desired.clusters().containsKey(membership.cluster())
                && !desired.invalidClusters().containsKey(membership.cluster())
                && desired.brokenFiles().isEmpty()) t.r.marks.add(HostRecord.Mark.CLUSTER_UNDECLARED);
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        ClusterView.Node node =
                cluster != null && cluster.open() ? cluster.view().nodes().get(membership.node()) : null;
        if (node != null && membership.step() == Membership.Step.JOINED) t.r.membership = membership.joined(node);
        // Once an excluded host has been cleared away, a join by hand is left alone.
        boolean cleared = cluster != null
                && cluster.clean().contains(t.in.name())
                && t.r.excluded != null
                && !KubeadmRuns.mayRun(t.r.build())
                && (membership.controlPlane() || joinHasHadItsTime(t));
        if (cleared) t.r.marks.add(HostRecord.Mark.CLEARED_AWAY);
    }

    /** An exclusion does not stop a kubeadm that runs, which may register a Node for as long as this. */
    private static boolean joinHasHadItsTime(Turn t) {
        return t.past(t.monotonic(requireNonNull(t.r.excluded).at())
                .plus(t.policy.timeouts().join()));
    }

    /** Whether a new try must start the machine, or start it again. One that is part of the cluster is never cut off. */
    static boolean needsBoot(Turn t) {
        Failure failure = t.r.failure;
        boolean silent = failure != null && failure.reason() == Reason.HOST_WENT_SILENT;
        Membership membership = requireNonNull(t.r.membership);
        return t.r.power == Power.OFF
                || t.r.marks.contains(HostRecord.Mark.OWED_BOOT)
                || (silent && !membership.inside() && !membership.holdsStaleInit());
    }

    /** Why its disk must not be booted, if so: its init has the cluster's PKI, and may take the endpoint's address. */
    static @Nullable Finding rivalInit(Turn t) {
        Membership membership = t.r.membership;
        if (membership == null || !membership.mayHoldInit()) return null;
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        if (cluster == null || cluster.foundedBy(requireNonNull(t.r.install))) return null;
        if (cluster.record().founder() == null && cluster.record().origin() == null) return null;
        return new Finding(
                Reason.INIT_NOT_UNDONE,
                "It was switched off with its kubeadm init not undone, and another host has taken over. It is left off.");
    }

    /** Why a retry must not stop it, if so: with its later records lost, a host may be further on than they say. */
    static @Nullable Finding unrecordedMember(Turn t, Host host) {
        Member member = host.member();
        boolean neverBooted = t.r.install == null || t.r.install.awaitsBoot();
        if (member == null || t.r.failure == null || !neverBooted || t.r.power == Power.OFF) return null;
        ClusterState cluster = t.in.standing().clusters().get(member.cluster());
        if (cluster == null) return null;
        ClusterView.Etcd etcd = cluster.view().etcd();
        ClusterView.Node node = cluster.view().nodes().get(host.name());
        boolean inEtcd = etcd != null
                && etcd.members().stream().anyMatch(each -> each.name().equals(host.name()) && Quorum.well(each));
        if (!inEtcd && (node == null || !node.ready())) return null;
        return new Finding(
                Reason.MEMBER_NOT_ON_RECORD,
                "It is %s, though no join is on record. It is left running."
                        .formatted(inEtcd ? "a healthy member of etcd" : "a Ready Node"));
    }

    /** A control-plane host that has lost its turn while it was excluded begins again. */
    static void readmit(Turn t) {
        t.r.marks.remove(HostRecord.Mark.CLEARED_AWAY);
        Membership membership = t.r.membership;
        if (membership != null
                && membership.controlPlane()
                && membership.step() == Membership.Step.JOINING
                && !t.r.marks.contains(HostRecord.Mark.JOIN_MAY_RUN))
            t.r.membership = membership.at(Membership.Step.PREPARING, null);
    }

    /** Tells a system to stop reporting. Not sooner than the push: a successor would wait for it in vain. */
    static void dismissReporter(Turn t) {
        Membership membership = t.r.membership;
        boolean over = membership == null || membership.step().compareTo(Membership.Step.JOINED) >= 0;
        if (over
                && t.in.call() != null
                && t.in.call().call() instanceof Call.Node
                && t.in.observed().pushed()) t.reply = Reply.Simple.DONE;
    }

    /** For a host whose install is done. Gives whether it may be Ready; if not, its status says why. */
    static boolean settled(Turn t, Host host) {
        Member member = host.member();
        Membership membership = t.r.membership;
        if (member == null || host.power() == Host.PowerWish.OFF) {
            t.condition(Condition.NODE_READY, null);
            return true;
        }
        ClusterState cluster = t.in.standing().clusters().get(member.cluster());
        if (membership != null
                && membership.cluster().equals(member.cluster())
                && membership.step() == Membership.Step.JOINED) {
            if (cluster != null && cluster.open()) watchNode(t, membership, cluster.view());
            return true;
        }
        ClusterView.Node node =
                cluster != null && cluster.open() ? cluster.view().nodes().get(host.name()) : null;
        if (node != null && (membership == null || host.state() == Host.State.ADOPTED)) {
            t.r.membership = requireNonNull(fresh(host)).joined(node);
            t.r.reach(Milestone.JOINED);
            return true;
        }
        boolean certain = membership != null
                || t.r.reason == Reason.NOT_INSTALLED_FOR_CLUSTER
                || (cluster != null
                        && (cluster.open()
                                || (cluster.record().origin() == null
                                        && requireNonNull(t.r.install).inputs() != null)));
        if (certain) {
            t.show(
                    Phase.BLOCKED,
                    Stage.JOIN,
                    Reason.NOT_INSTALLED_FOR_CLUSTER,
                    "It is declared in the cluster %s, but was not installed for that place, and is left running."
                            .formatted(member.cluster()));
        } else {
            t.show(
                    Phase.PENDING,
                    Stage.JOIN,
                    Reason.WAITING_FOR_CLUSTER,
                    "Waiting for the cluster %s to say whether it is a member.".formatted(member.cluster()));
        }
        return false;
    }

    /** A Node's trouble is a condition of a Ready host, and reboots nothing. */
    private static void watchNode(Turn t, Membership membership, ClusterView view) {
        ClusterView.Node node = view.nodes().get(membership.node());
        ClusterView.Etcd etcd = view.etcd();
        Finding trouble = null;
        if (node == null) {
            trouble = new Finding(Reason.NODE_REMOVED, "The cluster no longer has its Node.");
        } else if (membership.controlPlane() && (etcd == null || etcd.trouble() != null) && removed(t)) {
            return;
        } else if (membership.controlPlane() && view.etcdLacks(membership.node())) {
            trouble = new Finding(Reason.NODE_REMOVED, "It is no longer a member of etcd.");
        } else if (!node.ready()) {
            trouble = new Finding(Reason.NODE_NOT_READY, "Its Node is not Ready: " + node.message());
        }

        t.condition(Condition.NODE_READY, trouble);
    }

    private static boolean removed(Turn t) {
        return t.r.conditions.stream().anyMatch(condition -> condition.reason() == Reason.NODE_REMOVED);
    }
}
