package ingot.simulator;

import ingot.fleet.BmcAddress;
import java.util.concurrent.CompletionStage;

/** A BMC on loopback, in front of a {@link Chassis}. */
public interface SimulatedBmc {
    BmcAddress address();

    Counts counts();

    CompletionStage<Void> close();

    /** {@code changes} counts the requests that set power or boot device. */
    record Counts(int requests, int changes, int refusedLogins, int openSessions) {}
}
