package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.status.host.HostRecord;
import ingot.status.report.Call;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that one decision depends on.
 *
 * @param call the call that waits for an answer, its token already checked
 * @param now the monotonic clock, for deadlines
 * @param wallClock the time of day, for maintenance windows
 * @param newId random hex digits, for whatever the decision must name
 */
public record HostSituation(
        String name,
        DesiredState desired,
        HostRecord record,
        Observed observed,
        DaemonState daemon,
        FleetConstraints constraints,
        @Nullable Incoming call,
        Instant now,
        Instant wallClock,
        String newId) {

    /** {@code source} is the IP address that the call came from. */
    public record Incoming(String attempt, String source, Call call) {}
}
