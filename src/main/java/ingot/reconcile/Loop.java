package ingot.reconcile;

import java.time.Instant;
import java.util.concurrent.Executor;

/** The one thread that the engine runs on, and its clock. Tasks run in the order given. */
public interface Loop extends Executor {
    /** It never jumps, whatever is done to the system's clock. */
    Instant now();

    /** What the system's clock says, which may be stepped at any moment. Maintenance windows go by it, and no deadline does. */
    Instant wallClock();

    Timer at(Instant time, Runnable task);

    /** For work that would hold the loop up, such as parsing a revision. It runs one task at a time. */
    Executor background();

    interface Timer {
        void cancel();
    }
}
