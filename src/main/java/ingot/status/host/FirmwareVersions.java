package ingot.status.host;

import ingot.fleet.FirmwareSpec;
import org.jspecify.annotations.Nullable;

/** The versions of a machine's BIOS and BMC firmware, as the vendor spells them. */
public record FirmwareVersions(
        @Nullable String bios, @Nullable String bmc) {
    public static final FirmwareVersions UNKNOWN = new FirmwareVersions(null, null);

    /** Returns these versions with any missing one taken from {@code other}, or null if neither knows a version. */
    public @Nullable FirmwareVersions over(@Nullable FirmwareVersions other) {
        FirmwareVersions both = other == null
                ? this
                : new FirmwareVersions(bios != null ? bios : other.bios, bmc != null ? bmc : other.bmc);
        return both.equals(UNKNOWN) ? null : both;
    }

    public @Nullable String of(FirmwareSpec.Part part) {
        return part == FirmwareSpec.Part.BIOS ? bios : bmc;
    }
}
