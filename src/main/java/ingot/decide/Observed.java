package ingot.decide;

import ingot.decide.bmc.BmcView;
import ingot.decide.identity.CallerIdentity;
import ingot.status.report.BootEvent;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What this process has seen of a host. Nothing here is stored, so a restart loses all of it.
 *
 * @param since when the host's current deadline began
 * @param pushed whether the attempt, its permit and the install are in the remote repository, by a push that followed a
 *     fetch which began after they were recorded
 * @param exclusionLanded whether the host's exclusion has been in the remote repository, so that a missing file means
 *     that someone deleted it
 * @param refused a call with the host's token that was refused since the last decision; null if there was none
 */
public record Observed(
        BmcView bmc,
        Instant since,
        BootEvidence boot,
        boolean pushed,
        boolean exclusionLanded,
        CallerIdentity.@Nullable Refusal refused) {
    /**
     * What the boot service has seen of the attempt.
     *
     * @param otherPort another MAC that the BMC lists and that asked to boot; null if there was none
     * @param whole whether the boot service has seen the whole attempt, because this process began it or saw its
     *     machine still off
     */
    public record BootEvidence(
            Set<BootEvent> events, @Nullable String otherPort, boolean whole) {
        public static final BootEvidence INHERITED = new BootEvidence(Set.of(), null, false);
        public static final BootEvidence NONE = new BootEvidence(Set.of(), null, true);

        public BootEvidence with(BootEvent event) {
            Set<BootEvent> more = EnumSet.of(event);
            more.addAll(events);
            return new BootEvidence(more, otherPort, whole);
        }
    }
}
