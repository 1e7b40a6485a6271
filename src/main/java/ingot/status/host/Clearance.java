package ingot.status.host;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The go-ahead for a step that disturbs a host. A step gets one by staying within {@code confirmAbove}, or from a
 * person's confirmation.
 *
 * @param of the digest of the step
 * @param epoch the epoch of the daemon that gave the clearance
 * @param confirmed the targets that a person was shown, and agreed to
 * @param hints the digest of the root-disk hints at that time; null if no disk was confirmed
 */
public record Clearance(
        String of,
        long epoch,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Target> confirmed,
        @Nullable String hints) {
    public Clearance(String of, long epoch) {
        this(of, epoch, List.of(), null);
    }

    public boolean covers(Target target) {
        return confirmed.stream().anyMatch(each -> each.covers(target));
    }

    public Clearance without(Predicate<Target> spent) {
        List<Target> left = confirmed.stream().filter(spent.negate()).toList();
        return new Clearance(of, epoch, left, left.stream().anyMatch(Target::onDisk) ? hints : null);
    }
}
