package ingot.fleet;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a host's hardware must have and withstand. None of it is an input of the install, so a change reinstalls nothing.
 *
 * @param bios the attribute values as they were typed. The Host's values override its Profile's
 * @param burnIn how long the hardware is tested before the first install; null if it is not
 */
public record HardwareSpec(
        SortedMap<String, String> bios,
        Requires requires,
        @Nullable Duration burnIn,
        List<FirmwareSpec> firmware) {
    public static final HardwareSpec NONE =
            new HardwareSpec(Collections.emptySortedMap(), new Requires(0, 0, 0, 0), null, List.of());

    /** The minimum hardware, where 0 means no minimum. Only disks of {@code diskGiB} or more count as {@code disks}. */
    public record Requires(int cpus, int memoryGiB, int disks, int diskGiB) {}

    private static final Pattern SECRET = Pattern.compile("(?i)pass[ _-]?(word|wd|phrase)|pwd|secret");
    private static final Pattern SWITCH =
            Pattern.compile("(?i)(en|dis)abled?|(un)?locked|true|false|on|off|yes|no|\\d{1,2}");

    /** Returns whether a BIOS attribute may be a password. A switch such as {@code PasswordStatus: Locked} is not. */
    public static boolean mayBePassword(String name, String value) {
        return SECRET.matcher(name).find() && !SWITCH.matcher(value).matches();
    }
}
