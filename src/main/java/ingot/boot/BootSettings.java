package ingot.boot;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the boot service listens. A port of 0 stands for any free one.
 *
 * @param address the IPv4 address at which hosts reach the daemon
 * @param port plain HTTP; TLS is on the next port
 * @param networkInterface where DHCP is answered; by default the interface that holds {@code address}
 * @param files the directory with the loaders, the kernel and the initrd
 * @param dhcpPort on any port but 67, only {@code address} is bound and replies go to the sender, and a proxy takes a
 *     free port in place of 4011
 * @param tftpPort negative for no TFTP
 * @param tftpBlockSize the most that a client is granted
 */
public record BootSettings(
        String address,
        int port,
        DhcpMode dhcp,
        @Nullable String networkInterface,
        Path files,
        int dhcpPort,
        int tftpPort,
        int tftpBlockSize) {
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
        this(address, port, dhcp, networkInterface, files, dhcpPort, tftpPort, TFTP_BLOCK_SIZE);
    }
}
