package ingot.importer;

import ingot.fleet.Ipv4;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An IPv4 network, as the inventory describes it. */
record Subnet(long first, int length, @Nullable String gateway, List<String> dns) {
    /**
     * Returns the network that contains an address, or null if the address or the mask is not valid. The mask is either
     * dotted or a prefix length.
     */
    static @Nullable Subnet around(String address, String mask) {
        for (int length = 1; length <= 32 && Ipv4.isAddress(address); length++) {
            long bits = 0xffff_ffffL - (size(length) - 1);
            if (mask.equals(Ipv4.text(bits)) || mask.equals("" + length) || mask.equals("/" + length))
                return new Subnet(Ipv4.number(address) & bits, length, null, List.of());
        }
        return null;
    }

    /** Gives a host the network of its address, with as much of the gateway and name servers as is usable. */
    static void attach(ImportedHost host, String mask, String gateway, List<String> dns) {
        if (!(host.spec.get("address") instanceof String address)) return;
        Subnet subnet = around(address, mask);
        if (subnet == null) {
            host.note(
                    "address has no usable netmask; declare its network in the Fleet, or the installed system uses DHCP");
            return;
        }
        boolean routes = Ipv4.isAddress(gateway) && subnet.contains(Ipv4.number(gateway));
        if (!routes && !gateway.isEmpty())
            host.unmet.add("the gateway, which is no IPv4 address in the host's network");
        if (gateway.isEmpty()) host.note("no gateway came with address; add it to that network in the Fleet");
        List<String> servers = dns.stream().filter(Ipv4::isAddress).toList();
        if (servers.size() < dns.size()) host.unmet.add("name servers that are no IPv4 addresses");
        host.subnet = new Subnet(subnet.first, subnet.length, routes ? gateway : null, servers);
    }

    private static long size(int length) {
        return 1L << (32 - length);
    }

    long last() {
        return first + size(length) - 1;
    }

    boolean contains(long address) {
        return first <= address && address <= last();
    }

    String cidr() {
        return Ipv4.text(first) + "/" + length;
    }
}
