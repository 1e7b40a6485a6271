package ingot.boot;

import ingot.fleet.BmcSpec;
import ingot.fleet.Mac;
import ingot.status.report.BootEvent;
import ingot.status.report.Call;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The boot service's view of the daemon. Any thread may call these methods, and none of them blocks. */
public interface BootHosts {
    /**
     * Returns false while the daemon's answers may be out of date. The boot service then gives hosts no answer: a host
     * that gets none asks again, whereas a wrong answer would end its boot.
     */
    default boolean answering() {
        return true;
    }

    /** Returns the declared host that boots with this MAC, or null if there is none. */
    @Nullable
    BootHost byMac(Mac mac);

    /** Tells the daemon of a port that {@link #byMac} does not know. By the time this returns, {@code byMac} may know it. */
    default void introduce(UnknownPort port) {}

    /** Returns the lease of the BMC whose {@code bmc.mac} is this MAC, or null if no host declares it. */
    BmcSpec.@Nullable Lease bmcLease(Mac mac);

    /** Records a step of a network boot. DHCP requests are passed on for undeclared machines too. */
    void saw(Mac mac, BootEvent event);

    /**
     * Returns what goes into an attempt's ISO, or null unless the attempt is to boot from virtual media right now and
     * {@code key} is the key in the ISO's URL.
     */
    @Nullable
    BootIso iso(String attempt, String key);

    /** Records how much of an attempt's ISO its BMC has read. */
    void sawIso(String attempt, BootEvent event);

    /** Returns whether the token belongs to this attempt's installer. */
    boolean admits(String attempt, String token);

    /**
     * Checks the token and the caller's address, and returns the order that answers the call.
     *
     * @param source the IP address that the call came from
     */
    CompletionStage<Order> call(String attempt, String token, String source, Call call);

    /** Stores an installer's output. The caller has checked the token with {@link #admits}. */
    void log(String attempt, String text);

    /** Adds to one of the traffic metrics. */
    default void count(Traffic what, long amount) {}
}
