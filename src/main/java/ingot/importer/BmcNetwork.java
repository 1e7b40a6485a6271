package ingot.importer;

import ingot.fleet.BmcAddress;
import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import ingot.fleet.read.ForeignYaml;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The network of {@code --bmc-network}, from which BMCs that are known only by their MAC get their addresses. */
public final class BmcNetwork {
    /** Routers, switches and the daemon tend to have the lowest addresses. */
    private static final int FIRST_IN_LARGE = 10;

    final Subnet subnet;
    private final long start;

    private BmcNetwork(Subnet subnet, long start) {
        this.subnet = subnet;
        this.start = start;
    }

    /** Parses a network. If its address is not the network's own, addresses are handed out from that one upwards. */
    public static BmcNetwork parse(String cidr) {
        String[] parts = cidr.split("/", 2);
        Subnet subnet = parts.length == 2 ? Subnet.around(parts[0], parts[1]) : null;
        if (subnet == null || subnet.length() > 30)
            throw new IllegalArgumentException("write an IPv4 network of /30 or larger, like 198.51.100.0/24");
        long given = Ipv4.number(parts[0]);
        return new BmcNetwork(
                subnet, given != subnet.first() ? given : given + (subnet.length() < 28 ? FIRST_IN_LARGE : 2));
    }

    boolean contains(BmcAddress address) {
        return Ipv4.isAddress(address.host()) && subnet.contains(Ipv4.number(address.host()));
    }

    /** Gives an address to each BMC that has only a MAC, and returns whether any BMC gets its address from ingot. */
    boolean assign(List<ImportedHost> hosts, DestinationFolder destination) {
        Set<String> used = new HashSet<>();
        Map<String, String> leased = new HashMap<>();
        // Invalid hosts count too, because the hosts of an earlier import are invalid until their network is declared.
        for (YamlWalker host : destination.hosts()) {
            used.add(host.text("spec", "address"));
            String address = bmcHost(host.text("spec", "bmc", "address"));
            used.add(address);
            // The BMC's address identifies the machine, so a second import must give a MAC the same address again.
            if (Ipv4.isAddress(address))
                Mac.parse(host.text("spec", "bmc", "mac")).ifPresent(mac -> leased.put(mac.text(), address));
        }
        for (YamlWalker network : destination.networks()) {
            used.add(network.text("gateway"));
            network.at("dns").items().forEach(server -> used.add(server.text()));
        }
        for (ImportedHost host : hosts) {
            if (host.spec.get("address") instanceof String address) used.add(address);
            if (host.spec.get("bmc.address") instanceof BmcAddress bmc) used.add(bmc.host());
            if (host.subnet != null && host.subnet.gateway() != null) used.add(host.subnet.gateway());
        }

        boolean any = false;
        long next = start;
        for (ImportedHost host : hosts) {
            if (!(host.spec.get("bmc.mac") instanceof Mac mac)) continue;
            if (host.has("bmc.address")) {
                host.note("the BMC gets its address from ingot; run serve with --dhcp server");
                any = true;
                continue;
            }
            while (used.contains(Ipv4.text(next))) next++;
            String address = leased.get(mac.text());
            if (address == null && next >= subnet.last()) {
                host.missing("bmc.address", "is missing, since --bmc-network has no address left; give a larger one");
                continue;
            }
            host.set("bmc.address", address != null ? address : Ipv4.text(next++));
            host.note(
                    "the BMC gets its address from ingot; run serve with --dhcp server, and keep other machines off the addresses from "
                            + Ipv4.text(start) + " on");
            any = true;
        }
        return any;
    }

    private static String bmcHost(String address) {
        try {
            return ((BmcAddress) ForeignYaml.hostValue("bmc.address", address)).host();
        } catch (ForeignYaml.Unfit e) {
            return "";
        }
    }
}
