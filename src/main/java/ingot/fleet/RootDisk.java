package ingot.fleet;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hints that choose the root disk. A disk must match every hint that is given. */
public record RootDisk(
        @Nullable String serial,
        @Nullable String wwn,
        @Nullable String deviceName,
        @Nullable String model,
        @Nullable Long minSizeGigabytes,
        @Nullable Boolean rotational,
        Scsi scsi,
        Choice choice) {
    public static final RootDisk ANY =
            new RootDisk(null, null, null, null, null, null, RootDisk.Scsi.ANY, RootDisk.Choice.ONE);

    public enum Pick {
        SMALLEST
    }

    /**
     * How many of the matching disks are used, and which.
     *
     * @param pick null if no more disks may match than are needed
     * @param second the hints with the second item of each list, or null if no hint is a list
     */
    public record Choice(
            @Nullable Long maxSizeGigabytes,
            @Nullable Pick pick,
            boolean mirror,
            @Nullable RootDisk second) {
        public static final Choice ONE = new Choice(null, null, false, null);
    }

    public boolean mirror() {
        return choice.mirror();
    }

    /** Returns how many disks the install is written to. */
    public int count() {
        return mirror() ? 2 : 1;
    }

    /** Returns these hints, and then the second disk's if it has hints of its own. A disk must match one of them. */
    public Stream<RootDisk> alternatives() {
        return Stream.concat(Stream.of(this), Stream.ofNullable(choice.second()));
    }

    /** The hints that come from the SCSI layer. Linux shows SATA, SAS and RAID disks all as SCSI disks. */
    public record Scsi(
            @Nullable String hctl,
            @Nullable String vendor,
            @Nullable String wwnWithExtension,
            @Nullable String wwnVendorExtension) {
        public static final Scsi ANY = new Scsi(null, null, null, null);
    }
}
