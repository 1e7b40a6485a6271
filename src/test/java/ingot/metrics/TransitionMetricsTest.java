package ingot.metrics;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.harness.Retained;
import ingot.status.FleetView;
import ingot.status.Phase;
import ingot.status.Transition;
import ingot.status.host.Attempt;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.MachineId;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class TransitionMetricsTest {
    private final Served served = new Served(() -> FleetView.NONE, HostSeries.NONE);
    private HostRecord record = HostRecord.NEW;

    private HostRecord next(Phase phase, @Nullable Stage stage) {
        HostDraft host = record.edit();
        host.phase = phase;
        host.stage = stage;
        host.attempt = phase == Phase.PROVISIONING
                ? new Attempt(
                        "a1",
                        "node",
                        Attempt.Purpose.INSTALL,
                        Attempt.Step.INSTALL,
                        new MachineId("bmc", null, null, null),
                        false,
                        null,
                        null,
                        null)
                : null;
        if (phase == Phase.FAILED) host.failure = FleetMetricsTest.failure(Milestone.INSTALLER_CALLED, 1);
        return host.build();
    }

    private void at(int second, Phase phase, @Nullable Stage stage) {
        HostRecord after = next(phase, stage);
        served.transitions.count(new Transition("node", record, after, Instant.ofEpochSecond(second)));
        record = after;
    }

    private List<Double> byStage(String metric) {
        return Arrays.stream(Stage.values())
                .map(stage -> served.sum(metric + "{stage=\"" + stage + "\"}"))
                .toList();
    }

    @Test
    void timesTheStagesThatWerePassedAndCountsThoseThatFailed() {
        at(10, Phase.PROVISIONING, Stage.BMC);
        at(15, Phase.PROVISIONING, Stage.NETWORK_BOOT);
        at(915, Phase.FAILED, Stage.NETWORK_BOOT);
        at(916, Phase.FAILED, Stage.NETWORK_BOOT);
        at(1000, Phase.PROVISIONING, Stage.BMC);
        at(1007, Phase.PROVISIONING, Stage.NETWORK_BOOT);
        at(1100, Phase.PROVISIONING, Stage.INSTALL);
        at(1110, Phase.PROVISIONING, Stage.INSTALL);
        at(1300, Phase.PROVISIONING, Stage.FIRST_BOOT);
        at(1360, Phase.READY, null);
        assertEquals(List.of(12.0, 93.0, 200.0, 60.0, 0.0), byStage("ingot_stage_duration_seconds_sum"));
        assertEquals(List.of(2.0, 1.0, 1.0, 1.0, 0.0), byStage("ingot_stage_duration_seconds_count"));
        assertEquals(List.of(0.0, 1.0, 0.0, 0.0, 0.0), byStage("ingot_stage_failures_total"));
        assertEquals(2, served.sum("ingot_host_transitions_total{phase=\"Provisioning\"}"));
    }

    @Test
    void aStageThatBeganUnderAnotherDaemonIsNotTimed() {
        record = next(Phase.PROVISIONING, Stage.INSTALL);
        at(10, Phase.PROVISIONING, Stage.INSTALL);
        at(20, Phase.PROVISIONING, Stage.FIRST_BOOT);
        at(50, Phase.READY, null);
        assertEquals(List.of(0.0, 0.0, 0.0, 1.0, 0.0), byStage("ingot_stage_duration_seconds_count"));
    }

    @Test
    void aNameThatIsGivenUpInTheMiddleOfAStageIsForgotten() {
        at(10, Phase.PROVISIONING, Stage.INSTALL);
        assertEquals(1, Retained.by(served.transitions).get("TransitionMetrics.inStageSince"));
        HostDraft renamed = next(Phase.READY, null).edit();
        renamed.formerNames = List.of("node");
        served.transitions.count(new Transition("other", record, renamed.build(), Instant.ofEpochSecond(20)));
        assertEquals(0, Retained.by(served.transitions).get("TransitionMetrics.inStageSince"));
    }
}
