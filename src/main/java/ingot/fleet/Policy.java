package ingot.fleet;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The Fleet's settings that govern how ingot treats all hosts.
 *
 * @param retries how many tries a host gets after its first
 * @param maxBurningIn how many hosts of one rack may be under the load of a burn-in at a time
 * @param recipients the age public keys, besides the daemon's, that can open a cluster's PKI; sorted
 * @param windows the maintenance windows. If there are none, running hosts may be disturbed at any time
 * @param bootProxies the addresses of proxies and NAT gateways. The boot service accepts a call from such an address on
 *     behalf of any host
 * @param changeBmcPasswords whether ingot gives a BMC that has a Secret's previous password the current one
 */
public record Policy(
        OnFailure onFailure,
        int retries,
        Share maxExcluded,
        int maxInstalling,
        int maxBurningIn,
        int confirmAbove,
        Duration powerCheckEvery,
        PowerDrift powerDrift,
        Timeouts timeouts,
        List<String> recipients,
        List<Window> windows,
        List<String> bootProxies,
        boolean changeBmcPasswords) {

    public static final Policy DEFAULT = new Policy(
            OnFailure.EXCLUDE,
            3,
            new Share(50, true),
            100,
            4,
            10,
            Duration.ofSeconds(60),
            PowerDrift.RESTORE,
            new Timeouts(
                    Duration.ofMinutes(5),
                    Duration.ofMinutes(15),
                    Duration.ofMinutes(30),
                    Duration.ofMinutes(15),
                    Duration.ofMinutes(15),
                    Duration.ofMinutes(30),
                    Duration.ofMinutes(10),
                    Duration.ofHours(2)),
            List.of(),
            List.of(),
            List.of(),
            false);

    private static final Pattern DURATION =
            Pattern.compile("(?:(\\d{1,4})h)?(?:(\\d{1,6})m)?(?:(\\d{1,7})s)?(?:(\\d{1,9})ms)?");

    private static final List<ChronoUnit> DURATION_UNITS =
            List.of(ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS, ChronoUnit.MILLIS);

    /** Returns the duration that text such as {@code 1h30m} stands for, or null if it is malformed or zero. */
    public static @Nullable Duration duration(String text) {
        Matcher match = DURATION.matcher(text);
        if (!match.matches()) return null;
        Duration total = Duration.ZERO;
        for (int i = 0; i < DURATION_UNITS.size(); i++) {
            String amount = match.group(i + 1);
            if (amount != null) total = total.plus(Long.parseLong(amount), DURATION_UNITS.get(i));
        }
        return total.isZero() ? null : total;
    }

    public enum OnFailure {
        EXCLUDE,
        ASK,
        RETRY,
        CANCEL
    }

    public enum PowerDrift {
        RESTORE,
        REPORT
    }

    /** A number of hosts, or a percentage of them. */
    public record Share(int amount, boolean percent) {
        public int of(int total) {
            return percent ? (int) ((long) total * amount / 100) : amount;
        }
    }

    public record Timeouts(
            Duration bmc,
            Duration networkBoot,
            Duration install,
            Duration firstBoot,
            Duration join,
            Duration clusterReady,
            Duration shutdown,
            Duration firmware) {}
}
