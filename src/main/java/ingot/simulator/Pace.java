package ingot.simulator;

import java.time.Duration;

/**
 * The speed of simulated machines.
 *
 * @param selfTest the time from power-on or reset until the firmware picks a boot device
 * @param write how long a disk takes to write or erase
 * @param retry how long a machine waits for a lost packet, and before it repeats a request
 */
public record Pace(Duration selfTest, Duration write, Duration retry) {
    public static final Pace QUICK = new Pace(Duration.ofMillis(20), Duration.ofMillis(50), Duration.ofMillis(250));
}
