package ingot.status.report;

import ingot.fleet.BootMode;
import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import org.jspecify.annotations.Nullable;

/**
 * What a BMC says of its machine.
 *
 * @param hazard why a machine that is off should stay off; null if the BMC shows no such reason
 * @param bootMode the mode that the BMC shows for the next boot; null if it shows none
 */
public record Inventory(
        Hardware hardware,
        boolean secureBoot,
        FirmwareVersions firmware,
        @Nullable Hazard hazard,
        @Nullable BootMode bootMode) {
    public enum Hazard {
        CHASSIS_OPEN,
        POWER_FAULT
    }

    public Inventory(Hardware hardware, boolean secureBoot, FirmwareVersions firmware) {
        this(hardware, secureBoot, firmware, null, null);
    }

    public Inventory(Hardware hardware, boolean secureBoot) {
        this(hardware, secureBoot, FirmwareVersions.UNKNOWN);
    }
}
