package ingot.status.report;

import ingot.status.host.DiskMark;
import ingot.status.host.Stamp;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A disk as the installer sees it.
 *
 * @param name the kernel's name, such as {@code /dev/sda}, which may differ at the next boot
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
        @Nullable Stamp stamp,
        Details details) {
    /**
     * The further facts about a disk that root-disk hints and confirmations need.
     *
     * @param shortWwn the WWN without its vendor extension
     * @param otherSerials udev's spellings of the serial
     * @param links the disk's names below {@code /dev/disk/by-id} and {@code by-path}, with those prefixes
     * @param signatures the types of file system and volume on the disk and its partitions, as blkid names them; sorted
     * @param mark null unless the disk's first MiB contains a mark and nothing else
     */
    public record Details(
            @Nullable String hctl,
            @Nullable String vendor,
            @Nullable String shortWwn,
            @Nullable String wwnWithExtension,
            @Nullable String wwnVendorExtension,
            List<String> otherSerials,
            List<String> links,
            Access access,
            List<String> signatures,
            @Nullable DiskMark mark) {
        public static final Details NONE =
                new Details(null, null, null, null, null, List.of(), List.of(), Access.NORMAL, List.of(), null);
    }

    public enum Access {
        NORMAL,
        /** The disk is removable and read-only, as a BMC's virtual media are. */
        MEDIUM,
        UNREADABLE
    }
}
