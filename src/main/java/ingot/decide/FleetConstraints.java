package ingot.decide;

import ingot.decide.cluster.ClusterState;
import ingot.decide.drift.ProfileHistory;
import ingot.decide.failure.FailureAction;
import ingot.status.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The results of the fleet-wide decisions, as they apply to one host.
 *
 * @param conflicts the names of the other records that claim this host's machine
 * @param heldDigest the digest of the confirmation that the host waits for; null if it is not held
 * @param failureAction what to do about the host's failure; null until that has been compared with other hosts'
 *     failures
 * @param cancelledBy the failed host because of which no install may start; null if installs may start
 * @param slotFree whether {@code maxInstalling} leaves room for this host's install
 * @param burnSlotFree whether {@code maxBurningIn} leaves room in the rack of a host that waits for its burn-in
 * @param disruptionWait why the host may not go out of service yet, or no longer may; null if nothing is known against
 *     it
 * @param clusters the state of each cluster, by name; a cluster is missing until its first decision
 */
public record FleetConstraints(
        List<String> conflicts,
        @Nullable String heldDigest,
        @Nullable FailureAction failureAction,
        @Nullable String cancelledBy,
        boolean slotFree,
        boolean burnSlotFree,
        @Nullable Finding disruptionWait,
        Map<String, ClusterState> clusters,
        ProfileHistory profileHistory) {}
