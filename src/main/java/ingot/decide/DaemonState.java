package ingot.decide;

import ingot.fleet.Profile;
import ingot.status.Finding;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageState;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The state of the daemon's own services, as far as a decision for a host depends on it.
 *
 * @param epoch the number that rises each time a daemon takes over the repository
 * @param fleet the id that this fleet's stamps and disk marks carry
 * @param git why the last fetch or push failed; null if it succeeded
 * @param current whether a fetch that began a moment ago showed that this daemon still owns the repository
 * @param boot why the boot service can't boot any machine; null if it can
 * @param iso why no machine can be booted from virtual media; null if one can
 * @param image the state of the host's image; null if no install is wanted, and the installed image has no checksum
 *     file that could change
 * @param secretMissing why a secret of the host's template can't be used; null if all can, or no install is wanted
 * @param firmware gives the state of a firmware file
 */
public record DaemonState(
        long epoch,
        String fleet,
        @Nullable Finding git,
        boolean current,
        @Nullable String boot,
        @Nullable String iso,
        Dhcp dhcp,
        BootSetup bootSetup,
        @Nullable ImageState image,
        @Nullable String secretMissing,
        Function<Profile.Image, ImageState> firmware) {
    /** The daemon's role in DHCP. The daemon gives hosts their addresses only as a {@code SERVER}. */
    public enum Dhcp {
        OFF,
        PROXY,
        SERVER
    }
}
