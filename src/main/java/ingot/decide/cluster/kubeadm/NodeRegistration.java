package ingot.decide.cluster.kubeadm;

import static ingot.decide.cluster.JoinStage.SILENCE;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.cluster.JoinStage;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Membership.Step;
import java.time.Instant;

/** Follows a host from the end of kubeadm until its Node is Ready. */
final class NodeRegistration {
    private final JoinContext join;
    private final HostContext context;

    NodeRegistration(JoinContext join) {
        this.join = join;
        this.context = join.context;
    }

    Action begin() {
        context.draft.membership = join.membership.at(Step.REGISTERED, join.membership.run());
        showRegistered();
        return context.restart();
    }

    private void showRegistered() {
        join.show(new Finding(Reason.JOINING, "kubeadm has ended. Waiting for the host's Node to be Ready."));
    }

    Action awaitReady() {
        if (!join.cluster.open()) return join.awaitApi();
        ClusterView.Node node = join.node();
        if (node != null && node.ready()) {
            if (join.membership.controlPlane()
                    && (join.cluster.view().etcdLacks(join.membership.node())
                            || join.cluster.view().etcd() == null)) {
                // etcd is asked anew when kubeadm ends, so a missing member is believed only if it stays missing.
                if (!context.past(context.after(SILENCE))) return new Action.Wait(context.after(SILENCE));
                if (join.cluster.view().etcdLacks(join.membership.node()))
                    return join.giveUpJoin(new Finding(
                            Reason.KUBEADM_FAILED,
                            "kubeadm has ended, but etcd has no member named " + join.membership.node() + "."));
            }
            return join.finish(node);
        }
        Finding why = node == null ? join.neverRegistered() : JoinStage.notReady(node);
        if (join.report != null && !join.report.kubelet().running() && context.past(context.after(SILENCE)))
            why = new Finding(Reason.KUBELET_NOT_RUNNING, "kubeadm has ended, but the kubelet is not running.");
        if (why.reason() == Reason.NODE_NOT_READY && !join.cluster.view().anyReady()) {
            if (context.past(context.after(SILENCE))) return join.pause(why);
            // A cluster's first Nodes are all not Ready until the network plugin has started.
            if (context.isShowing(Reason.NODE_NOT_READY)) join.show(why);
            else showRegistered();
            return new Action.Wait(context.after(SILENCE));
        }
        // kubeadm waits for the Node, so one that is missing a moment later has been deleted or misnamed.
        Instant limit =
                node == null && context.after(SILENCE).isBefore(join.deadline) ? context.after(SILENCE) : join.deadline;
        if (!context.past(limit)) {
            if (node != null && (context.past(context.after(SILENCE)) || !context.isShowing(Reason.JOINING)))
                join.show(why);
            return context.past(context.after(SILENCE))
                    ? new Action.Wait(limit)
                    : HostContext.by(context.after(SILENCE), new Action.Wait(limit));
        }
        // The cluster depends on its founder, so the founder is not reset while it may be a member of etcd.
        boolean founderInEtcd =
                join.cluster.foundedBy(join.install()) && !join.cluster.view().etcdLacks(join.membership.node());
        return node == null && !founderInEtcd ? join.giveUpJoin(why) : join.fail(why);
    }
}
