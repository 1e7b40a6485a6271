package ingot.fleet;

import org.jspecify.annotations.Nullable;

/**
 * How to reach a BMC.
 *
 * @param credentials the name of a Secret with {@code username} and {@code password}
 * @param lease present if the host has a {@code bmc.mac}
 */
public record BmcSpec(
        BmcAddress address,
        String credentials,
        Trust tls,
        @Nullable Lease lease,
        BmcTuning tuning) {
    public BmcSpec(BmcAddress address, String credentials, Trust tls) {
        this(address, credentials, tls, null, BmcTuning.NONE);
    }

    /** What ingot's DHCP gives the BMC. Records store it, so {@code mac} is the text of a {@link Mac}. */
    public record Lease(String mac, String address, Network network) {}

    /** Which certificate a Redfish BMC may show. */
    public sealed interface Trust {
        record SystemStore() implements Trust {}

        /** The SHA-256 of the certificate, as {@code sha256:} and 64 lower-case hex digits. */
        record Fingerprint(String sha256) implements Trust {}

        record Authority(String pem) implements Trust {}

        record Insecure() implements Trust {}
    }
}
