package ingot.reconcile;

import ingot.boot.Traffic;
import ingot.fleet.BmcAddress;
import ingot.status.report.BmcFault;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Receives measurements of the engine's work, which no record keeps. Any thread may call a meter, and it must not
 * block.
 */
public interface Meter {
    Meter NONE = new Meter() {};

    enum Cycle {
        OK,
        LOST_RACE,
        FAILED
    }

    default void bmcCall(BmcAddress.Protocol protocol, Duration took, @Nullable BmcFault fault) {}

    default void gitCycle(Cycle result, Duration took) {}

    default void pushed(Instant at) {}

    /** Reports that a cycle ended with every record in the repository, whether or not it had to push. */
    default void synced(Instant at) {}

    /** Reports how many hosts wait for a decision, for the journal, and for a cycle with the repository. */
    default void queues(int decision, int journal, int git) {}

    /** Reports how late the latest poll began. */
    default void lag(Duration late) {}

    default void traffic(Traffic what, long amount) {}
}
