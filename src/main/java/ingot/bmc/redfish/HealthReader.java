package ingot.bmc.redfish;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.status.host.Health;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a system's health from the system resource itself, so that health costs no extra request. */
final class HealthReader {
    private static final Map<String, String> PARTS =
            Map.of("ProcessorSummary", "processors", "MemorySummary", "memory");

    private HealthReader() {}

    static @Nullable Health of(JsonNode system) {
        Stream<Health> parts = PARTS.entrySet().stream()
                .flatMap(part -> states(system.path(part.getKey()))
                        .filter(state -> state != Health.State.OK)
                        .map(state -> new Health(state, List.of(part.getValue()))));
        return Stream.concat(states(system).map(state -> new Health(state, List.of())), parts)
                .reduce(Health::and)
                .orElse(null);
    }

    private static Stream<Health.State> states(JsonNode part) {
        return Stream.of("Health", "HealthRollup", "HealthRollUp")
                .map(field -> part.path("Status").path(field).asText())
                .flatMap(word -> Arrays.stream(Health.State.values())
                        .filter(state -> state.name().equalsIgnoreCase(word)));
    }
}
