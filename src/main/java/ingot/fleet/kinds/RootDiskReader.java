package ingot.fleet.kinds;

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
    private static final Text<String> LINE = new Text<>(Formats::line);

    private static final Field<String> SERIAL = optional("serial", LINE);
    private static final Field<String> SERIAL_NUMBER = optional("serialNumber", LINE);
    private static final Field<String> WWN = optional("wwn", LINE);
    private static final Field<String> WWN_WITH_EXTENSION = optional("wwnWithExtension", LINE);
    private static final Field<String> WWN_VENDOR_EXTENSION = optional("wwnVendorExtension", LINE);
    private static final Field<String> DEVICE_NAME = optional("deviceName", new Text<>(Formats::device));
    private static final Field<String> HCTL = optional("hctl", new Text<>(RootDiskReader::hctl));
    private static final Field<String> MODEL = optional("model", LINE);
    private static final Field<String> VENDOR = optional("vendor", LINE);
    private static final Field<Integer> MIN_SIZE = optional("minSizeGigabytes", Schema.COUNT);
    private static final Field<Boolean> ROTATIONAL = optional("rotational", Schema.FLAG);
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
        throw new InvalidValue(
                "can't be " + Spelling.quote(text) + "; write host, channel, target and LUN, like \"0:2:0:0\"");
    }
}
