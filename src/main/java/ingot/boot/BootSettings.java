package ingot.boot;

import ingot.fleet.Ipv4;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Says where the boot service listens. A port of 0 stands for any free port.
 *
 * @param address an IPv4 address of this machine, or 0.0.0.0 for all of them if {@code advertised} is set
 * @param port the port for plain HTTP; TLS is on the next port
 * @param networkInterface the interface on which DHCP is answered, or null for the one that has {@code address}
 * @param files the directory with the loaders, the kernel and the initrd
 * @param dhcpPort the port for DHCP. On any port but 67, only {@code address} is bound, replies go back to the sender,
 *     and a proxy takes a free port in place of 4011
 * @param tftpPort the port for TFTP, or a negative number for no TFTP
 * @param tftpBlockSize the largest block size that a TFTP client is granted
 * @param advertised where hosts reach the HTTP ports, or null if they reach them at {@code address}
 */
public record BootSettings(
        String address,
        int port,
        DhcpMode dhcp,
        @Nullable String networkInterface,
        Path files,
        int dhcpPort,
        int tftpPort,
        int tftpBlockSize,
        @Nullable Advertised advertised) {
    /** The address and HTTP port that hosts are given, which may outlive this daemon. TLS is on the next port. */
    public record Advertised(String address, int port) {}

    /**
     * The default limit for TFTP blocks. This size fits a tunnel's MTU, and suits firmware that asks for larger blocks
     * than it can receive.
     */
    public static final int TFTP_BLOCK_SIZE = 1024;

    public boolean listensEverywhere() {
        return address.equals("0.0.0.0");
    }

    /** Returns the address and port that hosts are given, once HTTP listens on {@code httpPort}. */
    public Advertised told(int httpPort) {
        return advertised == null ? new Advertised(address, httpPort) : advertised;
    }

    /** Throws a {@link BootException} if these settings could not work on any machine. */
    public void check() {
        if (advertised != null
                && (!isOneAddress(advertised.address()) || advertised.port() < 1 || advertised.port() > 65534)) {
            throw new BootException(
                    "--boot-advertise is given to hosts, so it must be one IPv4 address and a port from 1 to 65534, not %s:%d."
                            .formatted(advertised.address(), advertised.port()));
        }
        if (advertised != null && listensEverywhere()) {
            if (dhcp != DhcpMode.OFF && networkInterface == null)
                throw new BootException("With the boot address 0.0.0.0, DHCP needs --interface.");
        } else if (!isOneAddress(address)) {
            throw new BootException(
                    "The boot address is given to hosts, so it must be one IPv4 address of this machine, not " + address
                            + ".");
        }
        if (port < 0 || port > 65534) {
            throw new BootException(
                    "The boot port must be at most 65534, since TLS takes the next one, not " + port + ".");
        }
    }

    private static boolean isOneAddress(String text) {
        return Ipv4.isAddress(text) && !text.startsWith("0.");
    }
}
