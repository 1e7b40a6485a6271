package ingot.status;

/** What a BMC says of its machine. */
public record Inventory(Hardware hardware, boolean secureBoot, FirmwareVersions firmware) {
    public Inventory(Hardware hardware, boolean secureBoot) {
        this(hardware, secureBoot, FirmwareVersions.UNKNOWN);
    }
}
