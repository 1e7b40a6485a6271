package ingot.fleet;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Settings for a BMC's quirks, which a driver can't detect by itself.
 *
 * @param cipherSuite the only IPMI cipher suite to offer, or null to let the driver choose
 * @param commandGap the shortest time between the answer to one IPMI command and the next command
 * @param stopBootTimer whether to stop the timer that makes IPMI boot flags expire
 * @param cdTarget the Redfish boot target that starts a virtual CD, or null to let the driver choose
 * @param legacyTls whether a Redfish BMC may use RSA key exchange, and SHA-1 in its handshake
 * @param console the IPMI address of the serial console, or null if the console has no address apart from the BMC's
 */
public record BmcTuning(
        @Nullable Integer cipherSuite,
        Duration commandGap,
        boolean stopBootTimer,
        @Nullable String cdTarget,
        boolean legacyTls,
        @Nullable BmcAddress console) {
    public static final BmcTuning NONE = new BmcTuning(null, Duration.ZERO, true, null, false);

    public BmcTuning(
            @Nullable Integer cipherSuite,
            Duration commandGap,
            boolean stopBootTimer,
            @Nullable String cdTarget,
            boolean legacyTls) {
        this(cipherSuite, commandGap, stopBootTimer, cdTarget, legacyTls, null);
    }
}
