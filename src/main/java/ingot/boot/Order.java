package ingot.boot;

import ingot.fleet.Host;
import ingot.fleet.Profile;
import ingot.status.Disk;
import ingot.status.Stamp;
import java.util.List;

/** The answer to a machine's call. */
public sealed interface Order {
    /** Nothing yet: make the same call again. To {@code Working} it means carry on. */
    record Wait() implements Order {}

    /** Write the image with that digest to the disk, then the first-boot data, then the stamp. */
    record Write(Disk disk, Host host, Profile profile, Stamp stamp, String firstBootToken) implements Order {}

    record Wipe(List<Disk> disks) implements Order {}

    record Reboot() implements Order {}

    record PowerOff() implements Order {}

    /** The installed system was heard, and need never call again. */
    record Done() implements Order {}

    /** No such attempt, or a wrong token. An installer reboots; an installed system stops calling. */
    record Unknown() implements Order {}
}
