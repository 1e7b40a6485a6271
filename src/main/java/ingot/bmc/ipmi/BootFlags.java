package ingot.bmc.ipmi;

import ingot.fleet.BootMode;
import org.jspecify.annotations.Nullable;

/** Encodes and decodes the IPMI boot options that choose the device of the next boot. */
final class BootFlags {
    static final int PARAMETER = 5;
    static final int NETWORK = 0x04;
    static final int DISK = 0x08;
    static final int CD = 0x14;
    static final int SUPERMICRO_UEFI_DISK = 0x24;

    private static final int VALID = 0x80;
    private static final int PERSISTENT = 0x40;
    private static final int EFI = 0x20;

    private BootFlags() {}

    static int[] withoutTimer() {
        return new int[] {3, 0x08};
    }

    /**
     * Returns the flags for one boot. The mode must always be given, because a clear EFI bit asks for a legacy boot.
     */
    static int[] once(int selector, BootMode mode) {
        return new int[] {PARAMETER, mode == BootMode.UEFI ? VALID | EFI : VALID, selector, 0, 0, 0};
    }

    /** Returns the boot override in words, or null if the BMC did not give the flags. */
    static @Nullable String describe(IpmiReply reply) {
        if (!reply.has(4)) return null;
        int flags = reply.data().getUnsignedByte(2);
        int selector = reply.data().getByte(3) & 0x3c;
        if ((flags & VALID) == 0 || selector == 0) return "none";
        String device = switch (selector) {
            case NETWORK -> "network";
            case DISK, 0x0c, SUPERMICRO_UEFI_DISK -> "disk";
            case CD, 0x20 -> "CD";
            case 0x18 -> "firmware setup";
            default -> "device 0x%02x".formatted(selector);
        };
        return device
                + ((flags & PERSISTENT) != 0 ? ", always" : ", once")
                + ((flags & EFI) != 0 ? ", UEFI" : ", BIOS");
    }
}
