package ingot.fleet;

import org.jspecify.annotations.Nullable;

/**
 * How to reach a BMC and log in to it.
 *
 * @param credentials the name of a Secret with {@code username} and {@code password}
 * @param lease the BMC's DHCP lease, or null if the Host has no {@code bmc.mac}
 */
public record BmcSpec(
        BmcAddress address,
        String credentials,
        Trust tls,
        @Nullable Lease lease,
        BmcTuning tuning) {

    /** Returns the IPMI address at which the serial console is opened, or null if the host has none. */
    public @Nullable BmcAddress console() {
        if (tuning.console() != null) return tuning.console();
        return address.protocol() == BmcAddress.Protocol.IPMI ? address : null;
    }

    /**
     * The address that ingot's DHCP server gives the BMC. {@code mac} is plain text, because records store the lease.
     */
    public record Lease(String mac, String address, Network network) {}

    /** Which certificate a Redfish BMC may show. */
    public sealed interface Trust {
        record SystemStore() implements Trust {}

        /** Trusts one certificate, whose SHA-256 is given as {@code sha256:} and 64 lower-case hex digits. */
        record Fingerprint(String sha256) implements Trust {}

        record Authority(String pem) implements Trust {}

        record Insecure() implements Trust {}
    }
}
