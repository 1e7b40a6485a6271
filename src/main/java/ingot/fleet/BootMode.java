package ingot.fleet;

/** The way in which a host's firmware boots. */
public enum BootMode {
    UEFI,
    BIOS
}
