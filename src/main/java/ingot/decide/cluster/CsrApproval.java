package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView.Csr;
import ingot.status.host.Membership.Step;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Approves the kubelets' certificate requests that match the declared hosts, and says why each other request stays
 * pending.
 */
public final class CsrApproval {
    public static final String STRANGER = "The requestor is not a host of this cluster.";

    private static final String NODE = "system:node:";
    private static final String NODES = "system:nodes";
    private static final String NOT_THE_NODE = "Only the Node itself may ask for its serving certificate.";
    private static final int LISTED = 20;

    private CsrApproval() {}

    /**
     * The verdict on a request.
     *
     * @param host the host that the request stands for, or null if it stands for none
     * @param why why the request stays pending, or null if it is to be approved
     */
    public record Verdict(
            @Nullable ClusterHost host, @Nullable String why) {}

    /**
     * Judges every pending request.
     *
     * @param first judges a request that does not come from a Node, or returns null to pass over it for now
     */
    public static void judge(ClusterContext context, Function<Csr, @Nullable Verdict> first) {
        Map<String, ClusterHost> nodes = byUser(context);
        // An unanswered kubelet asks again under a new name every quarter of an hour. Only its first request is listed.
        Map<List<String>, ClusterRecord.PendingCsr> listed = new HashMap<>();
        context.draft.pendingCsrs.forEach(csr -> listed.put(List.of(csr.requestor(), csr.why()), csr));
        Map<List<String>, ClusterRecord.PendingCsr> pending = new HashMap<>();
        for (Csr csr : context.view.csrs()) {
            boolean ofNode = csr.username().startsWith(NODE);
            Verdict verdict = ofNode ? ofNode(csr, nodes.get(csr.username())) : first.apply(csr);
            if (verdict == null) continue;
            ClusterHost clusterHost = verdict.host();
            String why = csr.approved()
                    ? "The request is approved, but has not been signed. Check the controller manager."
                    : verdict.why();
            if (why == null)
                why = context.request("approve " + csr.uid(), new ClusterChange.Approve(csr.name(), csr.uid()));
            // Most requests are gone within a moment, because Kubernetes approves or signs them itself. Only those that
            // linger are listed.
            if (why == null) continue;
            List<String> kind = List.of(Text.plain(csr.username()), Text.plain(why));
            if (!context.situation.lingering().contains(csr.uid()) && !listed.containsKey(kind)) continue;
            var entry = new ClusterRecord.PendingCsr(Text.plain(csr.name()), kind.get(0), kind.get(1));
            String name = pending.computeIfAbsent(kind, key -> listed.getOrDefault(key, entry))
                    .name();
            if (clusterHost != null && !ofNode && clusterHost.trying())
                context.obstacles.put(
                        clusterHost.name(),
                        new Finding(
                                Reason.CSR_PENDING, "The host's certificate request " + name + " is pending. " + why));
        }
        context.draft.pendingCsrs = pending.values().stream()
                .sorted(Comparator.comparing(ClusterRecord.PendingCsr::name))
                .limit(LISTED)
                .toList();
    }

    /** Returns the cluster's members by the user names of their Nodes. */
    static Map<String, ClusterHost> byUser(ClusterContext context) {
        Map<String, ClusterHost> members = new HashMap<>();
        for (ClusterHost clusterHost : context.hosts) {
            if (clusterHost.membership() != null) members.put(NODE + clusterHost.node(), clusterHost);
        }
        return members;
    }

    private static Verdict ofNode(Csr csr, @Nullable ClusterHost clusterHost) {
        if (clusterHost == null) return new Verdict(null, STRANGER);
        String why = ofContent(csr, clusterHost);
        if (why == null && !csr.serving())
            why = "The request is a renewal, which Kubernetes approves through the role selfnodeclient.";
        return new Verdict(
                clusterHost, why != null ? why : ofServing(csr, clusterHost, requireNonNull(clusterHost.host())));
    }

    /** Returns why this is not a request for that host's first client certificate and no more, or null if it is. */
    public static @Nullable String ofFirst(Csr csr, ClusterHost clusterHost) {
        String why = ofContent(csr, clusterHost);
        if (why != null) return why;
        if (csr.serving()) return NOT_THE_NODE;
        boolean named = csr.otherNames()
                || !csr.dnsNames().isEmpty()
                || !csr.addresses().isEmpty();
        return named ? "The request asks for alternative names, which a client certificate may not have." : null;
    }

    private static @Nullable String ofContent(Csr csr, ClusterHost clusterHost) {
        if (clusterHost.excluded()) return clusterHost.name() + " is excluded.";
        if (!clusterHost.managed())
            return clusterHost.name() + " is paused, invalid or no longer declared in this cluster.";
        if (csr.flaw() != null) return csr.flaw();
        if (!csr.commonNames().equals(List.of(NODE + clusterHost.node())))
            return "The request asks for the name %s, and %s may only be %s."
                    .formatted(String.join(", ", csr.commonNames()), clusterHost.name(), NODE + clusterHost.node());
        if (!csr.organisations().equals(List.of(NODES))) return "The request asks for other groups than " + NODES + ".";
        Set<String> usages = new TreeSet<>(csr.usages());
        // This usage is optional: only a kubelet with an RSA key asks for it.
        usages.remove("key encipherment");
        if (!usages.equals(Set.of("digital signature", csr.serving() ? "server auth" : "client auth")))
            return "The request asks for other usages than a kubelet's.";
        return null;
    }

    private static @Nullable String ofServing(Csr csr, ClusterHost clusterHost, Host host) {
        if (!csr.groups().contains(NODES)) return NOT_THE_NODE;
        if (!clusterHost.inside() && !clusterHost.at(Step.JOINING)) return clusterHost.name() + " has not joined.";
        if (csr.otherNames()) return "The request asks for a name that is neither a DNS name nor an address.";
        if (csr.dnsNames().isEmpty() && csr.addresses().isEmpty()) return "The request asks for no name.";
        Set<String> names = new HashSet<>(Set.of(clusterHost.node()));
        if (host.network() != null
                && host.network().domain() != null
                && !clusterHost.node().contains("."))
            names.add(clusterHost.node() + "." + host.network().domain());
        List<String> extra = Stream.concat(
                        csr.dnsNames().stream().filter(name -> !names.contains(name.toLowerCase(Locale.ROOT))),
                        csr.addresses().stream().filter(address -> !address.equals(host.address())))
                .toList();
        return extra.isEmpty()
                ? null
                : "The request asks for %s, which %s does not declare."
                        .formatted(Text.names(extra), clusterHost.name());
    }
}
