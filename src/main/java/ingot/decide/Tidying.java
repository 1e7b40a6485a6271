package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership;
import ingot.status.Membership.Step;
import ingot.status.Reason;
import org.jspecify.annotations.Nullable;

/** Keeps each Node's labels and taints, and takes out of a cluster what a failed or excluded host left there. */
final class Tidying {
    private Tidying() {}

    static void nodes(ClusterTurn t) {
        for (Seat seat : t.seats) {
            Membership membership = seat.membership();
            if (membership == null || seat.record().has(HostRecord.Mark.CLEARED_AWAY)) continue;
            ClusterView.Node node = t.view.nodes().get(seat.node());
            // Another machine may have taken the name since this one left.
            boolean stopped =
                    seat.record().activeAttempt() != null && seat.record().departure() != null;
            if (seat.at(Step.LEFT)
                    && !stopped
                    && node != null
                    && membership.uid() != null
                    && !node.uid().equals(membership.uid())) {
                t.clean.add(seat.name());
                continue;
            }
            if (seat.at(Step.PREPARING) || seat.at(Step.FIT) || seat.at(Step.LEFT)) {
                boolean clean =
                        membership.claimed() ? remove(t, seat, node, mayTidy(seat)) : node == null && !inEtcd(t, seat);
                if (clean) t.clean.add(seat.name());
            } else if (seat.excluded()) {
                leaveOut(t, seat, node);
            } else if (node != null && seat.managed()) {
                mark(t, seat, node);
            }
        }
    }

    /** Whoever adopts a host may have joined it by hand. A half-done member of etcd goes even if its host is no longer declared. */
    private static boolean mayTidy(Seat seat) {
        if (seat.host() != null && seat.host().state() == Host.State.ADOPTED) return false;
        return seat.tended()
                || seat.excluded()
                || (seat.controlPlane() && seat.record().reason() == Reason.NOT_DECLARED);
    }

    /** The Node of a host that has been Ready stays: it may still run its pods. */
    private static void leaveOut(ClusterTurn t, Seat seat, ClusterView.@Nullable Node node) {
        if (seat.controlPlane() && seat.inside() && !Quorum.majorityRemains(t.seats, 0)) return;
        if (remove(t, seat, seat.at(Step.JOINED) ? null : node, true) && !seat.at(Step.JOINED))
            t.clean.add(seat.name());
    }

    private static boolean inEtcd(ClusterTurn t, Seat seat) {
        ClusterView.Etcd etcd = t.view.etcd();
        return seat.controlPlane()
                && (etcd == null
                        || etcd.trouble() != null
                        || etcd.members().stream().anyMatch(seat::is));
    }

    /** Gives whether nothing is left. The member goes first, while its host may still be needed for a quorum. */
    static boolean remove(ClusterTurn t, Seat seat, ClusterView.@Nullable Node node, boolean mayAct) {
        if (inEtcd(t, seat)) {
            if (mayAct) removeMember(t, seat);
            return false;
        }
        if (node != null && mayAct)
            refused(t, seat, t.chore("delete " + node.uid(), new ClusterChange.DeleteNode(seat.node(), node.uid())));
        return node == null;
    }

    private static void removeMember(ClusterTurn t, Seat seat) {
        ClusterView.Etcd etcd = t.view.etcd();
        if (etcd == null) return;
        if (etcd.trouble() != null) refused(t, seat, etcd.trouble());
        boolean busy = t.chores.values().stream().anyMatch(Chore.RemoveEtcdMember.class::isInstance);
        etcd.members().stream().filter(seat::is).findFirst().ifPresent(member -> {
            EtcdRules.Verdict verdict = EtcdRules.judge(member, etcd, t.seats, busy);
            if (verdict instanceof EtcdRules.Allowed allowed)
                refused(t, seat, t.chore("remove member " + member.id(), new Chore.RemoveEtcdMember(allowed)));
            if (verdict == EtcdRules.Obstacle.NO_MAJORITY)
                refused(t, seat, "Without its member, etcd would have no healthy majority of hosts that have joined.");
        });
    }

    private static void mark(ClusterTurn t, Seat seat, ClusterView.Node node) {
        Member member = requireNonNull(requireNonNull(seat.host()).member());
        if (member.controlPlane() != seat.controlPlane() || !seat.inside() || marked(member, node)) return;
        refused(
                t,
                seat,
                t.chore(
                        "mark " + node.uid() + member.marks(),
                        new ClusterChange.MarkNode(seat.node(), node.uid(), member)));
    }

    static boolean marked(Member member, ClusterView.Node node) {
        return node.marks() == null
                ? member.labels().isEmpty() && member.taints().isEmpty()
                : node.marks().equals(member.marks());
    }

    private static void refused(ClusterTurn t, Seat seat, @Nullable String why) {
        if (why != null) t.obstacles.put(seat.name(), new Finding(Reason.CLUSTER_REFUSED, why));
    }
}
