package ingot.decide;

import ingot.decide.cluster.ClusterState;
import ingot.decide.drift.ProfileHistory;
import ingot.decide.failure.FailureAction;
import ingot.status.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the decisions over the whole fleet mean for one host.
 *
 * @param conflicts the other records that claim its machine
 * @param heldDigest the confirmation that it waits for
 * @param failureAction on its failure; absent until that has been weighed against the others'
 * @param cancelledBy the failed host for whose sake no install starts
 * @param disruptionWait why it may not go out of service yet, or no longer may
 * @param clusters by name; one is missing until it has been decided for
 */
public record FleetConstraints(
        List<String> conflicts,
        @Nullable String heldDigest,
        @Nullable FailureAction failureAction,
        @Nullable String cancelledBy,
        boolean slotFree,
        @Nullable Finding disruptionWait,
        Map<String, ClusterState> clusters,
        ProfileHistory profileHistory) {}
