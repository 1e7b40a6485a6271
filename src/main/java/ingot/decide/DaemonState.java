package ingot.decide;

import ingot.status.Finding;
import ingot.status.report.BootSetup;
import ingot.status.report.ImageState;
import org.jspecify.annotations.Nullable;

/**
 * The state of the daemon's own parts.
 *
 * @param fleet the id that this fleet's stamps and marks carry
 * @param git why the last fetch or push failed, if it did
 * @param current a fetch that began a moment ago found this daemon to be the owner
 * @param boot why no machine can be booted, if so
 * @param iso why none can be booted from virtual media, if so
 * @param image absent if no install is wanted, and the installed one has no checksum file to drift from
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
        @Nullable ImageState image) {
    /** This daemon's part in DHCP. Only as a server does it give hosts their addresses. */
    public enum Dhcp {
        OFF,
        PROXY,
        SERVER
    }
}
