package ingot.status.host;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One try at bringing a host up, at erasing it, or at starting its rescue system.
 *
 * @param host the host's name when the attempt began; its tokens and its stamp keep that name through a rename
 * @param wasRunning whether the machine was running a system of its own; if so, ingot shuts it down gently, and starts
 *     it again if nothing gets written
 * @param permit null until ingot allows the installer to write
 * @param media set if the installer boots from virtual media, and kept until the installed system has called in
 * @param earlier the write that an earlier try permitted; null if there was none, and once this try has a permit
 */
public record Attempt(
        String id,
        String host,
        Purpose purpose,
        Step step,
        MachineId machine,
        boolean wasRunning,
        @Nullable Permit permit,
        @Nullable Media media,
        @Nullable EarlierWrite earlier) {

    /**
     * The network settings of an installer that boots from virtual media. They are recorded so that the ISO's bytes
     * stay the same throughout the attempt.
     *
     * @param address the address with its prefix length; null for DHCP
     */
    public record Media(
            @Nullable String address,
            @Nullable String gateway,
            @Nullable Integer vlan) {}

    public enum Purpose {
        INSTALL(true),
        ERASE(true),
        RESCUE(true),
        /** The disk is written, and only the first boot and the join are left. */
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
     * The permission for one boot of the installer to write.
     *
     * @param boot the id of that boot
     * @param earlierPartial the record's {@code partial} before this permit, which is restored if this write never
     *     begins
     */
    public record Permit(String boot, Work work, @Nullable String earlierPartial) {}

    /**
     * The write or erasure that a permit allows. The work never changes within an attempt.
     *
     * @param disks the keys of the disks, with the root disk first
     * @param mirror the key of the second disk of a mirror, which is also the second of {@code disks}
     * @param image empty for an erasure, as are the digests {@code inputs} and {@code hints}
     */
    public record Work(
            List<String> disks,
            @Nullable String mirror,
            int reinstall,
            String image,
            String inputs,
            String hints,
            @Nullable Membership membership,
            @Nullable InstallInputs recipe) {}

    /**
     * A write whose end was never reported. If it did end, the next try finds its stamp, and this says what was
     * written.
     * @param attempt the id of the attempt that permitted the write
     * @param host the host's name in that attempt
     */
    public record EarlierWrite(String attempt, String host, Work work) {}

    /** Returns the write that the next try may find finished on the disk, or null if there is none. */
    public @Nullable EarlierWrite unreportedWrite() {
        return purpose == Purpose.INSTALL && permit != null ? new EarlierWrite(id, host, permit.work()) : earlier;
    }

    public boolean active() {
        return step != Step.ENDED;
    }

    /**
     * Returns whether the attempt starts ingot's installer. Any other attempt starts the system on the machine's own
     * disk.
     */
    public boolean runsInstaller() {
        return purpose.runsInstaller;
    }

    /** Returns this attempt under the id and the host name of the earlier write. */
    public Attempt as(EarlierWrite write) {
        return new Attempt(write.attempt(), write.host(), purpose, step, machine, wasRunning, permit, media, null);
    }

    public Attempt at(Step next) {
        return new Attempt(id, host, purpose, next, machine, wasRunning, permit, media, earlier);
    }

    public Attempt permitting(@Nullable Permit given) {
        return new Attempt(id, host, purpose, step, machine, wasRunning, given, media, given == null ? earlier : null);
    }

    /** Returns whether the installer has finished, and its ISO must be ejected before the new system first boots. */
    public boolean awaitsEject() {
        return !runsInstaller() && media != null;
    }

    public Attempt withoutMedia() {
        return new Attempt(id, host, purpose, step, machine, wasRunning, permit, null, earlier);
    }

    /** Returns whether the attempt has yet to start the installer from virtual media, or is running that installer. */
    public boolean needsMedia() {
        return media != null && active() && runsInstaller();
    }
}
