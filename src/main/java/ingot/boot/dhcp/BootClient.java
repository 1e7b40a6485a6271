package ingot.boot.dhcp;

import ingot.boot.BootFile;
import ingot.status.report.BootEvent;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Firmware or iPXE that asks what to boot.
 *
 * @param http it takes a URL where others take a TFTP server and a file name
 * @param loader absent for an architecture that the installer doesn't run on
 */
record BootClient(boolean http, boolean ipxe, @Nullable BootFile loader) {
    private static final String PXE_CLASS = "PXEClient";
    private static final String HTTP_CLASS = "HTTPClient";

    private static final int BIOS = 0;
    private static final int X64_UEFI = 7;
    private static final int X64_UEFI_AS_BYTE_CODE = 9;
    private static final int X64_HTTP = 16;

    /** Absent for an operating system or a BMC. */
    static @Nullable BootClient of(DhcpPacket request) {
        String vendorClass = request.text(DhcpPacket.VENDOR_CLASS);
        boolean http = vendorClass.startsWith(HTTP_CLASS);
        boolean ipxe = request.text(DhcpPacket.USER_CLASS).contains("iPXE");
        if (!http && !ipxe && !vendorClass.startsWith(PXE_CLASS)) return null;
        return new BootClient(http, ipxe, loader(ByteBuffer.wrap(request.option(DhcpPacket.ARCHITECTURE)), http));
    }

    /** Old boot ROMs name no architecture. */
    private static @Nullable BootFile loader(ByteBuffer architectures, boolean http) {
        if (!architectures.hasRemaining()) return http ? BootFile.UEFI_LOADER : BootFile.BIOS_LOADER;
        while (architectures.remaining() >= 2) {
            short architecture = architectures.getShort();
            if (architecture == BIOS && !http) return BootFile.BIOS_LOADER;
            if (architecture == X64_UEFI || architecture == X64_UEFI_AS_BYTE_CODE || architecture == X64_HTTP)
                return BootFile.UEFI_LOADER;
        }
        return null;
    }

    String vendorClass() {
        return http ? HTTP_CLASS : PXE_CLASS;
    }

    BootEvent sighting() {
        if (loader == null) return BootEvent.DHCP_AS_UNSUPPORTED;
        return loader == BootFile.BIOS_LOADER ? BootEvent.DHCP_AS_BIOS : BootEvent.DHCP_AS_UEFI;
    }
}
