package ingot.decide.discovery;

import ingot.decide.drift.InputChanges;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Discovery;
import ingot.fleet.Host;
import ingot.fleet.Ipv4;
import ingot.status.host.HostRecord;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Finds the addresses of the networks' pools that nothing in the repository has. */
public final class AddressPools {
    private final Set<String> taken = new HashSet<>();

    public AddressPools(DesiredState desired, Map<String, HostRecord> records) {
        taken.addAll(desired.policy().bootProxies());
        KnownMachines.bmcs(desired, records).forEach(bmc -> taken.add(bmc.host()));
        desired.discovery().bmcs().forEach(bmcs -> bmcs.range().addresses().forEach(taken::add));
        for (Discovery.Pool pool : desired.discovery().pools()) {
            Stream.ofNullable(pool.network().gateway()).forEach(taken::add);
            taken.addAll(pool.network().dns());
        }
        for (Cluster cluster : desired.clusters().values())
            Stream.ofNullable(cluster.controlPlane().endpoint()).forEach(endpoint -> take(endpoint, ":"));
        for (Host host : desired.hosts().values()) {
            Stream.ofNullable(host.address()).forEach(taken::add);
            host.interfaces().forEach(each -> each.addresses().forEach(address -> take(address, "/")));
        }
        // A host keeps the address that it was installed with, also once its Host is changed or removed.
        for (HostRecord record : records.values()) {
            if (record.declared() != null)
                Stream.ofNullable(record.declared().address()).forEach(taken::add);
            Stream.ofNullable(InputChanges.installedAddress(record)).forEach(taken::add);
        }
    }

    private void take(String addressAndMore, String separator) {
        taken.add(addressAndMore.split(separator, 2)[0]);
    }

    /** Returns the free addresses for Hosts, the lowest first. */
    public Stream<String> forHosts(Discovery.Pool pool) {
        return pool.range().addresses().filter(address -> !taken.contains(address));
    }

    /** Returns the free addresses for inspections. They come from the top, so that a new Host seldom gets one in use. */
    Stream<String> forInspections(Discovery.Pool pool) {
        return LongStream.iterate(
                        pool.range().last(), number -> number >= pool.range().first(), number -> number - 1)
                .mapToObj(Ipv4::text)
                .filter(address -> !taken.contains(address));
    }
}
