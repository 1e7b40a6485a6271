package ingot.status.report;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the installer sees of its machine, apart from the disks.
 *
 * @param cpus sockets
 * @param usableMiB the memory that the firmware and the kernel leave
 * @param unclaimedControllers the storage controllers that have no driver, so that their disks are unseen
 */
public record InstallerInventory(
        @Nullable String manufacturer,
        @Nullable String model,
        @Nullable String biosVersion,
        @Nullable Integer cpus,
        @Nullable Integer usableMiB,
        List<String> macs,
        List<String> unclaimedControllers,
        Set<InstallerAbility> abilities) {
    public static final InstallerInventory NOTHING =
            new InstallerInventory(null, null, null, null, null, List.of(), List.of(), Set.of());
}
