package ingot.simulator.cluster;

import java.time.Duration;
import java.time.Instant;

/** The clock of a {@link Kubernetes}. Its tasks run one at a time, and those that are due together in the order given. */
public interface Scheduler {
    Instant now();

    void after(Duration delay, Runnable task);
}
