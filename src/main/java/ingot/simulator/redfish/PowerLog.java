package ingot.simulator.redfish;

import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Simulates a Redfish event log, with an entry for each change of power that the BMC has noticed. */
final class PowerLog {
    private static final int KEPT = 50;

    private final InstantSource clock;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private boolean on;

    private record Entry(int id, Instant time, boolean on) {}

    PowerLog(boolean on, InstantSource clock) {
        this.on = on;
        this.clock = clock;
    }

    void notice(boolean nowOn) {
        if (nowOn == on) return;
        on = nowOn;
        int id = entries.isEmpty() ? 1 : entries.getLast().id() + 1;
        entries.add(new Entry(id, clock.instant().truncatedTo(ChronoUnit.SECONDS), on));
        if (entries.size() > KEPT) entries.removeFirst();
    }

    List<JsonObject> entries() {
        return entries.stream()
                .map(entry -> ResourceTree.entity(ResourceTree.ENTRIES + "/" + entry.id(), "LogEntry")
                        .put("EntryType", "Event")
                        .put("Severity", "OK")
                        .put("Created", entry.time().toString())
                        .put("Message", entry.on() ? "The system was powered on." : "The system was powered off."))
                .toList();
    }
}
