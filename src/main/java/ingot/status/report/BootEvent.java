package ingot.status.report;

/** A step of a machine's boot that the boot service saw. The constants are in the order of a network boot. */
public enum BootEvent {
    DHCP_AS_BIOS("The host asked for an address, in BIOS mode."),
    DHCP_AS_UEFI("The host asked for an address, in UEFI mode."),
    DHCP_AS_UNSUPPORTED("The host asked for an address, with firmware that is neither BIOS nor 64-bit UEFI."),
    OTHER_ARCHITECTURE("The host asked what to boot, with another architecture than the declared one."),
    RELAYED_FROM_ELSEWHERE("The host's DHCP request was relayed from a network that doesn't contain its address."),
    LOADER_FETCHED("The host fetched the loader."),
    SCRIPT_FETCHED("The host fetched the boot script."),
    KERNEL_FETCHED("The host fetched the kernel."),
    ISO_OPENED("The BMC opened the ISO."),
    ISO_READ("The BMC read the installer from the ISO.");

    public final String text;

    BootEvent(String text) {
        this.text = text;
    }
}
