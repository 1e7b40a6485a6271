package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.status.Call;
import ingot.status.HostRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that one decision depends on.
 *
 * @param call the call that waits for an answer, its token already checked
 * @param newId random hex digits, for whatever the decision must name
 */
public record Situation(
        String name,
        DesiredState desired,
        HostRecord record,
        Observed observed,
        Services services,
        Standing standing,
        @Nullable Incoming call,
        Instant now,
        String newId) {

    public record Incoming(String attempt, Call call) {}
}
