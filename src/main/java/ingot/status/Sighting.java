package ingot.status;

/** What the boot service saw of a machine, in the order of a network boot. */
public enum Sighting {
    DHCP_AS_BIOS,
    DHCP_AS_UEFI,
    LOADER_FETCHED,
    SCRIPT_FETCHED,
    KERNEL_FETCHED
}
