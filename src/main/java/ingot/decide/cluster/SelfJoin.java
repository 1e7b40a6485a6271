package ingot.decide.cluster;

import static ingot.decide.cluster.JoinStage.SILENCE;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import ingot.status.host.Membership.Step;
import ingot.status.report.NodeReport;
import org.jspecify.annotations.Nullable;

/** Follows hosts whose image or first-boot data joins the cluster. ingot gives such a host no order. */
final class SelfJoin implements JoinMethod {
    @Override
    public void admit(ClusterContext context) {
        CsrApproval.judge(context, SelfRequests.judge(context));
    }

    /** Nothing can stop the installed system from taking its name, so the name must be known to be free beforehand. */
    @Override
    public @Nullable Finding obstacleToInstall(HostContext context, Member member, @Nullable ClusterState cluster) {
        if (cluster == null || !cluster.open())
            return new Finding(
                    Reason.WAITING_FOR_CLUSTER,
                    "Waiting for the cluster '%s' to say whether the host's name is free.".formatted(member.cluster()));
        String name = context.situation.name();
        ClusterView.Node node = cluster.view().nodes().get(name);
        return node == null || isOwn(node, member, context) ? null : JoinStage.nameTaken(member.cluster(), name);
    }

    /** Whether the Node is that of the host's present install, which is removed before the next one is written. */
    private static boolean isOwn(ClusterView.Node node, Member member, HostContext context) {
        Membership present = context.draft.membership;
        if (present == null
                || !present.claimed()
                || !present.cluster().equals(member.cluster())
                || !present.node().equals(context.situation.name())) return false;
        return present.step() != Step.LEFT
                || context.draft.departure != null
                || present.uid() == null
                || present.uid().equals(node.uid());
    }

    @Override
    public Action advance(JoinStage join) {
        HostContext context = join.context;
        if (!join.cluster.open()) return join.awaitCluster();
        ClusterView.Node node = join.node();
        if (join.membership.step() != Step.REGISTERED) {
            // The name was taken during the write, or the cluster still said join: kubeadm then.
            if (node != null && !join.membership.claimed())
                return join.block(JoinStage.nameTaken(join.membership.cluster(), join.membership.node()));
            context.draft.membership = join.membership.joiningByItself(context.timeOfDay());
            return context.restart();
        }
        if (node != null && node.ready()) return join.finish(node);
        if (join.membership.run() == null) {
            var self = new ClusterHost(context.situation.name(), join.host, context.draft.build(), join.membership);
            ClusterView.Csr request = SelfRequests.choose(self, join.declared, join.cluster.view());
            if (request != null) {
                context.draft.membership = join.membership.at(Step.REGISTERED, request.uid());
                return context.restart();
            }
        }
        // The request is approved only after a push, so that time is not held against the host.
        Finding git = context.situation.daemon().git();
        if (git != null && node == null) return join.pause(git);
        return awaitNode(join, node);
    }

    private static Action awaitNode(JoinStage join, ClusterView.@Nullable Node node) {
        HostContext context = join.context;
        Finding why = node == null ? withoutNode(join) : JoinStage.notReady(node);
        // While no Node at all is Ready, the fault is more likely the cluster's than this host's.
        if (node != null && !join.cluster.view().anyReady()) return join.pause(why);
        if (context.past(join.deadline)) {
            // A kubelet registers its Node only when it starts.
            if (why.reason() == Reason.NODE_NEVER_REGISTERED) context.draft.marks.add(Mark.OWED_BOOT);
            return join.fail(why);
        }
        // Every join begins without a kubelet or a Node, so neither is called a fault at once.
        boolean early = !context.past(context.after(SILENCE));
        if (early || why.reason() == Reason.SET_UP_UNFINISHED)
            join.show(new Finding(
                    Reason.JOINING,
                    "Waiting for the host to join the cluster '%s' by itself.".formatted(join.membership.cluster())));
        else join.show(why);
        return early
                ? HostContext.by(context.after(SILENCE), new Action.Wait(join.deadline))
                : new Action.Wait(join.deadline);
    }

    /** Returns why there is no Node. A request shows that the kubelet runs and reaches the API, so it comes first. */
    private static Finding withoutNode(JoinStage join) {
        Finding pending = join.cluster.obstacles().get(join.context.situation.name());
        if (pending != null) return pending;
        NodeReport report = join.report;
        if (report == null) return JoinStage.silent();
        Finding unreachable = JoinStage.unreachable(report, join.cluster.view().endpoint());
        if (!report.settingUp() && !report.kubelet().running()) {
            String also = unreachable == null ? "" : unreachable.message() + " ";
            return report.setUpError() != null
                    ? new Finding(
                            Reason.SET_UP_FAILED,
                            also + "cloud-init failed, and no kubelet is running: " + report.setUpError())
                    : new Finding(
                            Reason.KUBELET_NOT_RUNNING,
                            also + "No kubelet is running on the host, nor an agent of k3s or RKE2.");
        }
        if (unreachable != null) return unreachable;
        if (report.settingUp())
            return new Finding(Reason.SET_UP_UNFINISHED, "The host's first-boot configuration is still running.");
        return new Finding(
                Reason.NODE_NEVER_REGISTERED,
                "The host's kubelet runs, but the cluster '%s' has no Node named %s, and no request for one."
                        .formatted(join.membership.cluster(), join.membership.node()));
    }
}
