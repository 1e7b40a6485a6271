package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.status.FleetFile;
import ingot.status.HostRecord;
import ingot.status.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What pushing a revision would do, as far as its status can tell.
 *
 * @param steps the gravest first
 * @param confirmation the digest that the held steps need
 * @param mayNeedConfirmation hosts that ingot has not seen yet could take the revision over {@code confirmAbove}
 */
public record Plan(
        List<Step> steps, int unchanged, @Nullable String confirmation, boolean mayNeedConfirmation) {

    public enum Verb {
        WIPE,
        ERASE,
        INSTALL,
        DRAIN,
        POWER_OFF,
        POWER_ON,
        STAGE_BIOS,
        FORGET,
        RENAME,
        HOLD
    }

    public enum Certainty {
        /** Unless a BMC, the network or the image fails. */
        WILL,
        MAY
    }

    /** {@code held} says that it waits for the confirmation. */
    public record Step(
            String host,
            Verb action,
            Certainty certainty,
            boolean held,
            @Nullable String disk,
            String why) {
        static Step hold(String host, Certainty certainty, @Nullable Reason reason, String message) {
            return new Step(host, Verb.HOLD, certainty, false, null, reason + ": " + message);
        }

        public boolean destroysData() {
            return action == Verb.WIPE || action == Verb.ERASE;
        }
    }

    public static Plan of(
            DesiredState desired, Map<String, HostRecord> records, @Nullable FleetFile fleet, Instant now) {
        return new Planner(desired, records, fleet, now).plan();
    }
}
