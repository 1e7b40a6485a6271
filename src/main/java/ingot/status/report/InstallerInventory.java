package ingot.status.report;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the installer sees of its machine, apart from the disks.
 *
 * @param cpus the number of sockets
 * @param usableMiB the memory that is left once the firmware and the kernel have taken theirs
 * @param unclaimedControllers the storage controllers that have no driver, whose disks the installer therefore can't
 *     see
 * @param bootPort the MAC of the port through which the installer calls
 * @param bmcAddress the IPv4 address that the machine's BMC says it has; only an inspection looks for it
 */
public record InstallerInventory(
        @Nullable String manufacturer,
        @Nullable String model,
        @Nullable String biosVersion,
        @Nullable Integer cpus,
        @Nullable Integer usableMiB,
        List<String> macs,
        List<String> unclaimedControllers,
        Set<InstallerAbility> abilities,
        Devices devices,
        @Nullable String bootPort,
        @Nullable String bmcAddress) {
    public static final InstallerInventory NOTHING = new InstallerInventory(
            null, null, null, null, null, List.of(), List.of(), Set.of(), Devices.UNKNOWN, null, null);
}
