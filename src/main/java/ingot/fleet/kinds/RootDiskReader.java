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
import ingot.fleet.syntax.Type.Text;
import ingot.fleet.syntax.Values;

/** Reads a Host's root-disk hints. */
final class RootDiskReader {
    private static final Field<String> SERIAL = optional("serial", LINE, "The disk's serial number.");
    private static final Field<String> SERIAL_NUMBER = optional("serialNumber", LINE, "Metal3's name for serial.");
    private static final Field<String> WWN = optional("wwn", LINE, "The disk's World Wide Name.");
    private static final Field<String> WWN_WITH_EXTENSION =
            optional("wwnWithExtension", LINE, "The disk's World Wide Name, with its vendor extension.");
    private static final Field<String> WWN_VENDOR_EXTENSION =
            optional("wwnVendorExtension", LINE, "The vendor extension of the disk's World Wide Name.");
    private static final Field<String> DEVICE_NAME = optional(
            "deviceName",
            new Text<>(Formats::device),
            "The disk's name below /dev/, best one in /dev/disk/by-id/ or /dev/disk/by-path/.");
    private static final Field<String> HCTL = optional(
            "hctl",
            new Text<>(RootDiskReader::hctl),
            "The disk's SCSI address: host, channel, target and LUN, like 0:2:0:0.");
    private static final Field<String> MODEL = optional("model", LINE, "A part of the disk's model name.");
    private static final Field<String> VENDOR = optional("vendor", LINE, "A part of the name of the disk's vendor.");
    private static final Field<Integer> MIN_SIZE = optional("minSizeGigabytes", COUNT, "The least size, in GiB.");
    private static final Field<Boolean> ROTATIONAL =
            optional("rotational", FLAG, "True for a spinning disk, false for a solid-state one.");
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
            ROTATIONAL);

    private RootDiskReader() {}

    static void check(Values hints, DocumentProblems problems) {
        if (hints.given(SERIAL) && hints.given(SERIAL_NUMBER)) {
            problems.error(
                    hints.placeOf(SERIAL_NUMBER),
                    "rootDisk.serialNumber is another name for rootDisk.serial; keep one");
        }
    }

    static RootDisk of(Values hints) {
        Integer minSize = hints.get(MIN_SIZE);
        return new RootDisk(
                hints.get(hints.given(SERIAL) ? SERIAL : SERIAL_NUMBER),
                hints.get(WWN),
                hints.get(DEVICE_NAME),
                hints.get(MODEL),
                minSize == null ? null : Long.valueOf(minSize.longValue()),
                hints.get(ROTATIONAL),
                new RootDisk.Scsi(
                        hints.get(HCTL),
                        hints.get(VENDOR),
                        hints.get(WWN_WITH_EXTENSION),
                        hints.get(WWN_VENDOR_EXTENSION)));
    }

    private static String hctl(String text) {
        if (text.matches("\\d{1,20}(:\\d{1,20}){3}")) return text;
        throw new InvalidValue(Spelling.cantBe(text) + "; write host, channel, target and LUN, like \"0:2:0:0\"");
    }
}
