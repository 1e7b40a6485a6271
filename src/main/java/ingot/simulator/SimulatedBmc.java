package ingot.simulator;

import ingot.fleet.BmcAddress;
import java.util.concurrent.CompletionStage;

/** A simulated BMC that listens on loopback and controls a {@link Chassis}. */
public interface SimulatedBmc {
    BmcAddress address();

    BmcAccount account();

    Counts counts();

    CompletionStage<Void> close();

    /** What a BMC has been asked so far. {@code changes} counts the requests that set the power or the boot device. */
    record Counts(int requests, int changes, int refusedLogins, int openSessions) {}
}
