package ingot.decide.cluster.kubeadm;

import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.CsrApproval;
import ingot.decide.cluster.CsrApproval.Verdict;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView.Csr;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges requests for a first certificate, each of which must come with the bootstrap token of its own host. */
final class TokenRequests {
    private static final String BOOTSTRAP = "system:bootstrap:";

    private TokenRequests() {}

    static Function<Csr, @Nullable Verdict> judge(ClusterContext context) {
        Map<String, ClusterHost> byUser = new HashMap<>();
        for (ClusterHost clusterHost : context.hosts) {
            if (clusterHost.tokenId() != null) byUser.put(BOOTSTRAP + clusterHost.tokenId(), clusterHost);
        }
        return csr -> {
            ClusterHost clusterHost = byUser.get(csr.username());
            return new Verdict(clusterHost, objection(csr, clusterHost));
        };
    }

    private static @Nullable String objection(Csr csr, @Nullable ClusterHost clusterHost) {
        if (clusterHost == null) {
            return csr.username().startsWith(BOOTSTRAP)
                    ? "The request's token does not belong to a host that is joining now."
                    : CsrApproval.STRANGER;
        }
        String why = CsrApproval.ofFirst(csr, clusterHost);
        return why != null || csr.groups().contains(ClusterChange.TOKEN_GROUP)
                ? why
                : "The request's token is not one of ingot's.";
    }
}
