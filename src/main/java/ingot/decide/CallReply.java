package ingot.decide;

import ingot.decide.wipe.WipeRules;
import ingot.fleet.ControlPlane;
import ingot.status.host.Membership;
import ingot.status.host.Stamp;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The answer to a call from an installer or an installed system. It is sent only after the record has been saved. */
public sealed interface CallReply {
    enum Simple implements CallReply {
        WAIT,
        REBOOT,
        POWER_OFF,
        DONE
    }

    /**
     * Tells the host to found its cluster or to join it, as the membership says. The reconciler adds the keys and the
     * token.
     *
     * @param tokenId the public half of the host's bootstrap token; null if the host founds the cluster
     * @param authorities which files of the cluster's authorities the host is given
     * @param slot the host's position among the control-plane hosts, counted from 0
     * @param upgrade whether the host brings a new Kubernetes version to the control plane
     * @param readOnlyUsr whether any control-plane host is set up by Ignition, and so can't write to /usr
     */
    record Join(
            Membership membership,
            ControlPlane controlPlane,
            @Nullable String tokenId,
            Predicate<String> authorities,
            int slot,
            boolean upgrade,
            boolean readOnlyUsr)
            implements CallReply {}

    record Write(WipeRules.Allowed allowed, Stamp stamp) implements CallReply {}

    record Erase(WipeRules.Allowed allowed) implements CallReply {}

    record BurnIn(Duration duration) implements CallReply {}

    record Rescue(List<String> sshKeys) implements CallReply {}

    record Probe(String endpoint) implements CallReply {}

    record Reset(String run) implements CallReply {}
}
