package ingot.decide.disruption;

import ingot.fleet.Policy;
import ingot.status.Finding;
import ingot.status.Reason;
import java.time.Instant;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Whether the Fleet's maintenance windows let a running host be taken out of service now. */
public final class MaintenanceWindows {
    private MaintenanceWindows() {}

    public static @Nullable Finding closed(Policy policy, Instant now) {
        if (policy.windows().isEmpty() || policy.windows().stream().anyMatch(window -> window.isOpenAt(now)))
            return null;
        return new Finding(Reason.OUTSIDE_WINDOW, "The next maintenance window opens at " + next(policy, now) + ".");
    }

    public static Instant next(Policy policy, Instant now) {
        return Collections.min(
                policy.windows().stream().map(window -> window.next(now)).toList());
    }
}
