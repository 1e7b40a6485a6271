package ingot.status.discovered;

import ingot.fleet.Architecture;
import ingot.fleet.BootMode;
import org.jspecify.annotations.Nullable;

/**
 * What the installer reported of an unknown machine, beside its hardware.
 *
 * @param mac the port that booted
 * @param bmcAddress the IPv4 address that the machine's BMC says it has; null if the installer could not ask one
 */
public record Inspection(
        String mac,
        BootMode bootMode,
        Architecture architecture,
        @Nullable String bmcAddress,
        int disksWithData) {}
