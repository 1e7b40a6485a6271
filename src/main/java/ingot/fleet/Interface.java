package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A network interface of the installed system. It has exactly one of {@code mac}, {@code bond} and {@code vlan}.
 *
 * @param addresses each with its prefix length, and without the Host's {@code address}
 */
public record Interface(
        String name,
        @Nullable Mac mac,
        @Nullable Bond bond,
        @Nullable Vlan vlan,
        @Nullable Integer mtu,
        List<String> addresses) {
    /** The port with the Host's {@code bootMac}. */
    public static final String BOOT = "boot0";

    /** {@code mode} is the kernel's name for it. */
    public record Bond(String mode, List<Mac> members) {}

    /**
     * A tagged network.
     *
     * @param link the name of a port or a bond
     * @param primary it has the Host's {@code address}, in place of the boot port beneath it
     */
    public record Vlan(int id, String link, boolean primary) {}

    public List<Mac> ports() {
        return bond != null ? bond.members() : mac != null ? List.of(mac) : List.of();
    }
}
