package ingot.boot;

import ingot.fleet.Architecture;
import ingot.fleet.BootMode;

/** A processor architecture with its kind of firmware. Each platform has its own loader in the {@link BootCatalog}. */
public enum Platform {
    X86_64_BIOS(Architecture.X86_64, BootMode.BIOS),
    X86_64_UEFI(Architecture.X86_64, BootMode.UEFI),
    AARCH64_UEFI(Architecture.AARCH64, BootMode.UEFI);

    public final Architecture architecture;
    public final BootMode mode;

    Platform(Architecture architecture, BootMode mode) {
        this.architecture = architecture;
        this.mode = mode;
    }

    public static Platform uefi(Architecture architecture) {
        return architecture == Architecture.AARCH64 ? AARCH64_UEFI : X86_64_UEFI;
    }
}
