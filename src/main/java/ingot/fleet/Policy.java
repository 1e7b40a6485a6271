package ingot.fleet;

import ingot.fleet.syntax.Formats;
import ingot.fleet.syntax.InvalidValue;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Fleet's settings.
 *
 * @param retries how many tries a host gets after its first
 * @param recipients the age public keys, besides the daemon's, that can open a cluster's PKI; sorted
 * @param windows with none, running hosts may be disturbed at any time
 * @param bootProxies the addresses of proxies and NAT gateways, each of which stands for any host that calls the boot service
 */
public record Policy(
        OnFailure onFailure,
        int retries,
        Share maxExcluded,
        int maxInstalling,
        int confirmAbove,
        Duration powerCheckEvery,
        PowerDrift powerDrift,
        Timeouts timeouts,
        List<String> recipients,
        List<Window> windows,
        List<String> bootProxies) {

    public static final Policy DEFAULT = new Policy(
            OnFailure.EXCLUDE,
            3,
            new Share(50, true),
            100,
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
                    Duration.ofMinutes(10)),
            List.of(),
            List.of(),
            List.of());

    /** Reads a time as the Fleet spells it. Absent if it is none, or zero. */
    public static @Nullable Duration duration(String text) {
        try {
            return Formats.duration(text);
        } catch (InvalidValue notOne) {
            return null;
        }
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
            Duration shutdown) {}
}
