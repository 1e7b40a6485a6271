package ingot.status;

/** What the boot service saw of a machine, in the order of a network boot. */
public enum Sighting {
    DHCP_AS_BIOS("It asked for an address, in BIOS mode."),
    DHCP_AS_UEFI("It asked for an address, in UEFI mode."),
    LOADER_FETCHED("It fetched the loader."),
    SCRIPT_FETCHED("It fetched the boot script."),
    KERNEL_FETCHED("It fetched the kernel.");

    public final String text;

    Sighting(String text) {
        this.text = text;
    }
}
