package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterHost;
import ingot.status.host.Membership;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a host is given in order to found its cluster or to join it. */
final class JoinCredentials {
    private JoinCredentials() {}

    /**
     * Chooses among the files of the cluster's authorities. A worker gets no key, and only the certificate {@code
     * ca.crt}.
     */
    static Predicate<String> authorities(Membership membership) {
        return file -> membership.controlPlane() || file.equals("ca.crt");
    }

    /** Returns the public half of the host's bootstrap token, or null for the founder, which needs none. */
    static @Nullable String tokenId(Membership membership) {
        return membership.step() == Membership.Step.FOUNDING
                ? null
                : ClusterHost.tokenId(requireNonNull(membership.run()));
    }
}
