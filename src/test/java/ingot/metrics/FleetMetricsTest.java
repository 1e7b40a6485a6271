package ingot.metrics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ingot.decide.FleetSummary;
import ingot.status.Condition;
import ingot.status.FleetStatus;
import ingot.status.FleetView;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.cluster.ClusterDraft;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterStage;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Excluded;
import ingot.status.host.Failure;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import ingot.status.host.HostDraft;
import ingot.status.host.HostRecord;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FleetMetricsTest {
    private static final Instant NOW = Instant.ofEpochSecond(1_000_000);

    private final SortedMap<String, HostRecord> hosts = new TreeMap<>();
    private final SortedMap<String, ClusterRecord> clusters = new TreeMap<>();

    FleetMetricsTest() {
        ready("sound", host -> host.firmware = new FirmwareVersions("2.4.1", null));
        ready("deaf", host -> {
            host.power = Power.UNKNOWN;
            host.condition(
                    Condition.BMC_REACHABLE,
                    new Condition(Condition.BMC_REACHABLE, Reason.BMC_UNREACHABLE, "Words of a device.", ""));
        });
        ready("unplugged", host -> {
            host.phase = Phase.EXCLUDED;
            host.stage = Stage.NETWORK_BOOT;
            host.reason = Reason.NO_DHCP_REQUEST;
            host.message = "Words of a device.";
            host.progress = Milestone.POWERED;
            host.power = Power.OFF;
            host.failure = failure(Milestone.INSTALLER_CALLED, 2);
            host.excluded = new Excluded("1", true, host.stage, host.reason, "Words of a device.", NOW, "");
        });
        var prod = new ClusterDraft(ClusterRecord.NEW);
        prod.stage = ClusterStage.NODES;
        prod.reason = Reason.WAITING_FOR_NODES;
        prod.counts = new ClusterRecord.Counts(
                new ClusterRecord.Count(3, 3), new ClusterRecord.Count(4, 5), new ClusterRecord.Count(0, 2));
        prod.pendingCsrs =
                List.of(new ClusterRecord.PendingCsr("csr-1", "system:bootstrap:abcdef", "Words of a device."));
        prod.certificatesExpire = NOW;
        clusters.put("prod", prod.build());
    }

    static Failure failure(Milestone missed, int tries) {
        return new Failure(
                Reason.NO_DHCP_REQUEST,
                "",
                missed,
                tries,
                tries,
                NOW,
                false,
                false,
                new Failure.Tried("", "", null, null),
                List.of());
    }

    private void ready(String name, Consumer<HostDraft> change) {
        HostDraft host = HostRecord.NEW.edit();
        host.phase = Phase.READY;
        host.stage = null;
        host.reason = null;
        host.power = Power.ON;
        host.progress = Milestone.BOOTED;
        host.declared = new DeclaredSpec("hosts.yaml", "r1", "debian", "192.0.2.101", null, null, null, null, null);
        change.accept(host);
        hosts.put(name, host.build());
    }

    private Served served(HostSeries hostSeries) {
        return new Served(
                () -> new FleetView(
                        new FleetStatus("", "", 0, FleetSummary.counts(hosts.values()), List.of(), null, null),
                        hosts,
                        clusters,
                        "abc",
                        NOW,
                        null,
                        true),
                hostSeries);
    }

    @Test
    void theReferenceHasEveryMetricWithItsTypeAndLabelsAndNoOther() throws IOException {
        Map<String, Reference.Row> served = new TreeMap<>();
        for (var family : served(HostSeries.ALL).families()) {
            String type = family.type.name().toLowerCase(Locale.ROOT);
            Set<String> labels = new TreeSet<>(family.samples.get(0).labelNames);
            labels.remove("le");
            served.put(family.name + (type.equals("counter") ? "_total" : ""), new Reference.Row(type, labels));
        }
        assertEquals(Reference.rows(), served);
    }

    @Test
    void countsHostsByStageReasonAndConditionWithoutSeriesOfTheirOwn() {
        Served served = served(HostSeries.NONE);
        assertEquals(
                List.of(
                        "ingot_hosts_past_stage{stage=\"bmc\"} 3.0",
                        "ingot_hosts_past_stage{stage=\"firstBoot\"} 2.0",
                        "ingot_hosts_past_stage{stage=\"install\"} 2.0",
                        "ingot_hosts_past_stage{stage=\"join\"} 0.0",
                        "ingot_hosts_past_stage{stage=\"networkBoot\"} 2.0"),
                served.lines("ingot_hosts_past_stage"));
        assertEquals(
                List.of(
                        "ingot_hosts_not_ready{phase=\"Excluded\",stage=\"networkBoot\",reason=\"NoDhcpRequest\",kind=\"host\"} 1.0"),
                served.lines("ingot_hosts_not_ready"));
        assertEquals(
                List.of(
                        "ingot_hosts_with_condition{type=\"BmcReachable\",reason=\"BmcUnreachable\",kind=\"host\"} 1.0"),
                served.lines("ingot_hosts_with_condition"));
        assertEquals(
                List.of("ingot_exclusions{by=\"ingot\"} 1.0", "ingot_exclusions{by=\"person\"} 0.0"),
                served.lines("ingot_exclusions"));
        assertFalse(served.text().contains("host=\""));
    }

    @Test
    void tellsOfClustersAndQuotesNobody() {
        Served served = served(HostSeries.ALL);
        assertEquals(0, served.sum("ingot_cluster_ready{cluster_name=\"prod\"}"));
        assertEquals(1, served.sum("ingot_cluster_pending_csrs"));
        assertEquals(4, served.sum("ingot_cluster_steps_done{cluster_name=\"prod\",stage=\"nodes\"}"));
        assertEquals(5, served.sum("ingot_cluster_steps{cluster_name=\"prod\",stage=\"nodes\"}"));
        assertEquals(1_000_000, served.sum("ingot_cluster_certificate_expiry_timestamp_seconds"));
        for (String text : List.of("Words of", "abcdef", "192.0.2."))
            assertFalse(served.text().contains(text), text);
    }

    @Test
    void onlyHostsWithProblemsHaveSeriesOnRequest() {
        Served served = served(HostSeries.PROBLEMS);
        assertFalse(served.text().contains("sound"));
        assertEquals(2, served.sum("ingot_host_status"));
        assertEquals(List.of("ingot_host_power_on{host=\"unplugged\"} 0.0"), served.lines("ingot_host_power_on"));
        assertEquals(
                List.of("ingot_host_failed_tries{host=\"unplugged\"} 2.0"), served.lines("ingot_host_failed_tries"));
    }

    @Test
    void whatHasLeftTheRepositoryHasNoSeriesThoughItsRecordStays() {
        Served served = served(HostSeries.ALL);
        assertEquals(3, served.sum("ingot_host_status"));
        hosts.remove("deaf");
        ready("sound", host -> {
            host.phase = Phase.PAUSED;
            host.reason = Reason.NOT_DECLARED;
        });
        var gone = new ClusterDraft(ClusterRecord.NEW);
        gone.reason = Reason.NOT_DECLARED;
        clusters.put("prod", gone.build());
        for (String text : List.of("deaf", "sound", "prod", "NotDeclared"))
            assertFalse(served.text().contains(text), text);
        assertEquals(1, served.sum("ingot_hosts_past_stage"));
    }

    @Test
    void aSoundHostAddsTwoSeriesOrNone() {
        Map<HostSeries, Integer> before = new EnumMap<>(HostSeries.class);
        for (HostSeries wanted : HostSeries.values())
            before.put(wanted, served(wanted).lines("ingot_").size());
        for (int i = 0; i < 10_000; i++) ready("node-" + i, host -> {});
        before.replaceAll((wanted, series) -> served(wanted).lines("ingot_").size() - series);
        assertEquals(Map.of(HostSeries.ALL, 20_000, HostSeries.PROBLEMS, 0, HostSeries.NONE, 0), before);
    }

    @Test
    void countsMaintenanceOnceWhetherItIsAReasonOrACondition() {
        var flashing = new Condition(Condition.FIRMWARE_CURRENT, Reason.FLASHING, "", "");
        ready("running", host -> host.conditions = List.of(flashing));
        ready("stopped", host -> {
            host.reason = Reason.FLASHING;
            host.conditions = List.of(flashing);
        });
        ready("rescued", host -> host.reason = Reason.RESCUING);
        assertEquals(
                List.of(
                        "ingot_hosts_in_maintenance{reason=\"BurningIn\"} 0.0",
                        "ingot_hosts_in_maintenance{reason=\"Flashing\"} 2.0",
                        "ingot_hosts_in_maintenance{reason=\"Rebooting\"} 0.0",
                        "ingot_hosts_in_maintenance{reason=\"Rescuing\"} 1.0"),
                served(HostSeries.NONE).lines("ingot_hosts_in_maintenance"));
    }

    private void firmware(String name, String model, String bios, String bmc) {
        ready(name, host -> {
            host.hardware = new Hardware(null, model, null, null, null, null, List.of(), List.of());
            host.firmware = new FirmwareVersions(bios, bmc);
        });
    }

    @Test
    void countsFirmwareByModelPartAndVersion() {
        firmware("a", "R650", "1.9", "7.10");
        firmware("b", "R650", "1.9", "7.\"\n\033" + "x".repeat(5000));
        assertEquals(
                List.of(
                        "{model=\"\",part=\"bios\",version=\"2.4.1\"} 1.0",
                        "{model=\"R650\",part=\"bios\",version=\"1.9\"} 2.0",
                        "{model=\"R650\",part=\"bmc\",version=\"7.10\"} 1.0",
                        "{model=\"R650\",part=\"bmc\",version=\"7.\\\" " + "x".repeat(59) + "\"} 1.0"),
                served(HostSeries.NONE).lines("ingot_hosts_with_firmware").stream()
                        .map(line -> line.substring(line.indexOf('{')))
                        .toList());
    }

    @Test
    void firmwareThatDiffersOnEveryHostMakesFewSeriesAndIsAllCounted() {
        for (int i = 0; i < 1000; i++) firmware("odd-" + i, "A" + i, "1", "2");
        for (int i = 0; i < 2; i++) firmware("usual-" + i, "Z", "1", "2");
        Served served = served(HostSeries.NONE);
        assertEquals(202, served.lines("ingot_hosts_with_firmware").size());
        assertEquals(2005, served.sum("ingot_hosts_with_firmware"));
        assertEquals(4, served.sum("ingot_hosts_with_firmware{model=\"Z\""));
    }

    @Test
    void aRacksNameStaysText() {
        ready(
                "odd",
                host -> host.declared =
                        new DeclaredSpec("hosts.yaml", "a\"} 1\nb\\", null, null, null, null, null, null, null));
        assertEquals(
                1, served(HostSeries.ALL).sum("ingot_host_status{host=\"odd\",rack=\"a\\\"} 1\\nb\\\\\",profile=\"\""));
    }
}
