package ingot.status.report;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the boot service offers to hosts.
 *
 * @param abilities what the installer can do, according to the boot files
 * @param address the IPv4 address at which hosts reach the service; null if the service is off
 * @param extras what the boot files have beyond those of release 0.1.0
 */
public record BootSetup(
        Set<InstallerAbility> abilities, @Nullable String address, Set<Extra> extras) {
    public enum Extra {
        /** shim and GRUB for x86-64, which firmware starts with Secure Boot on. */
        SIGNED_LOADER,
        /** The loaders and the installer for aarch64. */
        AARCH64
    }

    public static final BootSetup NONE = new BootSetup(Set.of(), null, Set.of());
}
