package ingot.boot;

import ingot.fleet.Ipv4;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the boot service listens. A port of 0 stands for any free one.
 *
 * @param address an IPv4 address of this machine; with {@code advertised}, 0.0.0.0 for all of them
 * @param port plain HTTP; TLS is on the next port
 * @param networkInterface where DHCP is answered; by default the interface that holds {@code address}
 * @param files the directory with the loaders, the kernel and the initrd
 * @param dhcpPort on any port but 67, only {@code address} is bound and replies go to the sender, and a proxy takes a
 *     free port in place of 4011
 * @param tftpPort negative for no TFTP
 * @param tftpBlockSize the most that a client is granted
 * @param advertised where hosts reach the HTTP ports, if not at {@code address}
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
    /** An address that outlives this daemon. TLS is on the next port there too. */
    public record Advertised(String address, int port) {}

    /** Fits a tunnel's MTU, and suits firmware that asks for more than it can take. */
    public static final int TFTP_BLOCK_SIZE = 1024;

    public BootSettings(
            String address,
            int port,
            DhcpMode dhcp,
            @Nullable String networkInterface,
            Path files,
            int dhcpPort,
            int tftpPort) {
        this(address, port, dhcp, networkInterface, files, dhcpPort, tftpPort, TFTP_BLOCK_SIZE, null);
    }

    public boolean listensEverywhere() {
        return address.equals("0.0.0.0");
    }

    /** What hosts are told, once HTTP listens on that port. */
    public Advertised told(int httpPort) {
        return advertised == null ? new Advertised(address, httpPort) : advertised;
    }

    /** Throws a {@link BootException} for settings that can work on no machine. */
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
