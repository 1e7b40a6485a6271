package ingot.status.report;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the boot service offers to hosts.
 *
 * @param abilities what the installer can do, according to the boot files
 * @param address the IPv4 address at which hosts reach the service; null if the service is off
 */
public record BootSetup(
        Set<InstallerAbility> abilities, @Nullable String address) {
    public static final BootSetup NONE = new BootSetup(Set.of(), null);
}
