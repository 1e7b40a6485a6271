package ingot.sim;

import ingot.fleet.BmcAddress.Protocol;
import ingot.fleet.BootMode;
import java.util.List;

/**
 * What a {@link Rack} holds. Hosts are numbered from 1, and fill the racks in order.
 *
 * @param protocols the kinds of BMC, which the hosts take in turn
 * @param sharedSecret whether all BMCs have the secret {@code bmc}, and not one each
 * @param seed for the choice of what is lost
 */
public record RackPlan(int hosts, int racks, List<Protocol> protocols, boolean sharedSecret, Pace pace, long seed) {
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
        protocols = List.copyOf(protocols);
    }

    /** Quick hosts, at most 12 to a rack, with every kind of BMC and a secret each. */
    public static RackPlan of(int hosts) {
        return new RackPlan(hosts, (hosts - 1) / HOSTS_PER_RACK + 1, List.of(Protocol.values()), false, Pace.QUICK, 1);
    }

    public RackPlan withRacks(int count) {
        return new RackPlan(hosts, count, protocols, sharedSecret, pace, seed);
    }

    public RackPlan withProtocols(Protocol... kinds) {
        return new RackPlan(hosts, racks, List.of(kinds), sharedSecret, pace, seed);
    }

    public RackPlan withSharedSecret() {
        return new RackPlan(hosts, racks, protocols, true, pace, seed);
    }

    public RackPlan withPace(Pace other) {
        return new RackPlan(hosts, racks, protocols, sharedSecret, other, seed);
    }

    public RackPlan withSeed(long other) {
        return new RackPlan(hosts, racks, protocols, sharedSecret, pace, other);
    }

    /** What is settled about a host before it exists. */
    record Slot(String name, String rack, String address, Protocol protocol, BootMode bootMode, String secret) {}

    Slot slot(int number) {
        int index = number - 1;
        String digits = String.valueOf(number);
        String name = "node-" + "0".repeat(String.valueOf(Math.max(hosts, 10)).length() - digits.length()) + digits;
        return new Slot(
                name,
                "r" + (index * racks / hosts + 1),
                Manifests.address(index),
                protocols.get(index % protocols.size()),
                number % BIOS_EVERY == 0 ? BootMode.BIOS : BootMode.UEFI,
                sharedSecret ? "bmc" : "bmc-" + name);
    }
}
