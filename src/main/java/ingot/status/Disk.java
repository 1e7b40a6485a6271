package ingot.status;

import org.jspecify.annotations.Nullable;

/**
 * A disk as the installer sees it.
 *
 * @param name such as {@code /dev/sda}; it holds for one boot only
 * @param byPath the name below {@code /dev/disk/by-path}, with that prefix
 * @param holdsData false only if the installer could read the disk and found nothing on it
 */
public record Disk(
        String name,
        long sizeBytes,
        @Nullable String model,
        @Nullable String serial,
        @Nullable String wwn,
        @Nullable String byPath,
        boolean rotational,
        boolean holdsData,
        @Nullable Stamp stamp) {}
