package ingot.reconcile;

import ingot.boot.DhcpMode;
import ingot.decide.Services;
import java.time.Duration;

/**
 * The engine's settings.
 *
 * @param claim take the fleet back from a daemon that has replaced this one
 */
public record Options(Duration poll, boolean claim, DhcpMode dhcp) {
    Services.Dhcp dhcpService() {
        return switch (dhcp) {
            case OFF -> Services.Dhcp.OFF;
            case PROXY -> Services.Dhcp.PROXY;
            case SERVER -> Services.Dhcp.SERVER;
        };
    }
}
