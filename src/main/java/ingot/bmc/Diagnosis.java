package ingot.bmc;

import ingot.status.Power;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a person wants to know of a sick machine. {@code events} are the latest of its log, oldest first. */
public record Diagnosis(
        Power power,
        @Nullable String bootOverride,
        @Nullable String health,
        List<Event> events) {
    public record Event(@Nullable String time, @Nullable String severity, String message) {}
}
