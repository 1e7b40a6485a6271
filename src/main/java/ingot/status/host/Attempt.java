package ingot.status.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One try at bringing a host up, or at erasing it.
 *
 * @param host the name when it began, which its tokens and its stamp keep through a rename
 * @param wasRunning it ran something of its own, so it is shut down gently, and started again if nothing is written
 * @param media present if its installer boots from virtual media, until the installed system has called in
 */
public record Attempt(
        String id,
        String host,
        Purpose purpose,
        Step step,
        MachineId machine,
        boolean wasRunning,
        @Nullable Permit permit,
        @Nullable Media media) {
    public Attempt(
            String id,
            String host,
            Purpose purpose,
            Step step,
            MachineId machine,
            boolean wasRunning,
            @Nullable Permit permit) {
        this(id, host, purpose, step, machine, wasRunning, permit, null);
    }

    /**
     * The network of an installer that boots from virtual media. It is recorded so that the ISO's bytes never change.
     *
     * @param address with its prefix length; absent for DHCP
     */
    public record Media(
            @Nullable String address,
            @Nullable String gateway,
            @Nullable Integer vlan) {}

    public enum Purpose {
        INSTALL(true),
        ERASE(true),
        /** The write is finished, and only the first boot and the join are left. */
        BOOT(false);

        private final boolean runsInstaller;

        Purpose(boolean runsInstaller) {
            this.runsInstaller = runsInstaller;
        }
    }

    public enum Step {
        POWER_OFF,
        POWER_ON,
        NETWORK_BOOT,
        INSTALL,
        FIRST_BOOT,
        JOIN,
        ENDED
    }

    /**
     * Permission for one boot of the installer to write.
     *
     * @param earlierPartial the partial write on record before, to go back to if this one never begins
     */
    public record Permit(String boot, Work work, @Nullable String earlierPartial) {}

    /**
     * What a permit is for. It never changes within an attempt.
     *
     * @param disks their keys, the root disk's first
     * @param image empty for an erasure, as are the digests {@code inputs} and {@code hints}
     */
    public record Work(
            List<String> disks,
            int reinstall,
            String image,
            String inputs,
            String hints,
            @Nullable Membership membership,
            @Nullable InstallInputs recipe) {}

    public boolean active() {
        return step != Step.ENDED;
    }

    /** Whether the attempt starts ingot's installer. Any other attempt starts the system on the machine's own disk. */
    public boolean runsInstaller() {
        return purpose.runsInstaller;
    }

    public Attempt at(Step next) {
        return new Attempt(id, host, purpose, next, machine, wasRunning, permit, media);
    }

    public Attempt permitting(@Nullable Permit given) {
        return new Attempt(id, host, purpose, step, machine, wasRunning, given, media);
    }

    /** Whether the installer has finished, and its ISO must be ejected before the new system first boots. */
    public boolean awaitsEject() {
        return !runsInstaller() && media != null;
    }

    public Attempt withoutMedia() {
        return new Attempt(id, host, purpose, step, machine, wasRunning, permit, null);
    }

    /** Whether it is still to start the installer from virtual media, or runs that installer. */
    public boolean needsMedia() {
        return media != null && active() && runsInstaller();
    }
}
