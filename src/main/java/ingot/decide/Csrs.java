package ingot.decide;

import ingot.fleet.Host;
import ingot.status.ClusterChange;
import ingot.status.ClusterRecord;
import ingot.status.ClusterView.Csr;
import ingot.status.Finding;
import ingot.status.Membership.Step;
import ingot.status.Reason;
import ingot.status.Text;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Approves the kubelets' requests that the inventory vouches for, and says of every other why it stays pending. */
final class Csrs {
    private static final String NODE = "system:node:";
    private static final String NODES = "system:nodes";
    private static final String BOOTSTRAP = "system:bootstrap:";
    private static final int LISTED = 20;

    private Csrs() {}

    static void judge(ClusterTurn t) {
        Map<String, Seat> byUser = new HashMap<>();
        for (Seat seat : t.seats) {
            if (seat.membership() != null) byUser.put(NODE + seat.node(), seat);
            if (seat.tokenId() != null) byUser.put(BOOTSTRAP + seat.tokenId(), seat);
        }
        // An unanswered kubelet asks again under a new name every quarter of an hour. The first stands for all.
        Map<List<String>, ClusterRecord.PendingCsr> listed = new HashMap<>();
        t.r.pendingCsrs.forEach(csr -> listed.put(List.of(csr.requestor(), csr.why()), csr));
        Map<List<String>, ClusterRecord.PendingCsr> pending = new HashMap<>();
        for (Csr csr : t.view.csrs()) {
            Seat seat = byUser.get(csr.username());
            String why = csr.approved()
                    ? "It is approved, but has not been signed. Check the controller manager."
                    : objection(csr, seat);
            if (why == null) why = t.chore("approve " + csr.uid(), new ClusterChange.Approve(csr.name(), csr.uid()));
            // Most are gone within a moment, by Kubernetes' own approval or signature.
            if (why == null) continue;
            List<String> kind = List.of(Text.plain(csr.username()), Text.plain(why));
            if (!t.in.lingering().contains(csr.uid()) && !listed.containsKey(kind)) continue;
            var first = new ClusterRecord.PendingCsr(Text.plain(csr.name()), kind.get(0), kind.get(1));
            String name = pending.computeIfAbsent(kind, key -> listed.getOrDefault(key, first))
                    .name();
            if (seat != null && csr.username().startsWith(BOOTSTRAP))
                t.obstacles.put(
                        seat.name(), new Finding(Reason.CSR_PENDING, "Its request " + name + " is pending. " + why));
        }
        t.r.pendingCsrs = pending.values().stream()
                .sorted(Comparator.comparing(ClusterRecord.PendingCsr::name))
                .limit(LISTED)
                .toList();
    }

    /** Absent if the request is to be approved. {@code seat} is the host that its requestor stands for. */
    static @Nullable String objection(Csr csr, @Nullable Seat seat) {
        boolean byToken = csr.username().startsWith(BOOTSTRAP);
        if (seat == null) {
            return byToken
                    ? "Its token is not that of a host in its join window."
                    : "Its requestor is no host of this cluster.";
        }
        if (seat.excluded()) return seat.name() + " is excluded.";
        Host host = seat.host();
        if (host == null || !seat.managed())
            return seat.name() + " is paused, invalid or no longer declared in this cluster.";
        if (csr.flaw() != null) return csr.flaw();
        if (!csr.commonNames().equals(List.of(NODE + seat.node())))
            return "It asks for the name %s, and %s may only be %s."
                    .formatted(String.join(", ", csr.commonNames()), seat.name(), NODE + seat.node());
        if (!csr.organisations().equals(List.of(NODES))) return "It asks for other groups than " + NODES + ".";
        Set<String> usages = new TreeSet<>(csr.usages());
        // Only a kubelet with an RSA key asks for it.
        usages.remove("key encipherment");
        if (!usages.equals(Set.of("digital signature", csr.serving() ? "server auth" : "client auth")))
            return "It asks for other usages than a kubelet's.";
        return csr.serving() ? ofServing(csr, seat, host, byToken) : ofClient(csr, byToken);
    }

    private static @Nullable String ofClient(Csr csr, boolean byToken) {
        if (!byToken) return "It is a renewal, which Kubernetes approves through the role selfnodeclient.";
        if (!csr.groups().contains(ClusterChange.TOKEN_GROUP)) return "Its token is not one of ingot's.";
        boolean named = csr.otherNames()
                || !csr.dnsNames().isEmpty()
                || !csr.addresses().isEmpty();
        return named ? "It asks for alternative names, which a client certificate may not have." : null;
    }

    private static @Nullable String ofServing(Csr csr, Seat seat, Host host, boolean byToken) {
        if (byToken || !csr.groups().contains(NODES))
            return "Only the Node itself may ask for its serving certificate.";
        if (!seat.inside() && !seat.at(Step.JOINING)) return seat.name() + " has not joined.";
        if (csr.otherNames()) return "It asks for a name that is neither a DNS name nor an address.";
        if (csr.dnsNames().isEmpty() && csr.addresses().isEmpty()) return "It asks for no name.";
        Set<String> names = new HashSet<>(Set.of(seat.node()));
        if (host.network() != null
                && host.network().domain() != null
                && !seat.node().contains("."))
            names.add(seat.node() + "." + host.network().domain());
        List<String> extra = Stream.concat(
                        csr.dnsNames().stream().filter(name -> !names.contains(name.toLowerCase(Locale.ROOT))),
                        csr.addresses().stream().filter(address -> !address.equals(host.address())))
                .toList();
        return extra.isEmpty()
                ? null
                : "It asks for %s, which %s does not declare.".formatted(Text.names(extra), seat.name());
    }
}
