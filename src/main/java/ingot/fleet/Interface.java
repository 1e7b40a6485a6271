package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A network interface of the installed system. Exactly one of {@code mac}, {@code bond} and {@code vlan} is set.
 *
 * @param addresses further addresses, each with its prefix length. The Host's own {@code address} is not among them
 */
public record Interface(
        String name,
        @Nullable Mac mac,
        @Nullable Bond bond,
        @Nullable Vlan vlan,
        @Nullable Integer mtu,
        List<String> addresses) {
    /** The name of the port with the Host's {@code bootMac}. */
    public static final String BOOT = "boot0";

    /** A bond of several ports. {@code mode} is spelt as the Linux kernel spells it. */
    public record Bond(String mode, List<Mac> members) {}

    /**
     * A tagged network on a port or a bond.
     *
     * @param link the name of that port or bond
     * @param primary whether this VLAN gets the Host's {@code address}, in place of the boot port beneath it
     */
    public record Vlan(int id, String link, boolean primary) {}

    public List<Mac> ports() {
        return bond != null ? bond.members() : mac != null ? List.of(mac) : List.of();
    }

    /** Returns this interface with the MAC of the boot port filled in, if the Host left that open. */
    Interface knowing(Mac bootPort) {
        return Mac.UNKNOWN.equals(mac) ? new Interface(name, bootPort, bond, vlan, mtu, addresses) : this;
    }
}
