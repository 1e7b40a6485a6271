package ingot.decide.plan;

import ingot.fleet.DesiredState;
import ingot.status.Reason;
import ingot.status.file.FleetFile;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What pushing a revision would do, as far as the status in the repository can tell.
 *
 * @param steps the steps, the most harmful first
 * @param unchanged how many valid hosts have no step, including those that stay excluded, paused or blocked
 * @param confirmation the digest that confirms all held steps; null if none is held
 * @param mayNeedConfirmation whether hosts that ingot has not seen yet could take the revision over
 *     {@code confirmAbove}
 * @param unprotected the hosts that are given secrets, and have no address by which to tell them from other callers
 */
public record Plan(
        List<Step> steps,
        int unchanged,
        @Nullable String confirmation,
        boolean mayNeedConfirmation,
        List<String> unprotected) {

    public enum Verb {
        WIPE,
        ERASE,
        INSTALL,
        DRAIN,
        FLASH,
        RESCUE,
        REBOOT,
        POWER_OFF,
        POWER_ON,
        STAGE_BIOS,
        CHANGE_PASSWORD,
        READMIT,
        FORGET,
        RENAME,
        HOLD
    }

    public enum Certainty {
        /** The step happens unless a BMC, the network or the image fails. */
        WILL,
        MAY
    }

    /**
     * One thing that happens to one host.
     *
     * @param disk the keys of the disks that are written, or a text that begins with "not known"; null if no disk is
     *     written
     * @param confirmation the digest that lets this step alone go ahead; null unless the step is {@code held}
     * @param foreignData whether the held step destroys data that ingot did not write, so that a bare
     *     {@code ingot confirm} leaves it held
     */
    public record Step(
            String host,
            Verb action,
            Certainty certainty,
            boolean held,
            @Nullable String disk,
            String why,
            @Nullable String confirmation,
            boolean foreignData) {
        public Step(String host, Verb action, Certainty certainty, boolean held, @Nullable String disk, String why) {
            this(host, action, certainty, held, disk, why, null, false);
        }

        public static Step hold(String host, Certainty certainty, @Nullable Reason reason, String message) {
            return new Step(host, Verb.HOLD, certainty, false, null, reason + ": " + message);
        }

        public boolean destroysData() {
            return action == Verb.WIPE || action == Verb.ERASE;
        }
    }

    public static Plan of(
            DesiredState desired, Map<String, HostRecord> records, @Nullable FleetFile fleet, Instant now) {
        PlannedReadmissions readmissions = PlannedReadmissions.of(desired, records);
        return new Planner(readmissions.desired(), records, fleet, now).plan(readmissions.steps());
    }
}
