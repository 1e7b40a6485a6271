package ingot.status.host;

import org.jspecify.annotations.Nullable;

/** As the vendor spells them. */
public record FirmwareVersions(
        @Nullable String bios, @Nullable String bmc) {
    public static final FirmwareVersions UNKNOWN = new FirmwareVersions(null, null);

    /** With its holes filled from the other. Absent if neither knows anything. */
    public @Nullable FirmwareVersions over(@Nullable FirmwareVersions other) {
        FirmwareVersions both = other == null
                ? this
                : new FirmwareVersions(bios != null ? bios : other.bios, bmc != null ? bmc : other.bmc);
        return both.equals(UNKNOWN) ? null : both;
    }
}
