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

/** The daemon's address on the interface where it answers DHCP. */
record DhcpInterface(String address, int prefixLength) {
    /** The boot address if the chosen interface holds it, or else one that stays with that interface. */
    static DhcpInterface find(String address, @Nullable String interfaceName, String floating) {
        List<NetworkInterface> all;
        try {
            all = NetworkInterface.networkInterfaces().toList();
        } catch (SocketException e) {
            throw new BootException("Can't list the network interfaces: " + e.getMessage() + ".");
        }
        List<DhcpInterface> links = all.stream()
                .filter(candidate ->
                        interfaceName == null || candidate.getName().equals(interfaceName))
                .flatMap(candidate -> candidate.getInterfaceAddresses().stream())
                .filter(held -> held.getAddress() instanceof Inet4Address)
                .map(DhcpInterface::of)
                .toList();
        for (DhcpInterface link : links) {
            if (link.address().equals(address)) return link;
        }
        if (interfaceName == null)
            throw new BootException("No network interface holds the boot address " + address + ".");
        if (!links.isEmpty()) return steadiest(links, floating);
        throw new BootException("There is no network interface %s with an IPv4 address. This machine has: %s."
                .formatted(
                        interfaceName,
                        all.stream().map(NetworkInterface::getName).sorted().collect(Collectors.joining(", "))));
    }

    /** kube-vip and keepalived add each address that they move as a /32, and the JDK lists the newest first. */
    static DhcpInterface steadiest(List<DhcpInterface> links, String floating) {
        return Collections.min(
                links,
                Comparator.comparing((DhcpInterface link) -> link.address().equals(floating))
                        .thenComparing(link -> link.prefixLength() == 32));
    }

    private static DhcpInterface of(InterfaceAddress held) {
        return new DhcpInterface(held.getAddress().getHostAddress(), held.getNetworkPrefixLength());
    }
}
