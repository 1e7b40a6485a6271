package ingot.status.report;

/** A step of a machine's boot that the boot service saw. The constants are in the order of a network boot. */
public enum BootEvent {
    DHCP_AS_BIOS("It asked for an address, in BIOS mode."),
    DHCP_AS_UEFI("It asked for an address, in UEFI mode."),
    DHCP_AS_UNSUPPORTED("It asked for an address, with firmware that is neither BIOS nor x86-64 UEFI."),
    RELAYED_FROM_ELSEWHERE("Its request was relayed from a network that doesn't hold its address."),
    LOADER_FETCHED("It fetched the loader."),
    SCRIPT_FETCHED("It fetched the boot script."),
    KERNEL_FETCHED("It fetched the kernel."),
    ISO_OPENED("Its BMC opened the ISO."),
    ISO_READ("Its BMC read the installer from the ISO.");

    public final String text;

    BootEvent(String text) {
        this.text = text;
    }
}
