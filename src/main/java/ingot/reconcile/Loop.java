package ingot.reconcile;

import java.time.Instant;
import java.util.concurrent.Executor;

/** The one thread that the engine runs on, and its clocks. Tasks run in the order in which they were submitted. */
public interface Loop extends Executor {
    /**
     * Returns the time by a clock that never jumps, whatever is done to the system's clock. Deadlines go by this time.
     */
    Instant now();

    /**
     * Returns the time by the system's clock, which may be stepped at any moment. Maintenance windows go by this time,
     * and deadlines never do.
     */
    Instant wallClock();

    Timer at(Instant time, Runnable task);

    /**
     * Returns the executor for work that would delay the loop, such as parsing a revision. It runs one task at a time.
     */
    Executor background();

    interface Timer {
        void cancel();
    }
}
