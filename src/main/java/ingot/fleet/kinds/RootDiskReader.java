package ingot.fleet.kinds;

import static ingot.fleet.kinds.FieldTypes.COUNT;
import static ingot.fleet.kinds.FieldTypes.FLAG;
import static ingot.fleet.kinds.FieldTypes.LINE;
import static ingot.fleet.syntax.Field.optional;

import ingot.fleet.RootDisk;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a Host's root-disk hints. */
final class RootDiskReader {
    private static final Field<List<String>> SERIAL = hint("serial", LINE, "The disk's serial number.");
    private static final Field<List<String>> SERIAL_NUMBER = hint("serialNumber", LINE, "Metal3's name for serial.");
    private static final Field<List<String>> WWN = hint("wwn", LINE, "The disk's World Wide Name.");
    private static final Field<List<String>> WWN_WITH_EXTENSION =
            hint("wwnWithExtension", LINE, "The disk's World Wide Name, with its vendor extension.");
    private static final Field<List<String>> WWN_VENDOR_EXTENSION =
            hint("wwnVendorExtension", LINE, "The vendor extension of the disk's World Wide Name.");
    private static final Field<List<String>> DEVICE_NAME = hint(
            "deviceName",
            new Text<>(Formats::device),
            "The disk's name below /dev/, best one in /dev/disk/by-id/ or /dev/disk/by-path/.");
    private static final Field<List<String>> HCTL = hint(
            "hctl",
            new Text<>(RootDiskReader::hctl),
            "The disk's SCSI address: host, channel, target and LUN, like 0:2:0:0.");
    private static final Field<List<String>> MODEL = hint("model", LINE, "A part of the disk's model name.");
    private static final Field<List<String>> VENDOR = hint("vendor", LINE, "A part of the name of the disk's vendor.");
    private static final Field<Integer> MIN_SIZE = optional("minSizeGigabytes", COUNT, "The least size, in GiB.");
    private static final Field<Boolean> ROTATIONAL =
            optional("rotational", FLAG, "True for a spinning disk, false for a solid-state one.");
    private static final Field<Integer> MAX_SIZE =
            optional("maxSizeGigabytes", new Type.Whole(1), "The greatest size, in GiB.");
    private static final Field<RootDisk.Pick> PICK = optional(
            "pick", Type.Choice.of(RootDisk.Pick.class), "Which disk to take if the hints match more than are needed.");
    private static final Field<Boolean> MIRROR = optional(
            "mirror",
            FLAG,
            "Installs on a RAID1 of the two disks that match. A hint may then list one value for each.");

    private static final List<Field<List<String>>> OF_ONE_DISK =
            List.of(SERIAL, SERIAL_NUMBER, WWN, WWN_WITH_EXTENSION, WWN_VENDOR_EXTENSION, DEVICE_NAME, HCTL);
    static final Struct STRUCT = Struct.of(
            SERIAL,
            SERIAL_NUMBER,
            WWN,
            WWN_WITH_EXTENSION,
            WWN_VENDOR_EXTENSION,
            DEVICE_NAME,
            HCTL,
            MODEL,
            VENDOR,
            MIN_SIZE,
            MAX_SIZE,
            ROTATIONAL,
            PICK,
            MIRROR);

    private RootDiskReader() {}

    private static Field<List<String>> hint(String name, Type<String> type, String description) {
        return optional(name, new Type.OneOrList<>(type), description);
    }

    private static Stream<Field<List<String>>> lists() {
        return Stream.concat(OF_ONE_DISK.stream(), Stream.of(MODEL, VENDOR));
    }

    static void check(Values hints, DocumentProblems problems) {
        if (hints.given(SERIAL) && hints.given(SERIAL_NUMBER)) {
            problems.error(
                    hints.placeOf(SERIAL_NUMBER),
                    "rootDisk.serialNumber is another name for rootDisk.serial; keep one");
        }
        if (hints.get(MIN_SIZE, 0) > hints.get(MAX_SIZE, Integer.MAX_VALUE))
            problems.error(hints.placeOf(MAX_SIZE), "rootDisk.maxSizeGigabytes is below minSizeGigabytes; raise it");
        if (hints.bad(MIRROR)) return;
        lists().forEach(field -> {
            List<String> values = hints.get(field);
            String flaw = values == null ? null : flaw(values, hints.get(MIRROR, false), OF_ONE_DISK.contains(field));
            if (flaw != null) problems.error(hints.placeOf(field), "rootDisk." + field.name() + " " + flaw);
        });
    }

    private static @Nullable String flaw(List<String> values, boolean mirror, boolean ofOneDisk) {
        if (!mirror)
            return values.size() == 1
                    ? null
                    : "is a list, which only a mirror takes; give one value, or add mirror: true";
        if (values.isEmpty() || values.size() > 2) return "must list two values, one for each disk of the mirror";
        boolean oneDisk = values.size() == 1 || values.get(0).equalsIgnoreCase(values.get(1));
        return ofOneDisk && oneDisk ? "matches one disk, and a mirror needs two; list both, as [FIRST, SECOND]" : null;
    }

    static RootDisk of(Values hints) {
        boolean listed = lists().anyMatch(field -> hints.get(field, List.of()).size() > 1);
        return of(hints, 0, listed ? of(hints, 1, null) : null);
    }

    private static RootDisk of(Values hints, int disk, @Nullable RootDisk second) {
        return new RootDisk(
                item(hints, hints.given(SERIAL) ? SERIAL : SERIAL_NUMBER, disk),
                item(hints, WWN, disk),
                item(hints, DEVICE_NAME, disk),
                item(hints, MODEL, disk),
                size(hints, MIN_SIZE),
                hints.get(ROTATIONAL),
                new RootDisk.Scsi(
                        item(hints, HCTL, disk),
                        item(hints, VENDOR, disk),
                        item(hints, WWN_WITH_EXTENSION, disk),
                        item(hints, WWN_VENDOR_EXTENSION, disk)),
                new RootDisk.Choice(size(hints, MAX_SIZE), hints.get(PICK), hints.get(MIRROR, false), second));
    }

    /** Returns a hint for one of the disks. A single value goes for both. */
    private static @Nullable String item(Values hints, Field<List<String>> field, int disk) {
        List<String> values = hints.get(field);
        return values == null ? null : values.get(Math.min(disk, values.size() - 1));
    }

    private static @Nullable Long size(Values hints, Field<Integer> field) {
        Integer size = hints.get(field);
        return size == null ? null : Long.valueOf(size.longValue());
    }

    private static String hctl(String text) {
        if (text.matches("\\d{1,20}(:\\d{1,20}){3}")) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write host, channel, target and LUN, like \"0:2:0:0\"");
    }
}
