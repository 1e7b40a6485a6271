package ingot.status.file;

import ingot.status.Condition;
import ingot.status.Reason;
import ingot.status.host.HostRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A host that is in rescue, being flashed, rebooting or burning in. That is no fault, and each host's message has
 * something of its own to tell, such as a fingerprint, so these hosts are listed one by one.
 */
public record Maintenance(String host, Reason reason, String message) {
    /** The reasons of such hosts. A rescue comes first, because only a person ends it. */
    public static final List<Reason> REASONS =
            List.of(Reason.RESCUING, Reason.FLASHING, Reason.REBOOTING, Reason.BURNING_IN);

    /** Lists the hosts in the order of {@link #REASONS}. */
    public static List<Maintenance> of(Map<String, HostRecord> records) {
        return REASONS.stream().flatMap(reason -> of(records, reason).stream()).toList();
    }

    /** Lists the hosts that have one of the {@link #REASONS}, as their own reason or in a condition. */
    public static List<Maintenance> of(Map<String, HostRecord> records, Reason reason) {
        List<Maintenance> found = new ArrayList<>();
        records.forEach((name, record) -> {
            String message = message(record, reason);
            if (message != null) found.add(new Maintenance(name, reason, message));
        });
        return found;
    }

    private static @Nullable String message(HostRecord record, Reason reason) {
        if (record.reason() == reason) return record.message();
        for (Condition condition : record.conditions()) {
            if (condition.reason() == reason) return condition.message();
        }
        return null;
    }
}
