package ingot.sim;

/** What can be wrong with a simulated host. */
public enum Fault {
    BMC_SILENT,
    /** The BMC accepts power commands and does nothing. */
    POWER_STUCK,
    SECURE_BOOT,
    NO_LINK,
    /** Another port than the declared one asks for an address. */
    OTHER_PORT_BOOTS,
    WRONG_BOOT_MODE,
    LOADER_HANGS,
    KERNEL_HANGS,
    WRITE_ERROR,
    INSTALL_NEVER_BOOTS
}
