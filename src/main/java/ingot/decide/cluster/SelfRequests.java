package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.CsrApproval.Verdict;
import ingot.fleet.Cluster;
import ingot.fleet.ControlPlane;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.Csr;
import ingot.status.host.Membership;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Judges requests for the first certificate of a host that joins by itself. All such hosts share the requestor's
 * credentials, so only the time and the name tie a request to one. The host's record takes a single request as its own,
 * and that request is approved once the record is pushed.
 */
final class SelfRequests {
    private static final Duration CLOCK_TOLERANCE = Duration.ofSeconds(10);

    private SelfRequests() {}

    static Function<Csr, @Nullable Verdict> judge(ClusterContext context) {
        Map<String, ClusterHost> members = CsrApproval.byUser(context);
        return csr -> {
            String name = csr.commonNames().isEmpty() ? "" : csr.commonNames().get(0);
            // A kubelet that adds a domain to the host's name is refused, and that host should say so.
            ClusterHost member = members.getOrDefault(name, members.get(name.split("\\.", 2)[0]));
            if (member == null)
                return new Verdict(null, "The request is not for a host that was installed for this cluster.");
            String why = objection(csr, member, context.cluster, context.view);
            boolean taken =
                    csr.uid().equals(requireNonNull(member.membership()).run()) && context.knownToAnyDaemon(member);
            return why != null || taken ? new Verdict(member, why) : null;
        };
    }

    /** Returns the request that the host may take as its own, or null. A kubelet waits only for its newest. */
    static @Nullable Csr choose(ClusterHost member, Cluster cluster, ClusterView view) {
        return view.csrs().stream()
                .filter(csr -> objection(csr, member, cluster, view) == null)
                .max(Comparator.comparing(Csr::created))
                .orElse(null);
    }

    private static @Nullable String objection(Csr csr, ClusterHost member, Cluster cluster, ClusterView view) {
        if (!((ControlPlane.External) cluster.controlPlane()).requestors().contains(csr.username()))
            return "The request comes from " + csr.username() + ", which the Cluster's requestors don't list.";
        String why = CsrApproval.ofFirst(csr, member);
        if (why != null) return why;
        Membership membership = requireNonNull(member.membership());
        if (!member.trying() || !member.at(Membership.Step.REGISTERED)) return member.name() + " is not joining now.";
        if (membership.run() != null && !membership.run().equals(csr.uid()))
            return "ingot approves one request for each join, and has taken another. If this one is the host's, approve it with kubectl.";
        if (view.nodes().containsKey(member.node())) return "The cluster has that Node already.";
        boolean early = membership.since() == null
                || csr.created().isBefore(membership.since().minus(CLOCK_TOLERANCE));
        return early
                ? "The request is older than the host's install, by the API server's clock. A kubelet asks again within 15 minutes."
                : null;
    }
}
