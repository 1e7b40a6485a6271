package ingot.decide;

import ingot.decide.wipe.WipeRules;
import ingot.fleet.ControlPlane;
import ingot.status.host.Membership;
import ingot.status.host.Stamp;
import org.jspecify.annotations.Nullable;

/** The answer to a machine's call. It is sent only once the record is durable. */
public sealed interface CallReply {
    enum Simple implements CallReply {
        WAIT,
        REBOOT,
        POWER_OFF,
        DONE
    }

    /**
     * Found the cluster or join it, as the record's membership says. The loop adds the keys and the token.
     *
     * @param tokenId the public half of the host's bootstrap token; null if the host founds the cluster
     * @param allAuthorities the host is given the keys of the cluster's authorities, and not only the certificate {@code ca.crt}
     * @param slot the host's place among the control-plane hosts, from 0
     * @param upgrade the host brings a new version to the control plane
     * @param readOnlyUsr one of the control-plane hosts is set up by Ignition, and so can't write to /usr
     */
    record Join(
            Membership membership,
            ControlPlane controlPlane,
            @Nullable String tokenId,
            boolean allAuthorities,
            int slot,
            boolean upgrade,
            boolean readOnlyUsr)
            implements CallReply {}

    record Write(WipeRules.Allowed allowed, Stamp stamp) implements CallReply {}

    record Erase(WipeRules.Allowed allowed) implements CallReply {}

    record Probe(String endpoint) implements CallReply {}

    record Reset(String run) implements CallReply {}
}
