package ingot.metrics;

import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterStage;
import java.util.Map;

/** The gauges of the declared clusters. */
final class ClusterGauges {
    /** The label is not called {@code cluster}, because many set-ups add a label of that name to every series. */
    private static final String NAME = "cluster_name";

    private ClusterGauges() {}

    static void add(Gauges gauges, Map<String, ClusterRecord> clusters) {
        var ready = gauges.family("ingot_cluster_ready", "1 while the cluster is Ready.", NAME);
        var status = gauges.family(
                "ingot_cluster_status",
                "Always 1. The labels say where the cluster stands.",
                NAME,
                "phase",
                "stage",
                "reason",
                "kind");
        var steps = gauges.family("ingot_cluster_steps", "The hosts or checks that a stage waits for.", NAME, "stage");
        var done = gauges.family(
                "ingot_cluster_steps_done", "The hosts or checks of a stage that are done.", NAME, "stage");
        var csrs = gauges.family(
                "ingot_cluster_pending_csrs", "Pending certificate requests that the cluster's status lists.", NAME);
        var expiry = gauges.family(
                "ingot_cluster_certificate_expiry_timestamp_seconds",
                "When the first of the cluster's certificates expires.",
                NAME);
        clusters.forEach((name, cluster) -> {
            if (cluster.reason() == Reason.NOT_DECLARED) return;
            ready.set(cluster.phase() == Phase.READY ? 1 : 0, name);
            status.set(1, name, cluster.phase(), cluster.stage(), cluster.reason(), HostCounts.kind(cluster.reason()));
            for (ClusterStage stage : ClusterStage.values()) {
                ClusterRecord.Count count = switch (stage) {
                    case CONTROL_PLANE -> cluster.counts().controlPlane();
                    case NODES -> cluster.counts().nodes();
                    case READINESS -> cluster.counts().checks();
                };
                steps.set(count.of(), name, stage);
                done.set(count.done(), name, stage);
            }
            csrs.set(cluster.pendingCsrs().size(), name);
            if (cluster.certificatesExpire() != null) expiry.set(Gauges.timestamp(cluster.certificatesExpire()), name);
        });
    }
}
