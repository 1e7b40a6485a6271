package ingot.fleet.kinds;

import ingot.fleet.Discovery;
import ingot.fleet.Ipv4;
import ingot.fleet.Network;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the Fleet's networks, checks that they don't overlap, and finds the network of an address. */
public final class NetworkReader {
    private record Declared(Ipv4.Block block, Network network) {}

    private final TreeMap<Long, Declared> byFirst = new TreeMap<>();
    private final List<Discovery.Pool> pools = new ArrayList<>();

    void add(Values values, DocumentProblems problems) {
        Ipv4.Block block = values.get(FleetFields.CIDR);
        if (block == null) return;
        String gateway = values.get(FleetFields.GATEWAY);
        if (gateway != null && !block.usable(Ipv4.number(gateway))) {
            problems.error(
                    values.placeOf(FleetFields.GATEWAY),
                    "the gateway " + gateway + " is not a host address in " + block.cidr() + "; correct one of them");
        }
        Map.Entry<Long, Declared> below = byFirst.floorEntry(block.last());
        if (below != null && below.getValue().block().last() >= block.first()) {
            problems.error(
                    values.placeOf(FleetFields.CIDR),
                    block.cidr() + " overlaps " + below.getValue().block().cidr() + "; declare each network once");
            return;
        }
        Network network = new Network(
                block.cidr(), gateway, values.get(FleetFields.DNS, List.of()), values.get(FleetFields.DOMAIN));
        byFirst.put(block.first(), new Declared(block, network));
        Ipv4.Range pool = values.get(FleetFields.POOL);
        if (pool == null) return;
        if (block.usable(pool.first()) && block.usable(pool.last())) pools.add(new Discovery.Pool(network, pool));
        else
            problems.error(
                    values.placeOf(FleetFields.POOL),
                    "the pool " + pool + " is not among the host addresses of " + block.cidr()
                            + "; correct one of them");
    }

    List<Discovery.Pool> pools() {
        return List.copyOf(pools);
    }

    /**
     * Returns the network that contains a host's address, or null if the Fleet declares no networks.
     *
     * @throws InvalidValue if the address is in none of the networks, or is not one that a host can have
     */
    @Nullable
    Network of(String address) {
        if (byFirst.isEmpty()) return null;
        long number = Ipv4.number(address);
        Map.Entry<Long, Declared> below = byFirst.floorEntry(number);
        if (below == null || !below.getValue().block().contains(number)) {
            throw new InvalidValue("is in none of the Fleet's networks; correct it, or add its network");
        }
        Network network = below.getValue().network();
        if (!below.getValue().block().usable(number) || address.equals(network.gateway())) {
            throw new InvalidValue(
                    "is the network, broadcast or gateway address of " + network.cidr() + "; choose another");
        }
        return network;
    }
}
