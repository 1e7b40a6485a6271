package ingot.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.fleet.Problem;
import ingot.status.host.HostRecord;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code status} of {@code status/fleet.yaml}.
 *
 * @param observedDigest a digest of the documents that were read, so that a checkout can tell whether the status is
 *     behind
 * @param disturbed how many running hosts the observed revision has been allowed to reboot, power off or wipe
 * @param counts the number of declared hosts, under the key {@code hosts}, followed by the number in each phase
 * @param trust null if the daemon runs without {@code --allowed-signers}
 */
public record FleetStatus(
        String observedRevision,
        String observedDigest,
        int disturbed,
        Map<String, Integer> counts,
        List<Problem> problems,
        @Nullable Held held,
        @Nullable CommitTrust trust) {

    public static final FleetStatus NONE = new FleetStatus("", "", 0, Map.of(), List.of(), null, null);

    public FleetStatus with(@Nullable CommitTrust next) {
        return new FleetStatus(observedRevision, observedDigest, disturbed, counts, problems, held, next);
    }

    /** Returns the reasons why the daemon does not follow the tip of a branch, if there are any. */
    public List<CommitTrust.Refused> refusals() {
        return trust == null ? List.of() : trust.refused();
    }

    /** The steps that wait for a confirmation. {@code digest} confirms them all. */
    public record Held(String digest, List<HeldAction> actions) {}

    /**
     * One step that waits for a confirmation.
     *
     * @param digest the digest that confirms this step alone; null in a status of 0.1.0
     * @param targets sentences that name what the step would harm; null in a status of 0.1.0
     * @param foreignData whether the step destroys data that ingot did not write
     */
    public record HeldAction(
            String host,
            String action,
            @Nullable String digest,
            @Nullable String targets,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean foreignData) {}

    public static Map<String, Integer> count(Collection<HostRecord> declared) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        counts.put("hosts", declared.size());
        for (Phase phase : Phase.values()) counts.put(phase.toString(), 0);
        for (HostRecord record : declared) counts.merge(record.phase().toString(), 1, Integer::sum);
        return counts;
    }
}
