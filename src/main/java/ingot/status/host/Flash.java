package ingot.status.host;

import com.fasterxml.jackson.annotation.JsonInclude;
import ingot.fleet.FirmwareSpec;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The latest update of one part's firmware.
 *
 * @param plan what is flashed, and where
 * @param upload the id of the upload, and what the BMC showed before it; null until the step {@code WRITING}
 * @param task the driver's name for the BMC's task; null if none is known
 * @param unheard how many earlier uploads the BMC is known never to have received
 * @param failure why the update failed, or is overdue; null unless it has or is
 */
public record Flash(
        Plan plan,
        Step step,
        @Nullable Upload upload,
        @Nullable String task,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int unheard,
        @Nullable Failed failure) {

    /**
     * The update as a confirmation names it.
     *
     * @param bmc the address of the BMC
     * @param from the version that the BMC showed
     * @param first whether the file has yet to work on any machine of this model
     */
    public record Plan(
            FirmwareSpec.Part part,
            String bmc,
            String model,
            String from,
            String version,
            String checksum,
            boolean first) {

        /** Identifies the hosts that share the fate of this file. */
        public String rollout() {
            return String.join("\n", part.name(), model.toLowerCase(Locale.ROOT), version, checksum);
        }

        public Plan asFirst(boolean isFirst) {
            return new Plan(part, bmc, model, from, version, checksum, isFirst);
        }
    }

    public record Upload(String id, String baseline) {}

    /** {@code retry} is the time of the retry answer that was in the repository at the failure, if there was one. */
    public record Failed(String message, @Nullable String retry) {}

    public enum Step {
        /** The file is verified, and the host waits for the hosts that go before it. */
        DUE,
        /** The host may ask for its clearance and its turn. */
        OFFERED,
        /** The machine is being shut down, so that its BIOS can be written. */
        STOPPING,
        /** The BMC may have the file. */
        WRITING,
        /** The machine is to be switched on, or the BMC restarted, so that the firmware takes effect. */
        ACTIVATING,
        /** The new version has yet to show. */
        APPLYING,
        /** The new version shows, and the BMC must now answer steadily for a while. */
        SETTLING,
        ENDED
    }

    public static Flash due(Plan plan) {
        return new Flash(plan, Step.DUE, null, null, 0, null);
    }

    /** Whether the BMC may be writing or applying the firmware. */
    public boolean underWay() {
        return step.compareTo(Step.WRITING) >= 0 && step != Step.ENDED;
    }

    /** Whether the host has been offered the update, and has not finished it. */
    public boolean wanted() {
        return step != Step.DUE && step != Step.ENDED;
    }

    public Flash at(Step next) {
        return new Flash(plan, next, upload, task, unheard, failure);
    }

    public Flash offered(boolean first) {
        return new Flash(plan.asFirst(first), Step.OFFERED, null, null, unheard, null);
    }

    public Flash uploading(Upload begun) {
        return new Flash(plan, Step.WRITING, begun, null, unheard, null);
    }

    public Flash watching(String found) {
        return new Flash(plan, step, upload, found, unheard, failure);
    }

    /** Returns this update as it starts over, after an upload that never reached the BMC. */
    public Flash again() {
        return new Flash(plan, Step.OFFERED, null, null, unheard + 1, null);
    }

    public Flash failing(@Nullable Failed why) {
        return new Flash(plan, step, upload, task, unheard, why);
    }
}
