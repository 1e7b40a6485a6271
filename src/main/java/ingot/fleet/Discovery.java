package ingot.fleet;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the Fleet looks for machines that no Host declares, and what {@code ingot accept} gives them.
 *
 * @param networkBoot whether an unknown machine that boots from the network is inspected
 * @param hostsHaveCredentials whether {@code hostDefaults} names a Secret for the BMCs
 * @param frozen whether the repository has an error that may hide a host, its BMC or its password. Discovery then
 *     keeps what it has found, and looks for nothing more
 */
public record Discovery(
        List<BmcRange> bmcs, boolean networkBoot, List<Pool> pools, boolean hostsHaveCredentials, boolean frozen) {
    public static final Discovery NONE = new Discovery(List.of(), false, List.of(), false, false);

    /** Addresses at which there may be BMCs. {@code first} says how to reach the first, and so any of them. */
    public record BmcRange(Ipv4.Range range, BmcSpec first) {
        public BmcSpec at(String address) {
            return new BmcSpec(first.address().at(address), first.credentials(), first.tls(), null, first.tuning());
        }

        public boolean has(BmcAddress address) {
            return range.contains(address.host())
                    && at(address.host()).address().equals(address);
        }
    }

    /** The addresses of a network that ingot may give out. */
    public record Pool(Network network, Ipv4.Range range) {}

    public boolean on() {
        return networkBoot || !bmcs.isEmpty();
    }

    public @Nullable BmcRange rangeOf(BmcAddress address) {
        return bmcs.stream().filter(range -> range.has(address)).findFirst().orElse(null);
    }

    public Discovery freeze() {
        return new Discovery(bmcs, networkBoot, pools, hostsHaveCredentials, true);
    }
}
