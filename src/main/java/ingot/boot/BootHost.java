package ingot.boot;

import ingot.fleet.BootFallback;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import org.jspecify.annotations.Nullable;

/**
 * A declared host, as the boot service must know it.
 *
 * @param armed present only while the host may be given the installer
 */
public record BootHost(
        String name,
        Mac mac,
        @Nullable String address,
        @Nullable Network network,
        @Nullable Armed armed,
        BootFallback fallback) {
    public BootHost(String name, Mac mac, @Nullable String address, @Nullable Network network, @Nullable Armed armed) {
        this(name, mac, address, network, armed, BootFallback.NONE);
    }

    /**
     * {@code attempt} and {@code token} are hex digits.
     *
     * @param staticAddress an installer that boots from the network must take the host's {@code address}, and ask no DHCP server
     */
    public record Armed(String attempt, String token, boolean staticAddress) {
        public Armed(String attempt, String token) {
            this(attempt, token, false);
        }
    }
}
