package ingot.simulator.cluster;

import java.time.Duration;
import java.time.Instant;

/**
 * The clock and the timers of a {@link Kubernetes}. Tasks run one at a time. Tasks that are due at the same time run in
 * the order in which they were scheduled.
 */
public interface Scheduler {
    Instant now();

    void after(Duration delay, Runnable task);
}
