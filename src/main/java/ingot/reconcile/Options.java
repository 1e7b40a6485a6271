package ingot.reconcile;

import ingot.boot.DhcpMode;
import ingot.decide.DaemonState;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine's settings.
 *
 * @param claim whether to take the fleet back from a daemon that has replaced this one
 * @param tenure tells any thread whether this daemon still has the Lease; null if the daemon runs without a Lease
 */
public record Options(
        Duration poll,
        boolean claim,
        DhcpMode dhcp,
        KeyCheck.Keeper key,
        @Nullable BooleanSupplier tenure) {

    /**
     * Returns whether the daemon runs under a Lease. Another replica may then have led since this data directory was
     * last used, so the daemon must claim the fleet before it acts on its journal.
     */
    boolean elected() {
        return tenure != null;
    }

    DaemonState.Dhcp dhcpService() {
        return switch (dhcp) {
            case OFF -> DaemonState.Dhcp.OFF;
            case PROXY -> DaemonState.Dhcp.PROXY;
            case SERVER -> DaemonState.Dhcp.SERVER;
        };
    }
}
