package ingot.cli.status;

import static java.util.Objects.requireNonNullElse;

import ingot.status.Condition;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterStage;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cluster in the output of {@code status}, as a row of the table or as JSON. */
record ClusterRow(
        String name,
        @Nullable String endpoint,
        @Nullable String version,
        Phase phase,
        @Nullable ClusterStage stage,
        @Nullable Reason reason,
        String message,
        @Nullable String remedy,
        ClusterRecord.Counts counts,
        List<Condition> conditions,
        List<ClusterRecord.PendingCsr> pendingCsrs,
        @Nullable Instant certificatesExpire) {
    static final List<String> HEADINGS =
            List.of("CLUSTER", "ENDPOINT", "VERSION", "CONTROL-PLANE", "NODES", "CHECKS", "PHASE", "REASON");

    static ClusterRow of(String name, ClusterRecord record) {
        return new ClusterRow(
                name,
                record.endpoint(),
                record.version(),
                record.phase(),
                record.stage(),
                record.reason(),
                record.message(),
                record.remedy(),
                record.counts(),
                record.conditions(),
                record.pendingCsrs(),
                record.certificatesExpire());
    }

    Stream<Reason> reasons() {
        return Stream.concat(Stream.ofNullable(reason), conditions.stream().map(Condition::reason));
    }

    boolean amiss() {
        return StatusView.TROUBLE.contains(phase)
                || !pendingCsrs.isEmpty()
                || reasons().anyMatch(StatusView::amiss);
    }

    List<String> cells() {
        return List.of(
                name,
                requireNonNullElse(endpoint, "-"),
                requireNonNullElse(version, "-"),
                cell(counts.controlPlane()),
                cell(counts.nodes()),
                cell(counts.checks()),
                phase.toString(),
                String.join(", ", reasons().distinct().map(Reason::toString).toList()));
    }

    private static String cell(ClusterRecord.Count count) {
        return count.of() == 0 ? "-" : count.done() + "/" + count.of();
    }
}
