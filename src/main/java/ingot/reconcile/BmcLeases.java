package ingot.reconcile;

import ingot.fleet.BmcSpec.Lease;
import ingot.fleet.Mac;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.HostRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The addresses that DHCP gives to BMCs. They come from the records, so that a broken document takes no address away.
 */
final class BmcLeases {
    private record Claim(Lease lease, boolean valid) {}

    private final Map<String, Claim> byHost = new HashMap<>();

    /**
     * The claims by MAC and then by host. Several hosts can claim one MAC, because the systems of a chassis share a
     * BMC.
     */
    private final Map<String, Map<String, Claim>> claims = new HashMap<>();

    private final Map<String, Lease> served = new ConcurrentHashMap<>();

    /** Returns the lease for that MAC, or null if there is none. Any thread may call this. */
    @Nullable
    Lease of(Mac mac) {
        return served.get(mac.text());
    }

    void update(String host, HostRecord record, boolean valid) {
        DeclaredSpec declared = record.declared();
        // In a conflict between records, the address may belong to another machine.
        boolean withheld = record.has(HostRecord.Mark.UNDECLARED) || record.has(HostRecord.Mark.IN_CONFLICT);
        Lease lease = declared == null || withheld ? null : declared.bmcLease();
        if (lease == null) {
            forget(host);
            return;
        }
        Claim claim = new Claim(lease, valid);
        Claim old = byHost.put(host, claim);
        if (claim.equals(old)) return;
        claims.computeIfAbsent(lease.mac(), mac -> new TreeMap<>()).put(host, claim);
        serve(lease.mac());
        if (old != null && !old.lease().mac().equals(lease.mac())) withdraw(host, old);
    }

    void forget(String host) {
        Claim old = byHost.remove(host);
        if (old != null) withdraw(host, old);
    }

    private void withdraw(String host, Claim old) {
        claims.computeIfPresent(old.lease().mac(), (mac, hosts) -> {
            hosts.remove(host);
            return hosts.isEmpty() ? null : hosts;
        });
        serve(old.lease().mac());
    }

    private void serve(String mac) {
        claims.getOrDefault(mac, Map.of()).values().stream()
                .max(Comparator.comparing(Claim::valid))
                .ifPresentOrElse(claim -> served.put(mac, claim.lease()), () -> served.remove(mac));
    }
}
