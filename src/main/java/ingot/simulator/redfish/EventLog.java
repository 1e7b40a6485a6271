package ingot.simulator.redfish;

import ingot.simulator.Chassis;
import ingot.simulator.Fault;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Simulates a Redfish event log, with an entry for each change of power and each fault that the BMC has noticed. */
final class EventLog {
    private static final int KEPT = 50;

    private final Chassis chassis;
    private final InstantSource clock;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private boolean on;
    private boolean unhealthy;

    private record Entry(int id, Instant time, String severity, String message) {}

    EventLog(Chassis chassis, InstantSource clock) {
        this.chassis = chassis;
        this.clock = clock;
        on = chassis.isOn();
    }

    void notice() {
        boolean nowOn = chassis.isOn();
        if (nowOn != on) add("OK", nowOn ? "The system was powered on." : "The system was powered off.");
        on = nowOn;
        boolean nowUnhealthy = chassis.has(Fault.UNHEALTHY);
        if (nowUnhealthy && !unhealthy) add("Critical", "Fan 3 has failed.");
        unhealthy = nowUnhealthy;
    }

    private void add(String severity, String message) {
        int id = entries.isEmpty() ? 1 : entries.getLast().id() + 1;
        entries.add(new Entry(id, clock.instant().truncatedTo(ChronoUnit.SECONDS), severity, message));
        if (entries.size() > KEPT) entries.removeFirst();
    }

    List<JsonObject> entries() {
        return entries.stream()
                .map(entry -> ResourceTree.entity(ResourceTree.ENTRIES + "/" + entry.id(), "LogEntry")
                        .put("EntryType", "Event")
                        .put("Severity", entry.severity())
                        .put("Created", entry.time().toString())
                        .put("Message", entry.message()))
                .toList();
    }
}
