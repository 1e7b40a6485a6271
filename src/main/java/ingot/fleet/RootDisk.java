package ingot.fleet;

import org.jspecify.annotations.Nullable;

/** Hints that choose the root disk. A disk must match every hint that is given. */
public record RootDisk(
        @Nullable String serial,
        @Nullable String wwn,
        @Nullable String deviceName,
        @Nullable String model,
        @Nullable Long minSizeGigabytes,
        @Nullable Boolean rotational) {
    public static final RootDisk ANY = new RootDisk(null, null, null, null, null, null);
}
