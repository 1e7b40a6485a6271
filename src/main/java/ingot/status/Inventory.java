package ingot.status;

/** What a BMC says of its machine. */
public record Inventory(Hardware hardware, boolean secureBoot) {}
