package ingot.sim;

/** What can be wrong with a simulated host. */
public enum Fault {
    BMC_SILENT,
    /** Nothing listens on the BMC's port. */
    BMC_PORT_CLOSED,
    /** The BMC accepts power commands and does nothing. */
    POWER_STUCK,
    SECURE_BOOT,
    NO_LINK,
    /** Another port than the declared one asks for an address. */
    OTHER_PORT_BOOTS,
    WRONG_BOOT_MODE,
    LOADER_HANGS,
    KERNEL_HANGS,
    /** The installer sees another serial and UUID than the BMC does. */
    OTHER_IDENTITY,
    /** The installer sees no disk. */
    NO_DISK,
    /** A write or an erasure begins, and goes on until this is cleared. */
    WRITE_STALLS,
    WRITE_ERROR,
    INSTALL_NEVER_BOOTS,

    // These are in the files of the host's secret, and so strike all who share it.
    SECRET_MISSING,
    WRONG_PASSWORD,

    // These are mistakes in the host's YAML. They come and go only when that is committed again.
    /** The BMC's name is under {@code .invalid}. Whoever reads it will ask a name server. */
    UNKNOWN_BMC_NAME,
    /** Needs Redfish over TLS. */
    WRONG_FINGERPRINT,
    /** Needs Redfish. */
    WRONG_SYSTEM_PATH,
    NO_DISK_MATCHES,
    SEVERAL_DISKS_MATCH
}
