package ingot.boot.dhcp;

import static java.util.Objects.requireNonNullElse;

import ingot.boot.BootHost;
import ingot.boot.BootHosts;
import ingot.boot.Platform;
import ingot.boot.UnknownPort;
import ingot.fleet.BootMode;
import ingot.status.report.BootEvent;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A machine's firmware, or iPXE, that asks by DHCP what to boot.
 *
 * @param http whether the client expects a URL in place of a TFTP server and a file name
 * @param ipxe whether the client is an iPXE that can run ingot's script
 * @param platform the client's platform, or null for an architecture that the installer doesn't run on
 */
record BootClient(boolean http, boolean ipxe, @Nullable Platform platform) {
    private static final String PXE_CLASS = "PXEClient";
    private static final String HTTP_CLASS = "HTTPClient";

    private static final int BIOS = 0;
    private static final int X64_UEFI = 7;
    private static final int X64_UEFI_AS_BYTE_CODE = 9;
    private static final int ARM64_UEFI = 11;
    private static final int X64_HTTP = 16;
    private static final int ARM64_HTTP = 19;

    // These are the numbers by which iPXE lists its features.
    private static final int HAS_HTTP = 0x13;
    private static final int STARTS_BZIMAGE = 0x18;
    private static final int STARTS_EFI = 0x24;

    /**
     * Returns the client that sent the request, or null if the sender is not booting, such as a running system or a
     * BMC.
     */
    static @Nullable BootClient of(DhcpPacket request) {
        String vendorClass = request.text(DhcpPacket.VENDOR_CLASS);
        boolean http = vendorClass.startsWith(HTTP_CLASS);
        boolean ipxe = request.text(DhcpPacket.USER_CLASS).contains("iPXE");
        if (!http && !ipxe && !vendorClass.startsWith(PXE_CLASS)) return null;
        Platform platform = platform(ByteBuffer.wrap(request.option(DhcpPacket.ARCHITECTURE)), http);
        return new BootClient(http, ipxe && runsScript(request.option(DhcpPacket.IPXE_FEATURES), platform), platform);
    }

    /**
     * Whether an iPXE with these features can download and start the installer. The iPXE in a network card's ROM is often
     * cut down to fit. One that lists no features is believed to have them all.
     */
    private static boolean runsScript(byte[] options, @Nullable Platform platform) {
        Set<Integer> features = new HashSet<>();
        for (int at = 0; at + 1 < options.length; at += 2 + Byte.toUnsignedInt(options[at + 1]))
            features.add(Byte.toUnsignedInt(options[at]));
        int kernel = platform == Platform.X86_64_BIOS ? STARTS_BZIMAGE : STARTS_EFI;
        return features.isEmpty() || features.containsAll(List.of(HAS_HTTP, kernel));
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
            if (architecture == ARM64_UEFI || architecture == ARM64_HTTP) return Platform.AARCH64_UEFI;
        }
        return null;
    }

    /** Returns the host that sent the request, or null if the daemon has nothing to say to that port. */
    @Nullable
    BootHost hostOf(DhcpPacket request, BootHosts hosts, String ownAddress) {
        if (platform != null && hosts.byMac(request.mac()) == null) {
            // The option has a zero, and then the UUID.
            byte[] id = request.option(DhcpPacket.MACHINE_ID);
            String uuid = id.length == 17 && id[0] == 0 ? HexFormat.of().formatHex(id, 1, id.length) : null;
            hosts.introduce(new UnknownPort(
                    request.mac(), uuid, platform, requireNonNullElse(request.relayedFrom(), ownAddress)));
        }
        return hosts.byMac(request.mac());
    }

    String vendorClass() {
        return http ? HTTP_CLASS : PXE_CLASS;
    }

    /** Returns what this request shows of the host with its MAC, which is null for a stranger. */
    BootEvent event(@Nullable BootHost host) {
        if (platform == null) return BootEvent.DHCP_AS_UNSUPPORTED;
        if (host != null && host.architecture() != platform.architecture) return BootEvent.OTHER_ARCHITECTURE;
        return platform.mode == BootMode.BIOS ? BootEvent.DHCP_AS_BIOS : BootEvent.DHCP_AS_UEFI;
    }
}
