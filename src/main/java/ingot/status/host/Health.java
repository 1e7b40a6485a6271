package ingot.status.host;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a BMC thinks of its machine. It holds no readings.
 *
 * @param faults the parts or flags that it names, sorted
 */
public record Health(State state, List<String> faults) {
    public static final Health OK = new Health(State.OK, List.of());

    public enum State {
        OK,
        WARNING,
        CRITICAL
    }

    /** The worse state, and the faults of both. */
    public Health and(Health other) {
        return new Health(
                state.compareTo(other.state) > 0 ? state : other.state,
                Stream.concat(faults.stream(), other.faults.stream())
                        .distinct()
                        .sorted()
                        .toList());
    }
}
