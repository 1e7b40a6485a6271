package ingot.status.report;

import org.jspecify.annotations.Nullable;

/**
 * What a BMC shows before any login.
 *
 * @param certificate the SHA-256 of its certificate, as {@code bmc.tls.fingerprint} takes it; null without TLS
 * @param trusted whether a login may be sent: there is no TLS, or the BMC's {@code tls} trusts the certificate
 */
public record Greeting(@Nullable String certificate, boolean trusted) {}
