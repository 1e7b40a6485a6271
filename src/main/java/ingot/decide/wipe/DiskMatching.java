package ingot.decide.wipe;

import ingot.fleet.RootDisk;
import ingot.status.host.HostRecord;
import ingot.status.report.Disk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells disks apart, and matches them against root-disk hints. */
public final class DiskMatching {
    private DiskMatching() {}

    /**
     * Returns the disk's key, which is the most stable name that no other disk in the report shares (cheap disks do
     * share serials). Keys are stored, so their form must not change.
     */
    public static String key(Disk disk, List<Disk> reported) {
        List<Disk> all = real(reported);
        if (unique(disk, all, Disk::serial)) return "serial " + disk.serial();
        if (unique(disk, all, Disk::wwn)) return "wwn " + disk.wwn();
        return (unique(disk, all, Disk::byPath) ? disk.byPath() : disk.name()) + " of " + disk.sizeBytes() + " bytes";
    }

    /** Whether the key identifies the disk itself, and not the place where the disk was found. */
    static boolean isOwnName(String key) {
        return key.startsWith("serial ") || key.startsWith("wwn ");
    }

    private static boolean unique(Disk disk, List<Disk> all, Function<Disk, @Nullable String> field) {
        String value = field.apply(disk);
        return value != null
                && all.stream()
                                .filter(other -> value.equals(field.apply(other)))
                                .count()
                        == 1;
    }

    /**
     * Returns the disks without virtual media, and without further paths to a disk that another path reaches. Any other
     * unreadable disk stays in the list, or its neighbour would look like the machine's only disk.
     */
    public static List<Disk> real(List<Disk> all) {
        return all.stream()
                .filter(disk -> switch (disk.details().access()) {
                    case NORMAL ->
                        all.stream()
                                .takeWhile(other -> !other.equals(disk))
                                .noneMatch(other -> isOtherPortOf(disk, other));
                    case MEDIUM -> false;
                    case UNREADABLE -> all.stream().noneMatch(other -> isLivePathTo(disk, other));
                })
                .toList();
    }

    /** Does the same, but keeps the path to a disk that the hints match, if they match only one. */
    public static List<Disk> real(List<Disk> all, RootDisk hints) {
        List<Disk> kept = real(all.stream()
                .sorted(Comparator.comparing(disk -> !matches(hints, disk)))
                .toList());
        return all.stream().filter(kept::contains).toList();
    }

    private static boolean isLivePathTo(Disk disk, Disk other) {
        return other.details().access() == Disk.Access.NORMAL
                && disk.wwn() != null
                && disk.wwn().equals(other.wwn())
                && Objects.equals(disk.serial(), other.serial());
    }

    /**
     * Whether both are ports of one SAS disk. Cheap SATA and NVMe disks may share all their names, and taking two disks
     * for one would hide data. So only SCSI disks count, and only if the installer found the same on both.
     */
    private static boolean isOtherPortOf(Disk disk, Disk other) {
        return disk.serial() != null
                && isLivePathTo(disk, other)
                && disk.details().hctl() != null
                && !"ATA".equals(disk.details().vendor())
                && findings(disk).equals(findings(other));
    }

    private static List<Object> findings(Disk disk) {
        return Arrays.asList(
                disk.sizeBytes(),
                disk.holdsData(),
                disk.stamp(),
                disk.details().mark(),
                disk.details().signatures());
    }

    /** Whether the hints identify each disk by itself. A kernel name, a path or a size can pass to another disk. */
    public static boolean namesADisk(RootDisk hints) {
        return hints.alternatives().allMatch(DiskMatching::namesOne);
    }

    private static boolean namesOne(RootDisk hints) {
        return hints.serial() != null
                || hints.wwn() != null
                || hints.scsi().wwnWithExtension() != null
                || (hints.deviceName() != null && hints.deviceName().startsWith("/dev/disk/by-id/"));
    }

    /** Returns the keys of the disks that the hints name, or none if only the installer's report can tell. */
    public static List<String> keysOf(RootDisk hints) {
        return hints.alternatives()
                .filter(each -> each.serial() != null || each.wwn() != null)
                .map(each -> each.serial() != null ? "serial " + each.serial() : "wwn " + each.wwn())
                .toList();
    }

    /**
     * Whether the disk matches all hints, by Metal3's rules: case is ignored, and the model and the vendor need only
     * contain their hints.
     */
    public static boolean matches(RootDisk hints, Disk disk) {
        return hints.alternatives().anyMatch(each -> matchesOne(each, disk));
    }

    /** Whether each item of the hints' lists matches one of the disks. */
    static boolean coverAll(RootDisk hints, List<Disk> disks) {
        return hints.alternatives().allMatch(each -> disks.stream().anyMatch(disk -> matchesOne(each, disk)));
    }

    private static boolean matchesOne(RootDisk hints, Disk disk) {
        Long maxSize = hints.choice().maxSizeGigabytes();
        Disk.Details details = disk.details();
        RootDisk.Scsi scsi = hints.scsi();
        return (isAmong(hints.serial(), disk.serial())
                        || details.otherSerials().stream().anyMatch(other -> isAmong(hints.serial(), other)))
                && isWwn(hints.wwn(), disk.wwn(), details.shortWwn())
                && isWwn(scsi.wwnWithExtension(), details.wwnWithExtension())
                && isWwn(scsi.wwnVendorExtension(), details.wwnVendorExtension())
                && (isAmong(hints.deviceName(), disk.name(), disk.byPath())
                        || details.links().stream().anyMatch(link -> isAmong(hints.deviceName(), link)))
                && isAmong(scsi.hctl(), details.hctl())
                && isPart(hints.model(), disk.model())
                && isPart(scsi.vendor(), details.vendor())
                && (hints.minSizeGigabytes() == null || disk.sizeBytes() >> 30 >= hints.minSizeGigabytes())
                && (maxSize == null || disk.sizeBytes() >> 30 <= maxSize)
                && (hints.rotational() == null || hints.rotational() == disk.rotational());
    }

    private static boolean isAmong(@Nullable String hint, @Nullable String... values) {
        return hint == null || Arrays.stream(values).anyMatch(hint::equalsIgnoreCase);
    }

    private static boolean isPart(@Nullable String hint, @Nullable String value) {
        return hint == null
                || (value != null && value.toLowerCase(Locale.ROOT).contains(hint.toLowerCase(Locale.ROOT)));
    }

    private static boolean isWwn(@Nullable String hint, @Nullable String... values) {
        return hint == null
                || Stream.of(values)
                        .anyMatch(value -> value != null && wwn(value).equals(wwn(hint)));
    }

    private static String wwn(String text) {
        return text.toLowerCase(Locale.ROOT).replaceFirst("^(0x|naa\\.|eui\\.)", "");
    }

    static String describe(List<Disk> disks) {
        return disks.stream().map(DiskMatching::describe).collect(Collectors.joining("; "));
    }

    static String describe(Disk disk) {
        return "%s (%s)"
                .formatted(
                        disk.name(),
                        given(
                                "",
                                Math.round(disk.sizeBytes() / (double) (1 << 30)) + " GiB",
                                "",
                                disk.model(),
                                "serial ",
                                disk.serial(),
                                "wwn ",
                                disk.wwn(),
                                "hctl ",
                                disk.details().hctl(),
                                "vendor ",
                                disk.details().vendor()));
    }

    public static String describe(RootDisk hints) {
        String text = hints.alternatives().map(DiskMatching::describeOne).collect(Collectors.joining(" or "));
        if (hints.choice().pick() != null) return text.isEmpty() ? "the smallest" : "the smallest with " + text;
        return !text.isEmpty() ? text : hints.mirror() ? "the only two disks" : "the only disk";
    }

    private static String describeOne(RootDisk hints) {
        return given(
                "serial ",
                hints.serial(),
                "wwn ",
                hints.wwn(),
                "deviceName ",
                hints.deviceName(),
                "model ",
                hints.model(),
                "minSizeGigabytes ",
                hints.minSizeGigabytes(),
                "maxSizeGigabytes ",
                hints.choice().maxSizeGigabytes(),
                "rotational ",
                hints.rotational(),
                "hctl ",
                hints.scsi().hctl(),
                "vendor ",
                hints.scsi().vendor(),
                "wwnWithExtension ",
                hints.scsi().wwnWithExtension(),
                "wwnVendorExtension ",
                hints.scsi().wwnVendorExtension());
    }

    private static String given(@Nullable Object... labelsAndValues) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < labelsAndValues.length; i += 2) {
            if (labelsAndValues[i + 1] != null) parts.add("" + labelsAndValues[i] + labelsAndValues[i + 1]);
        }
        return String.join(", ", parts);
    }

    /**
     * Returns a warning, with a leading space, that an erasure misses disks which the installer can't see. Returns an
     * empty text if the installer had a driver for every controller.
     */
    public static String unseen(HostRecord record) {
        return record.has(HostRecord.Mark.UNSEEN_DISKS)
                ? " The installer has no driver for one of the machine's storage controllers, so any disk behind that keeps its data."
                : "";
    }
}
