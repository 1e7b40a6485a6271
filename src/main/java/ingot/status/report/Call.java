package ingot.status.report;

import ingot.fleet.BootMode;
import ingot.status.host.Erasure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message from a machine to the daemon. The machine repeats each call until it is answered, so any call may arrive
 * twice or late.
 */
public sealed interface Call {
    /** Returns the id of the installer's boot, or null if the call comes from the installed system. */
    default @Nullable String boot() {
        return null;
    }

    /**
     * The installer has written nothing in this boot, and asks what to do.
     *
     * @param boot a random id that is new at each start of the installer
     * @param serials the serials of the system, the board and the chassis, as far as the firmware has them
     */
    record Report(
            String boot,
            BootMode mode,
            List<String> serials,
            @Nullable String uuid,
            List<Disk> disks,
            InstallerInventory machine)
            implements Call {}

    /** The installer has its order and is carrying it out. */
    record Working(String boot) implements Call {}

    /**
     * The image is verified and the stamp is on the disk. {@code bootable} names the old disks that could not be
     * disabled.
     */
    record Written(String boot, List<String> bootable) implements Call {}

    record Erased(String boot, List<Erasure> disks) implements Call {}

    /** The installer could not carry out its order. {@code touched} is false only if no disk was changed. */
    record Failed(String boot, Cause cause, String detail, boolean touched) implements Call {}

    /**
     * The installer is testing the hardware. It calls at least every 30 seconds, and after the end it repeats the call
     * until it hears {@code Done}. That order also cuts a test short. The installer then reports again.
     *
     * @param percent how much of the test's time has passed; 100 only once the test has ended
     * @param faults one sentence for each failed part, which names the part and gives the evidence. A fault ends the test
     */
    record Burning(String boot, int percent, List<String> faults) implements Call {}

    /**
     * The rescue system takes SSH logins. It calls every 30 seconds for as long as it runs, and obeys no answer.
     *
     * @param fingerprint the fingerprint of its host key, as {@code ssh} shows it
     */
    record Rescuing(String boot, String fingerprint) implements Call {}

    /** The installed system is up. {@code mirror} is null unless the system was installed on a mirror. */
    record Booted(@Nullable Mirror mirror) implements Call {
        public Booted() {
            this(null);
        }
    }

    /** The state of the array that a system's root file system is on. */
    enum Mirror {
        WHOLE,
        DEGRADED,
        /** The root file system is on no array. */
        NONE
    }

    /**
     * The installed system of a cluster's member asks what to do. It asks every few seconds until it is told that it is
     * done.
     */
    record Node(NodeReport report) implements Call {}

    enum Cause {
        /** The image did not arrive whole, or its checksum was wrong. */
        DOWNLOAD,
        WRITE
    }
}
