package ingot.metrics;

import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.HostRecord;
import java.util.Map;

/**
 * The gauges of single hosts, of which a healthy host has two. No label contains a message, because messages may quote
 * a device.
 */
final class HostGauges {
    private HostGauges() {}

    static void add(Gauges gauges, Map<String, HostRecord> hosts, HostSeries wanted) {
        if (wanted == HostSeries.NONE) return;
        var status = gauges.family(
                "ingot_host_status",
                "Always 1. The labels say where the host belongs, and where it stands.",
                "host",
                "rack",
                "profile",
                "cluster_name",
                "phase",
                "stage",
                "reason",
                "kind");
        var power =
                gauges.family("ingot_host_power_on", "1 if the host is on and 0 if off; absent if unknown.", "host");
        var tries = gauges.family(
                "ingot_host_failed_tries", "Tries that the host has used up; absent without a failure.", "host");
        var conditions = gauges.family(
                "ingot_host_condition", "1 while the host has that condition.", "host", "type", "reason", "kind");
        hosts.forEach((name, host) -> {
            boolean healthy = host.phase() == Phase.READY && host.conditions().isEmpty();
            if (host.reason() == Reason.NOT_DECLARED || (healthy && wanted == HostSeries.PROBLEMS)) return;
            DeclaredSpec declared = host.declared();
            status.set(
                    1,
                    name,
                    declared == null ? null : declared.rack(),
                    declared == null ? null : declared.profile(),
                    declared == null ? null : declared.cluster(),
                    host.phase(),
                    host.stage(),
                    host.reason(),
                    HostCounts.kind(host.reason()));
            if (host.power() != Power.UNKNOWN) power.set(host.power() == Power.ON ? 1 : 0, name);
            if (host.failure() != null) tries.set(host.failure().tries(), name);
            for (Condition condition : host.conditions())
                conditions.set(1, name, condition.type(), condition.reason(), HostCounts.kind(condition.reason()));
        });
    }
}
