package ingot.reconcile;

import ingot.boot.Traffic;
import ingot.fleet.BmcAddress;
import ingot.status.report.BmcFault;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Hears what the engine's work cost, which no record keeps. Any thread may call, and it must not block. */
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

    /** The repository was found to hold every record, or was made to. */
    default void synced(Instant at) {}

    /** How many hosts wait for a decision, for the journal, and for a cycle with the repository. */
    default void queues(int decision, int journal, int git) {}

    /** How long after its time the poll began. */
    default void lag(Duration late) {}

    default void traffic(Traffic what, long amount) {}
}
