package ingot.fleet.kinds;

import ingot.fleet.HardwareSpec;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.Field;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Struct;
import ingot.fleet.syntax.Type;
import ingot.fleet.syntax.Values;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and checks the fields that make a host's {@link HardwareSpec}. */
final class HardwareSpecReader {
    private static final int MOST_ATTRIBUTES = 1000;

    private static final Pattern NAME = Pattern.compile("[!-~]([ -~]{0,126}[!-~])?");

    private static final Pattern VALUE = Pattern.compile("\\P{Cc}{0,256}");

    private static final Field<Integer> CPUS = Field.optional("cpus", new Type.Whole(1), "CPU sockets.");

    private static final Field<Integer> MEMORY = Field.optional("memoryGiB", new Type.Whole(1), "Memory, in GiB.");

    private static final Field<Integer> DISKS =
            Field.optional("disks", new Type.Whole(1), "How many disks the installer must see.");

    private static final Field<Integer> DISK_SIZE =
            Field.optional("diskGiB", new Type.Whole(1), "Only disks of this size in GiB, or more, count.");

    static final Field<Values> REQUIRES = Field.optional(
            "requires",
            Struct.of(CPUS, MEMORY, DISKS, DISK_SIZE),
            "The least that a machine must have to be installed.");

    static final Field<Values> BIOS = Field.optional(
            "bios",
            new Type.MapOf(HardwareSpecReader::name, value -> value),
            "BIOS attributes by the BMC's names. Changes are staged for the next boot.");

    static final Field<Values> HOST_BIOS = BIOS.withDescription(
            "BIOS attributes by the BMC's names, over its profile's. Changes are staged for the next boot.");

    private static final Field<Duration> DURATION =
            Field.required("duration", FieldTypes.DURATION, "How long the test runs, such as 30m.");
    static final Field<Values> BURN_IN = Field.optional(
            "burnIn", Struct.of(DURATION), "Tests the processors, the memory and the disks before the first install.");

    private HardwareSpecReader() {}

    private static String name(String text) {
        if (NAME.matcher(text).matches()) return text;
        throw new InvalidValue("can't have the name " + Spelling.quote(text)
                + "; write it as the BMC does, in up to 128 ASCII characters");
    }

    /** Checks the BIOS attributes. No message quotes a value, since it may be a password. */
    static void check(Values spec, DocumentProblems problems) {
        Map<String, Values.Slot> slots = spec.section(BIOS).slots();
        if (slots.size() > MOST_ATTRIBUTES)
            problems.error(
                    spec.placeOf(BIOS),
                    "bios has more than " + MOST_ATTRIBUTES + " attributes; list only those that matter");
        new TreeMap<>(slots).forEach((name, slot) -> {
            if (!(slot.value() instanceof String value)) return;
            if (HardwareSpec.mayBePassword(name, value))
                problems.error(
                        slot.place(),
                        "bios." + name
                                + " looks like a password, which must not be in Git; remove it, and set it at the BMC");
            else if (!VALUE.matcher(value).matches())
                problems.error(slot.place(), "bios." + name + " must be one line of up to 256 characters; shorten it");
        });
    }

    static HardwareSpec of(Values host, @Nullable Values profile) {
        Values profileSpec = profile == null ? Values.none(host.place()) : profile;
        SortedMap<String, String> bios =
                host.section(BIOS).over(profileSpec.section(BIOS), BIOS).all(String.class);
        Values requires = profileSpec.section(REQUIRES);
        int diskGiB = requires.get(DISK_SIZE, 0);
        var hardware = new HardwareSpec(
                Collections.unmodifiableSortedMap(bios),
                new HardwareSpec.Requires(
                        requires.get(CPUS, 0),
                        requires.get(MEMORY, 0),
                        requires.get(DISKS, diskGiB > 0 ? 1 : 0),
                        diskGiB),
                profileSpec.section(BURN_IN).get(DURATION),
                FirmwareReader.of(profileSpec));
        return hardware.equals(HardwareSpec.NONE) ? HardwareSpec.NONE : hardware;
    }
}
