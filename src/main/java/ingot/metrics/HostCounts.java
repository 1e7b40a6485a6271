package ingot.metrics;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import ingot.status.FleetView;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.file.Maintenance;
import ingot.status.host.Excluded;
import ingot.status.host.HostRecord;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gauges that count the declared hosts. The number of these series does not grow with the fleet. */
final class HostCounts {
    private HostCounts() {}

    static void add(Gauges gauges, FleetView fleet) {
        List<HostRecord> hosts = fleet.hosts().values().stream()
                .filter(host -> host.reason() != Reason.NOT_DECLARED)
                .toList();
        var byPhase = gauges.family("ingot_hosts", "Declared hosts, by phase.", "phase");
        for (Phase phase : Phase.values())
            byPhase.set(fleet.status().counts().getOrDefault(phase.toString(), 0), phase);

        var inStage = gauges.family("ingot_hosts_in_stage", "Provisioning hosts, by the stage they are in.", "stage");
        for (Stage stage : Stage.values())
            inStage.set(count(hosts, host -> host.phase() == Phase.PROVISIONING && host.stage() == stage), stage);

        var pastStage = gauges.family("ingot_hosts_past_stage", "Hosts that have got past that stage.", "stage");
        for (Milestone milestone : Milestone.PAST_STAGES)
            pastStage.set(count(hosts, host -> host.progress().atLeast(milestone)), milestone.stage);

        tally(
                gauges.family(
                        "ingot_hosts_not_ready",
                        "Hosts that are not Ready, by reason.",
                        "phase",
                        "stage",
                        "reason",
                        "kind"),
                hosts.stream()
                        .filter(host -> host.phase() != Phase.READY)
                        .map(host -> Arrays.asList(host.phase(), host.stage(), host.reason(), kind(host.reason()))));
        tally(
                gauges.family(
                        "ingot_hosts_with_condition", "Hosts that have that condition.", "type", "reason", "kind"),
                hosts.stream()
                        .flatMap(host -> host.conditions().stream())
                        .map(condition ->
                                Arrays.asList(condition.type(), condition.reason(), kind(condition.reason()))));

        var inMaintenance = gauges.family(
                "ingot_hosts_in_maintenance", "Hosts in rescue, being flashed, rebooting or burning in.", "reason");
        for (Reason reason : Maintenance.REASONS)
            inMaintenance.set(Maintenance.of(fleet.hosts(), reason).size(), reason);
        FirmwareCounts.add(gauges, hosts);

        var exclusions = gauges.family("ingot_exclusions", "Excluded hosts, by who excluded them.", "by");
        exclusions.set(count(hosts, host -> excluded(host, true)), "ingot");
        exclusions.set(count(hosts, host -> excluded(host, false)), "person");
    }

    /** Returns the reason's kind as docs/reference/reasons.md spells it, or null if there is no reason. */
    static @Nullable String kind(@Nullable Reason reason) {
        if (reason == null) return null;
        return switch (reason.kind) {
            case UNDER_WAY -> "wait";
            case FAULT -> "host";
            case OURS -> "ours";
            case NEEDS_PERSON -> "person";
            case AS_DECLARED -> "declared";
        };
    }

    private static boolean excluded(HostRecord host, boolean byIngot) {
        Excluded excluded = host.excluded();
        return host.phase() == Phase.EXCLUDED && excluded != null && excluded.byIngot() == byIngot;
    }

    private static double count(List<HostRecord> hosts, Predicate<HostRecord> test) {
        return (double) hosts.stream().filter(test).count();
    }

    private static void tally(Gauges.Family family, Stream<List<?>> labels) {
        labels.collect(groupingBy(each -> each, counting()))
                .forEach((each, count) -> family.set(count.doubleValue(), each.toArray()));
    }
}
