package ingot.bmc;

import ingot.status.Power;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The facts from a BMC that help a person to troubleshoot its machine.
 *
 * @param events the latest entries of the event log, oldest first
 */
public record Diagnosis(
        Power power,
        @Nullable String bootOverride,
        @Nullable String health,
        List<Event> events) {
    public record Event(@Nullable String time, @Nullable String severity, String message) {}
}
