package ingot.fleet;

import org.jspecify.annotations.Nullable;

/** Hints that choose the root disk. A disk must match every hint that is given. */
public record RootDisk(
        @Nullable String serial,
        @Nullable String wwn,
        @Nullable String deviceName,
        @Nullable String model,
        @Nullable Long minSizeGigabytes,
        @Nullable Boolean rotational,
        Scsi scsi) {
    public static final RootDisk ANY = new RootDisk(null, null, null, null, null, null, RootDisk.Scsi.ANY);

    /** The hints that come from the SCSI layer. Linux shows SATA, SAS and RAID disks all as SCSI disks. */
    public record Scsi(
            @Nullable String hctl,
            @Nullable String vendor,
            @Nullable String wwnWithExtension,
            @Nullable String wwnVendorExtension) {
        public static final Scsi ANY = new Scsi(null, null, null, null);
    }
}
