package ingot.decide.cluster.kubeadm;

import ingot.decide.Action;
import ingot.decide.HostContext;
import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.JoinMethod;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import org.jspecify.annotations.Nullable;

/** Joins hosts by running kubeadm on them, each with a bootstrap token of its own. */
public final class KubeadmJoinMethod implements JoinMethod {
    @Override
    public void admit(ClusterContext context) {
        JoinAdmission.tokens(context);
        CsrApproval.judge(context);
    }

    @Override
    public Action advance(HostContext context, Host host, Attempt attempt) {
        return KubeadmJoin.advance(context, host, attempt);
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
