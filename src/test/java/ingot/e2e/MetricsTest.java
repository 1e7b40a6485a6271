package ingot.e2e;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ingot.e2e.harness.Patience;
import ingot.e2e.harness.Scenario;
import ingot.e2e.harness.Site;
import ingot.metrics.Served;
import java.io.IOException;
import java.util.List;

/** Checks that an install and a Git outage show in the daemon's metrics. */
class MetricsTest extends Site {
    @Scenario
    void anInstallShowsInEveryLinkOfTheChain() throws IOException {
        Served metrics = bringUp(3).metrics();
        for (String stage : List.of("bmc", "networkBoot", "install", "firstBoot"))
            assertEquals(3, metrics.sum("ingot_stage_duration_seconds_count{stage=\"" + stage + "\"}"), stage);
        for (String series : List.of(
                "ingot_bmc_call_duration_seconds_sum{protocol=\"redfish\"}",
                "ingot_bmc_call_duration_seconds_sum{protocol=\"ipmi\"}",
                "ingot_dhcp_requests_total{result=\"answered\"}",
                "ingot_tftp_sent_bytes_total",
                "ingot_http_sent_bytes_total{file=\"boot\"}",
                "ingot_http_sent_bytes_total{file=\"image\"}",
                "ingot_git_last_push_timestamp_seconds",
                "ingot_git_last_sync_timestamp_seconds")) assertTrue(metrics.sum(series) > 0, series);
        Patience.until("empty queues", () -> metrics.sum("ingot_queue_depth") == 0, metrics::text);

        double pushed = metrics.sum("ingot_git_last_push_timestamp_seconds");
        forge.down = true;
        Patience.until("Git to count as down", () -> metrics.sum("ingot_git_up") == 0, metrics::text);
        assertTrue(metrics.sum("ingot_git_cycle_duration_seconds_count{result=\"failed\"}") >= 3);
        assertEquals(pushed, metrics.sum("ingot_git_last_push_timestamp_seconds"));
    }
}
