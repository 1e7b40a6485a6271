package ingot.boot.dhcp;

import ingot.boot.BootException;
import java.net.Inet4Address;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The daemon's address on the network interface where it answers DHCP. */
record DhcpInterface(String address, int prefixLength) {
    /**
     * Returns the boot address if the chosen interface has it, and otherwise the most stable address of that interface.
     *
     * @param floating the advertised address, which may move to another machine
     */
    static DhcpInterface find(String address, @Nullable String interfaceName, String floating) {
        List<NetworkInterface> all;
        try {
            all = NetworkInterface.networkInterfaces().toList();
        } catch (SocketException e) {
            throw new BootException("Can't list the network interfaces: " + e.getMessage() + ".");
        }
        List<DhcpInterface> addresses = all.stream()
                .filter(candidate ->
                        interfaceName == null || candidate.getName().equals(interfaceName))
                .flatMap(candidate -> candidate.getInterfaceAddresses().stream())
                .filter(assigned -> assigned.getAddress() instanceof Inet4Address)
                .map(DhcpInterface::of)
                .toList();
        for (DhcpInterface link : addresses) {
            if (link.address().equals(address)) return link;
        }
        if (interfaceName == null)
            throw new BootException("No network interface has the boot address " + address + ".");
        if (!addresses.isEmpty()) return mostStable(addresses, floating);
        throw new BootException("There is no network interface '%s' with an IPv4 address. This machine has: %s."
                .formatted(
                        interfaceName,
                        all.stream().map(NetworkInterface::getName).sorted().collect(Collectors.joining(", "))));
    }

    /**
     * Returns the address that is least likely to move to another machine. The first one listed won't do, since the JDK
     * lists the newest first. kube-vip and keepalived add each address that they move as a /32.
     */
    static DhcpInterface mostStable(List<DhcpInterface> addresses, String floating) {
        return Collections.min(
                addresses,
                Comparator.comparing((DhcpInterface link) -> link.address().equals(floating))
                        .thenComparing(link -> link.prefixLength() == 32));
    }

    private static DhcpInterface of(InterfaceAddress assigned) {
        return new DhcpInterface(assigned.getAddress().getHostAddress(), assigned.getNetworkPrefixLength());
    }
}
