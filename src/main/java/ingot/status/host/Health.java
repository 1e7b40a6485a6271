package ingot.status.host;

import java.util.List;
import java.util.stream.Stream;

/**
 * A machine's health, as its BMC reports it. Sensor readings are not kept.
 *
 * @param faults the parts or flags that the BMC names as faulty, sorted
 */
public record Health(State state, List<String> faults) {
    public static final Health OK = new Health(State.OK, List.of());

    public enum State {
        OK,
        WARNING,
        CRITICAL
    }

    /** Returns the worse of the two states, with the faults of both. */
    public Health and(Health other) {
        return new Health(
                state.compareTo(other.state) > 0 ? state : other.state,
                Stream.concat(faults.stream(), other.faults.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
