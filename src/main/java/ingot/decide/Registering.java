package ingot.decide;

import static ingot.decide.JoinTurn.SILENCE;
import static java.util.Objects.requireNonNull;

import ingot.fleet.Member;
import ingot.status.Attempt;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.Membership.Step;
import ingot.status.Milestone;
import ingot.status.Reason;
import java.time.Instant;

/** From the end of kubeadm until the Node is Ready. */
final class Registering {
    private final JoinTurn j;
    private final Turn t;

    Registering(JoinTurn j) {
        this.j = j;
        this.t = j.t;
    }

    Action begin() {
        t.r.membership = j.m.at(Step.REGISTERED, j.m.run());
        showRegistered();
        return t.restart();
    }

    private void showRegistered() {
        j.show(new Finding(Reason.JOINING, "kubeadm has ended. Waiting for its Node to be Ready."));
    }

    Action awaitReady() {
        if (!j.cluster.open()) return j.awaitApi();
        ClusterView.Node node = j.node();
        Member member = requireNonNull(j.host.member());
        Finding obstacle = j.cluster.obstacles().get(t.in.name());
        if (node != null && node.ready()) {
            if (j.m.controlPlane()
                    && (j.cluster.view().etcdLacks(j.m.node())
                            || j.cluster.view().etcd() == null)) {
                // etcd is asked anew when kubeadm ends, so only an answer that lasts is believed.
                if (!t.past(t.after(SILENCE))) return new Action.Wait(t.after(SILENCE));
                if (j.cluster.view().etcdLacks(j.m.node()))
                    return j.giveUpJoin(new Finding(
                            Reason.KUBEADM_FAILED,
                            "kubeadm has ended, but etcd has no member named " + j.m.node() + "."));
            }
            if (!Tidying.marked(member, node)) return obstacle != null ? j.pause(obstacle) : Action.Simple.REST;
            t.r.membership = j.m.joined(node);
            t.r.departure = null;
            t.r.attempt = j.attempt.at(Attempt.Step.ENDED);
            t.r.failure = null;
            t.r.reach(Milestone.JOINED);
            return t.restart();
        }
        Finding why = node == null
                ? j.neverRegistered()
                : new Finding(Reason.NODE_NOT_READY, "Its Node is registered, and not Ready: " + node.message());
        if (j.report != null && !j.report.kubelet().running() && t.past(t.after(SILENCE)))
            why = new Finding(Reason.KUBELET_NOT_RUNNING, "kubeadm has ended, but the kubelet is not running.");
        if (why.reason() == Reason.NODE_NOT_READY && !j.cluster.view().anyReady()) {
            if (t.r.reason == Reason.NODE_NOT_READY || t.past(t.after(SILENCE))) return j.pause(why);
            // Every first Node is so until the network plugin has started.
            showRegistered();
            return new Action.Wait(t.after(SILENCE));
        }
        // kubeadm waits for the Node, so one that is missing a moment later has been deleted or misnamed.
        Instant limit = node == null && t.after(SILENCE).isBefore(j.deadline) ? t.after(SILENCE) : j.deadline;
        if (!t.past(limit)) {
            if (node != null && (t.past(t.after(SILENCE)) || t.r.reason != Reason.JOINING)) j.show(why);
            return t.past(t.after(SILENCE))
                    ? new Action.Wait(limit)
                    : Turn.by(t.after(SILENCE), new Action.Wait(limit));
        }
        // The founder holds the cluster, and is not reset while it may be in etcd.
        boolean holdsCluster =
                j.cluster.foundedBy(j.install()) && !j.cluster.view().etcdLacks(j.m.node());
        return node == null && !holdsCluster ? j.giveUpJoin(why) : j.fail(why);
    }
}
