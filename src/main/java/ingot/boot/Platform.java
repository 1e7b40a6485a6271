package ingot.boot;

import ingot.fleet.BootMode;

/** A processor architecture with its kind of firmware. Each platform has its own loader in the {@link BootCatalog}. */
public enum Platform {
    X86_64_BIOS(BootMode.BIOS),
    X86_64_UEFI(BootMode.UEFI);

    public final BootMode mode;

    Platform(BootMode mode) {
        this.mode = mode;
    }
}
