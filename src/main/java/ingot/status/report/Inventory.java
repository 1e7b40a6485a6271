package ingot.status.report;

import ingot.status.host.FirmwareVersions;
import ingot.status.host.Hardware;
import org.jspecify.annotations.Nullable;

/**
 * What a BMC says of its machine.
 *
 * @param hazard why a machine that is off should stay off; null if the BMC shows no such reason
 */
public record Inventory(
        Hardware hardware,
        boolean secureBoot,
        FirmwareVersions firmware,
        @Nullable Hazard hazard) {
    public enum Hazard {
        CHASSIS_OPEN,
        POWER_FAULT
    }

    public Inventory(Hardware hardware, boolean secureBoot, FirmwareVersions firmware) {
        this(hardware, secureBoot, firmware, null);
    }

    public Inventory(Hardware hardware, boolean secureBoot) {
        this(hardware, secureBoot, FirmwareVersions.UNKNOWN);
    }
}
