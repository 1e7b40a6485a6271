package ingot.fleet;

import org.jspecify.annotations.Nullable;

/**
 * The firmware that a Profile declares for one part of a machine.
 *
 * @param model the model that this is for, as the BMC names it; null if the Profile names none
 * @param file the file to flash, whose checksum is a digest; null if a difference is only to be reported
 */
public record FirmwareSpec(Part part, @Nullable String model, String version, Profile.@Nullable Image file) {

    /** The parts, in the order in which they are flashed. Some machines skip other updates after one of their BMC. */
    public enum Part {
        BIOS,
        BMC
    }
}
