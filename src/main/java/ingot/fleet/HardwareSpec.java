package ingot.fleet;

import java.util.Collections;
import java.util.SortedMap;
import java.util.regex.Pattern;

/**
 * The BIOS settings and the minimum hardware that a host must have. Neither is an input of the install, so a change to
 * them reinstalls nothing.
 *
 * @param bios the attribute values as they were typed. The Host's values override its Profile's
 */
public record HardwareSpec(SortedMap<String, String> bios, Requires requires) {
    public static final HardwareSpec NONE = new HardwareSpec(Collections.emptySortedMap(), new Requires(0, 0, 0, 0));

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
