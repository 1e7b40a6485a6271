package ingot.decide.cluster.kubeadm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.decide.HostContext;
import ingot.decide.harness.DecisionScene;
import ingot.decide.harness.SampleCluster;
import ingot.fleet.Member;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import ingot.status.report.Call;
import ingot.status.report.NodeReport;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Tests what ingot concludes about a run of kubeadm that may not have ended. */
class KubeadmRunsTest {
    @Test
    void aClusterIsNotRidOfAnExcludedHostWhoseJoinMayStillAddAMember() {
        var cluster = new SampleCluster();
        cluster.step = Membership.Step.JOINING;
        cluster.excluded = true;
        assertEquals(Set.of("a"), cluster.decide().state().clean());

        cluster.marks = Set.of(Mark.JOIN_MAY_RUN);

        assertEquals(Set.of(), cluster.decide().state().clean());
    }

    /** Release 0.1.0 did not record that a join may run. */
    @Test
    void aReportOfARunningJoinIsRecorded() {
        var scene = new DecisionScene().installed().attempting(Attempt.Purpose.BOOT, Attempt.Step.JOIN);
        scene.record.membership = new Membership(
                "prod", Member.Role.CONTROL_PLANE, "node", Membership.Step.JOINING, "ff", true, null, null, null, null);
        scene.call = new Call.Node(new NodeReport(
                false,
                null,
                "1.34.3",
                new NodeReport.Kubelet(true, true, true),
                NodeReport.Api.UNKNOWN,
                DecisionScene.NOW,
                "ff",
                NodeReport.Outcome.RUNNING,
                ""));
        HostContext context = scene.turn();

        KubeadmRuns.note(context);

        assertTrue(context.draft.marks.contains(Mark.JOIN_MAY_RUN));
    }
}
