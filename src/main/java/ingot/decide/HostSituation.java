package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.status.host.HostRecord;
import ingot.status.report.Call;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one decision for a host depends on.
 *
 * @param call the call that waits for an answer, whose token has been checked; null if there is none
 * @param now the monotonic clock, for deadlines
 * @param wallClock the time of day, for maintenance windows and stored times
 * @param newId random hex digits, for anything that the decision must give an id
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

    /** A call from a machine. {@code source} is the IP address that the call came from. */
    public record Incoming(String attempt, String source, Call call) {}
}
