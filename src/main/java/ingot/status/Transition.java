package ingot.status;

import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.List;

/** A change in a host's record that is worth telling a person about. */
public record Transition(String host, HostRecord before, HostRecord after, Instant at) {
    public static boolean isNews(HostRecord before, HostRecord after) {
        return before.phase() != after.phase()
                || before.reason() != after.reason()
                || !before.message().equals(after.message())
                || !besides(before).equals(besides(after));
    }

    /** Returns the record's conditions, except those that only repeat its reason. */
    private static List<Condition> besides(HostRecord record) {
        return record.conditions().stream()
                .filter(c -> c.reason() != record.reason())
                .toList();
    }

    /** Describes the host's new state in one line for a log. */
    public String describe() {
        StringBuilder line = new StringBuilder(after.phase().toString());
        if (after.reason() != null) line.append(" (").append(after.reason()).append(')');
        line.append(": ").append(after.message());
        besides(after)
                .forEach(c -> line.append(' ').append(c.reason()).append(": ").append(c.message()));
        return Text.plain(line.toString());
    }
}
