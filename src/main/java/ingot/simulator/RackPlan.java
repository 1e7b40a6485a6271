package ingot.simulator;

import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BootMode;
import java.util.List;

/**
 * Describes the hosts of a {@link Rack}. Hosts are numbered from 1, and fill the racks in order.
 *
 * @param protocols the BMC protocols, which are given to the hosts in turn
 * @param sharedSecret whether all BMCs share the secret {@code bmc}; if false, each has its own
 * @param seed seeds the random choice of which packets are lost
 * @param vendors the BMC vendors, which are given to the hosts in turn; a vendor that lacks a host's protocol replaces
 *     it with its own
 */
public record RackPlan(
        int hosts,
        int racks,
        List<Protocol> protocols,
        boolean sharedSecret,
        Pace pace,
        long seed,
        List<Vendor> vendors) {
    private static final int MOST_HOSTS = 10_000;
    private static final int HOSTS_PER_RACK = 12;
    private static final int BIOS_EVERY = 4;

    public RackPlan {
        if (hosts < 1 || hosts > MOST_HOSTS)
            throw new IllegalArgumentException(
                    "A simulated rack has 1 to " + MOST_HOSTS + " hosts, not " + hosts + ".");
        if (racks < 1 || racks > hosts)
            throw new IllegalArgumentException(hosts + " hosts can't fill " + racks + " racks.");
        if (protocols.isEmpty()) throw new IllegalArgumentException("The hosts need at least one kind of BMC.");
        if (vendors.isEmpty()) throw new IllegalArgumentException("The BMCs need at least one vendor.");
        protocols = List.copyOf(protocols);
        vendors = List.copyOf(vendors);
    }

    /** Returns a plan for quick hosts, at most 12 to a rack, with every BMC protocol and a secret for each host. */
    public static RackPlan of(int hosts) {
        return new RackPlan(
                hosts,
                (hosts - 1) / HOSTS_PER_RACK + 1,
                List.of(Protocol.values()),
                false,
                Pace.QUICK,
                1,
                List.of(Vendor.PLAIN));
    }

    public RackPlan withRacks(int count) {
        return new RackPlan(hosts, count, protocols, sharedSecret, pace, seed, vendors);
    }

    public RackPlan withProtocols(Protocol... kinds) {
        return new RackPlan(hosts, racks, List.of(kinds), sharedSecret, pace, seed, vendors);
    }

    public RackPlan withSharedSecret() {
        return new RackPlan(hosts, racks, protocols, true, pace, seed, vendors);
    }

    public RackPlan withPace(Pace other) {
        return new RackPlan(hosts, racks, protocols, sharedSecret, other, seed, vendors);
    }

    public RackPlan withVendors(Vendor... kinds) {
        return new RackPlan(hosts, racks, protocols, sharedSecret, pace, seed, List.of(kinds));
    }

    /** The facts about one host that the plan fixes before the host is created. */
    record Slot(
            String name,
            String rack,
            String address,
            Protocol protocol,
            Vendor vendor,
            BootMode bootMode,
            String secret) {}

    Slot slot(int number) {
        int index = number - 1;
        String digits = String.valueOf(number);
        String name = "node-" + "0".repeat(String.valueOf(Math.max(hosts, 10)).length() - digits.length()) + digits;
        Vendor vendor = vendors.get(index % vendors.size());
        return new Slot(
                name,
                "r" + (index * racks / hosts + 1),
                Manifests.address(index),
                vendor.protocol(protocols.get(index % protocols.size())),
                vendor,
                number % BIOS_EVERY == 0 ? BootMode.BIOS : BootMode.UEFI,
                sharedSecret ? "bmc" : "bmc-" + name);
    }
}
