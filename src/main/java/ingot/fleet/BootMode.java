package ingot.fleet;

public enum BootMode {
    UEFI,
    BIOS
}
