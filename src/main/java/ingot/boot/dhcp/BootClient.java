package ingot.boot.dhcp;

import ingot.boot.Platform;
import ingot.fleet.BootMode;
import ingot.status.report.BootEvent;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A machine's firmware, or iPXE, that asks by DHCP what to boot.
 *
 * @param http whether the client expects a URL in place of a TFTP server and a file name
 * @param platform the client's platform, or null for an architecture that the installer doesn't run on
 */
record BootClient(boolean http, boolean ipxe, @Nullable Platform platform) {
    private static final String PXE_CLASS = "PXEClient";
    private static final String HTTP_CLASS = "HTTPClient";

    private static final int BIOS = 0;
    private static final int X64_UEFI = 7;
    private static final int X64_UEFI_AS_BYTE_CODE = 9;
    private static final int X64_HTTP = 16;

    /**
     * Returns the client that sent the request, or null if the sender is not booting, such as a running system or a
     * BMC.
     */
    static @Nullable BootClient of(DhcpPacket request) {
        String vendorClass = request.text(DhcpPacket.VENDOR_CLASS);
        boolean http = vendorClass.startsWith(HTTP_CLASS);
        boolean ipxe = request.text(DhcpPacket.USER_CLASS).contains("iPXE");
        if (!http && !ipxe && !vendorClass.startsWith(PXE_CLASS)) return null;
        return new BootClient(http, ipxe, platform(ByteBuffer.wrap(request.option(DhcpPacket.ARCHITECTURE)), http));
    }

    /**
     * Returns the first listed platform that ingot supports, or null if there is none. Old boot ROMs list no
     * architecture at all, and get the default.
     */
    private static @Nullable Platform platform(ByteBuffer architectures, boolean http) {
        if (!architectures.hasRemaining()) return http ? Platform.X86_64_UEFI : Platform.X86_64_BIOS;
        while (architectures.remaining() >= 2) {
            short architecture = architectures.getShort();
            if (architecture == BIOS && !http) return Platform.X86_64_BIOS;
            if (architecture == X64_UEFI || architecture == X64_UEFI_AS_BYTE_CODE || architecture == X64_HTTP)
                return Platform.X86_64_UEFI;
        }
        return null;
    }

    String vendorClass() {
        return http ? HTTP_CLASS : PXE_CLASS;
    }

    BootEvent event() {
        if (platform == null) return BootEvent.DHCP_AS_UNSUPPORTED;
        return platform.mode == BootMode.BIOS ? BootEvent.DHCP_AS_BIOS : BootEvent.DHCP_AS_UEFI;
    }
}
