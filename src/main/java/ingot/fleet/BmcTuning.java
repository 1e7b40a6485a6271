package ingot.fleet;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a driver can't find out about a BMC by itself.
 *
 * @param cipherSuite the only IPMI cipher suite to offer
 * @param commandGap the least time from one IPMI command's answer to the next command
 * @param stopBootTimer whether to stop the timer that makes IPMI boot flags lapse
 * @param cdTarget the Redfish boot target that starts a virtual CD, in place of the driver's choice
 */
public record BmcTuning(
        @Nullable Integer cipherSuite,
        Duration commandGap,
        boolean stopBootTimer,
        @Nullable String cdTarget) {
    public static final BmcTuning NONE = new BmcTuning(null, Duration.ZERO, true, null);
}
