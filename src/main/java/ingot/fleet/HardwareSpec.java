package ingot.fleet;

import java.util.Collections;
import java.util.SortedMap;
import java.util.regex.Pattern;

/**
 * What the documents ask of the machine itself. Neither part is an input of the install, so neither rolls a host.
 *
 * @param bios attribute values as they were typed: the host's over its profile's
 */
public record HardwareSpec(SortedMap<String, String> bios, Requires requires) {
    public static final HardwareSpec NONE = new HardwareSpec(Collections.emptySortedMap(), new Requires(0, 0, 0, 0));

    /** The least of each, or 0. Only disks of {@code diskGiB} or more count. */
    public record Requires(int cpus, int memoryGiB, int disks, int diskGiB) {}

    private static final Pattern SECRET = Pattern.compile("(?i)pass[ _-]?(word|wd|phrase)|pwd|secret");
    private static final Pattern SWITCH =
            Pattern.compile("(?i)(en|dis)abled?|(un)?locked|true|false|on|off|yes|no|\\d{1,2}");

    /** Settings about passwords, such as {@code PasswordStatus: Locked}, are none. */
    public static boolean mayBePassword(String name, String value) {
        return SECRET.matcher(name).find() && !SWITCH.matcher(value).matches();
    }
}
