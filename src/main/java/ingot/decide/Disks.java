package ingot.decide;

import ingot.fleet.RootDisk;
import ingot.status.Disk;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells disks apart, and matches them against hints. */
final class Disks {
    private Disks() {}

    /** The most lasting name that the disk has. It is stored. Cheap disks share serials, so it is made unique in its report. */
    static String key(Disk disk, List<Disk> all) {
        if (unique(disk, all, Disk::serial)) return "serial " + disk.serial();
        if (unique(disk, all, Disk::wwn)) return "wwn " + disk.wwn();
        return (unique(disk, all, Disk::byPath) ? disk.byPath() : disk.name()) + " of " + disk.sizeBytes() + " bytes";
    }

    /** Whether the key names the disk itself, and not the place where it was found. */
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

    static boolean matches(RootDisk hints, Disk disk) {
        return (hints.serial() == null || hints.serial().equals(disk.serial()))
                && (hints.wwn() == null
                        || (disk.wwn() != null && wwn(hints.wwn()).equals(wwn(disk.wwn()))))
                && (hints.deviceName() == null
                        || hints.deviceName().equals(disk.name())
                        || hints.deviceName().equals(disk.byPath()))
                && (hints.model() == null
                        || (disk.model() != null && disk.model().contains(hints.model())))
                && (hints.minSizeGigabytes() == null || disk.sizeBytes() >> 30 >= hints.minSizeGigabytes())
                && (hints.rotational() == null || hints.rotational() == disk.rotational());
    }

    private static String wwn(String text) {
        return text.toLowerCase(Locale.ROOT).replaceFirst("^(0x|naa\\.|eui\\.)", "");
    }

    static String describe(List<Disk> disks) {
        return disks.stream().map(Disks::describe).collect(Collectors.joining("; "));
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
                                disk.wwn()));
    }

    static String describe(RootDisk hints) {
        String text = given(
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
                "rotational ",
                hints.rotational());
        return text.isEmpty() ? "the only disk" : text;
    }

    private static String given(@Nullable Object... labelsAndValues) {
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < labelsAndValues.length; i += 2) {
            if (labelsAndValues[i + 1] != null) parts.add("" + labelsAndValues[i] + labelsAndValues[i + 1]);
        }
        return String.join(", ", parts);
    }
}
