package ingot.fleet;

/**
 * How to reach a BMC.
 *
 * @param credentials the name of a Secret with {@code username} and {@code password}
 */
public record BmcSpec(BmcAddress address, String credentials, Trust tls) {
    /** Which certificate a Redfish BMC may show. */
    public sealed interface Trust {
        record SystemStore() implements Trust {}

        /** The SHA-256 of the certificate, as {@code sha256:} and 64 lower-case hex digits. */
        record Fingerprint(String sha256) implements Trust {}

        record Authority(String pem) implements Trust {}

        record Insecure() implements Trust {}
    }
}
