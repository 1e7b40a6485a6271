package ingot.boot;

import ingot.fleet.BmcSpec;
import ingot.fleet.Mac;
import ingot.status.report.BootEvent;
import ingot.status.report.Call;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** What the boot service asks of the daemon. Any thread may call, and no call blocks. */
public interface BootHosts {
    /** False while the answers may be out of date. A host that gets none asks again, while a wrong one ends its boot. */
    default boolean answering() {
        return true;
    }

    /** Absent for a stranger. */
    @Nullable
    BootHost byMac(Mac mac);

    /** Absent unless a host has this {@code bmc.mac}. */
    BmcSpec.@Nullable Lease bmcLease(Mac mac);

    /** Tells of a step of a network boot, a stranger's DHCP request too. */
    void saw(Mac mac, BootEvent event);

    /** Absent unless the attempt is to boot from virtual media just now, and this is the key of its URL. */
    @Nullable
    BootIso iso(String attempt, String key);

    /** Tells what a BMC has read of an attempt's ISO. */
    void sawIso(String attempt, BootEvent event);

    /** Whether the token is that of this attempt's installer. */
    boolean admits(String attempt, String token);

    /** Checks the token and {@code source}, which is the IP address that the call came from, and answers the call. */
    CompletionStage<Order> call(String attempt, String token, String source, Call call);

    /** Keeps output of an installer that {@link #admits} let in. */
    void log(String attempt, String text);

    /** For the metrics. */
    default void count(Traffic what, long amount) {}
}
