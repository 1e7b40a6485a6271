package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterState;
import ingot.decide.cluster.CsrApproval;
import ingot.decide.cluster.ExternalCluster;
import ingot.decide.cluster.JoinMethod;
import ingot.decide.cluster.JoinStage;
import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.host.HostRecord;
import org.jspecify.annotations.Nullable;

/** Joins hosts by running kubeadm on them, each with a bootstrap token of its own. */
public final class KubeadmJoinMethod implements JoinMethod.WithRuns {
    @Override
    public void admit(ClusterContext context) {
        JoinAdmission.tokens(context);
        CsrApproval.judge(context, TokenRequests.judge(context));
    }

    @Override
    public Action advance(JoinStage join) {
        return new KubeadmJoin(new JoinContext(join)).next();
    }

    @Override
    public @Nullable Finding obstacleToInstall(HostContext context, Member member, @Nullable ClusterState cluster) {
        return cluster != null && cluster.open()
                ? ExternalCluster.notForKubeadm(
                        requireNonNull(context.situation.desired().clusters().get(member.cluster())), cluster.view())
                : null;
    }

    @Override
    public void noteEvidence(HostContext context) {
        KubeadmRuns.note(context);
    }

    @Override
    public boolean mayStillRun(HostRecord record) {
        return KubeadmRuns.mayRun(record);
    }

    @Override
    public @Nullable Finding obstacleToBoot(HostContext context) {
        return KubeadmRuns.rivalInit(context);
    }
}
