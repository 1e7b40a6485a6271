package ingot.decide;

import java.time.Duration;

/** Puts bounds on the waits that are derived from the Fleet's timeouts. */
public final class Durations {
    private Durations() {}

    public static Duration clamp(Duration value, Duration least, Duration most) {
        return value.compareTo(most) > 0 ? most : value.compareTo(least) < 0 ? least : value;
    }

    public static Duration atMost(Duration value, Duration most) {
        return clamp(value, Duration.ZERO, most);
    }
}
