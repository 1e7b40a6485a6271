package ingot.reconcile;

import ingot.boot.DhcpMode;
import ingot.decide.DaemonState;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine's settings.
 *
 * @param claim take the fleet back from a daemon that has replaced this one
 * @param tenure whether the Lease is still held; absent without a Lease. Any thread may ask
 */
public record Options(
        Duration poll,
        boolean claim,
        DhcpMode dhcp,
        KeyCheck.Keeper key,
        @Nullable BooleanSupplier tenure) {
    public Options(Duration poll, boolean claim, DhcpMode dhcp, KeyCheck.Keeper key) {
        this(poll, claim, dhcp, key, null);
    }

    /** Another replica may have led since this data directory last did, so nothing in it is acted on before a claim. */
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
