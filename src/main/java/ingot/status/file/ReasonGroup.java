package ingot.status.file;

import static java.util.Objects.requireNonNullElse;

import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Hosts that share a phase and a reason. The message and the remedy are those of the first host. */
public record ReasonGroup(Phase phase, Reason reason, List<String> hosts, String message, String remedy) {
    /** The phases in the order in which a person should look at them. */
    public static final List<Phase> URGENCY = List.of(
            Phase.INVALID,
            Phase.FAILED,
            Phase.BLOCKED,
            Phase.EXCLUDED,
            Phase.PENDING,
            Phase.PROVISIONING,
            Phase.PAUSED,
            Phase.RETIRED,
            Phase.READY);

    /**
     * Groups the hosts that have a reason, the most urgent group first. A host without a reason, such as a Ready one,
     * is in a group for each of its conditions.
     */
    public static List<ReasonGroup> of(SortedMap<String, HostRecord> records) {
        Map<List<Object>, ReasonGroup> groups = new LinkedHashMap<>();
        records.forEach((name, record) -> {
            if (record.reason() != null) {
                add(
                        groups,
                        name,
                        record.phase(),
                        record.reason(),
                        record.message(),
                        requireNonNullElse(record.remedy(), ""));
            } else {
                record.conditions()
                        .forEach(c -> add(groups, name, record.phase(), c.reason(), c.message(), c.remedy()));
            }
        });
        return groups.values().stream()
                .sorted(Comparator.comparingInt(group -> URGENCY.indexOf(group.phase)))
                .toList();
    }

    /** Returns whether a reason is worth printing after a phase, which it is not if both are the same word. */
    public static boolean addsTo(Phase phase, @Nullable Reason reason) {
        return reason != null && !reason.toString().equals(phase.toString());
    }

    private static void add(
            Map<List<Object>, ReasonGroup> groups,
            String host,
            Phase phase,
            Reason reason,
            String message,
            String remedy) {
        groups.computeIfAbsent(
                        List.of(phase, reason),
                        key -> new ReasonGroup(phase, reason, new ArrayList<>(), message, remedy))
                .hosts
                .add(host);
    }
}
