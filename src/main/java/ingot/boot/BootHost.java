package ingot.boot;

import ingot.fleet.Architecture;
import ingot.fleet.BootFallback;
import ingot.fleet.Mac;
import ingot.fleet.Network;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the boot service needs to know about a declared host, or about an unknown machine that is to be inspected.
 *
 * @param mac the port that boots, or {@link Mac#UNKNOWN}
 * @param installer the settings for the host's installer, or null while the host must not be offered the installer
 */
public record BootHost(
        String name,
        Mac mac,
        @Nullable String address,
        @Nullable Network network,
        @Nullable InstallerOffer installer,
        BootFallback fallback,
        Architecture architecture) {
    /** The kernel argument with which the installer only reports, and refuses every order to write. */
    public static final String INSPECT_ONLY = "ingot.inspect=1";

    /**
     * The settings that an installer gets on its kernel command line.
     *
     * @param attempt the attempt's id, in hex digits
     * @param token the secret that the installer sends with each call, in hex digits
     * @param staticAddress whether an installer that boots from the network must take the host's {@code address} and
     *     ask no DHCP server
     * @param signed whether x86-64 UEFI firmware is given shim and GRUB, in place of iPXE
     * @param arguments the kernel arguments that follow from the host's documents
     */
    public record InstallerOffer(
            String attempt, String token, boolean staticAddress, boolean signed, List<String> arguments) {}

    /** Returns this host as it is known to another of its ports. */
    public BootHost on(Mac port) {
        return new BootHost(name, port, address, network, installer, fallback, architecture);
    }

    /** Whether this is no host, but a machine that is to be inspected. */
    public boolean unknown() {
        return installer != null && installer.arguments().contains(INSPECT_ONLY);
    }
}
