package ingot.decide;

import ingot.decide.bmc.BmcView;
import ingot.decide.identity.CallerIdentity;
import ingot.status.report.BootEvent;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What this process has seen of a host. None of it outlives the process.
 *
 * @param since when the current deadline began
 * @param pushed the attempt, its permit and the install are in the remote, by a push that followed a fetch which began
 *     after they were recorded
 * @param exclusionLanded the host's exclusion has been in the remote, so a missing file means that someone deleted it
 * @param refused a call with the host's token that was turned away since the last decision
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
     * @param otherPort another MAC that the BMC lists, which asked to boot
     * @param whole this process began the attempt or saw its machine still off, so the boot service was there for all of it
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
