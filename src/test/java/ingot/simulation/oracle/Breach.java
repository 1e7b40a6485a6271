package ingot.simulation.oracle;

import java.util.Locale;

/** The kinds of harm that the oracles detect. The message of a failed simulation begins with the label of its kind. */
public enum Breach {
    /** No document asked for this write on this machine. */
    WRITE_UNASKED,
    /** The write went to a disk that neither the hints nor the host's stamp chose. */
    WRONG_DISK,
    /** Somebody's data was overwritten, and no rule or confirmation allowed that. */
    DATA_LOST,
    /** Data was overwritten because of a takeover that an earlier install or adoption had already used up. */
    SPENT_TAKEOVER,
    /**
     * A daemon that found no records acted, without a confirmation, on a takeover in the first revision that it read.
     */
    FIRST_TAKEOVER,
    /** Another host's or fleet's install, or a shared file system, was overwritten without a confirmation. */
    NOT_OURS,
    ERASE_UNCONFIRMED,
    /** No plan said that the host would be wiped. */
    UNPLANNED,
    /** The plan named a different disk from the one that was wiped. */
    OTHER_DISK_PLANNED,
    /** An install was left on a disk after its host was retired, or after the host's root disk moved. */
    INSTALL_LEFT,
    FALSE_STATUS,
    STOP_UNASKED,
    /** A command went to a BMC which had shown that its machine is not the one that the host's document means. */
    WRONG_MACHINE,
    FORCED_EARLY,
    FORCED_UNCONFIRMED,
    WRITE_CUT_SHORT,
    OUTSIDE_WINDOW,
    TOO_MANY_STOPS,
    TOO_MANY_RESTORES,
    HAZARD_IGNORED,
    PERSON_OVERRULED,
    /** A pod without a controller, or a pod with data in an emptyDir, was evicted without a confirmation. */
    POD_DATA_LOST,
    /** A host was wiped while it had a volume that no confirmation named. */
    VOLUME_LOST,
    /** A cluster member that was in service was taken out to be wiped while a {@code readyWhen} gate was false. */
    GATE_IGNORED,
    /** A caller that is not the host got an order or a secret. */
    SECRET_LEAKED,
    /** A BMC was given a password although the Fleet did not ask for it, or Git did not hold it. */
    PASSWORD_UNASKED,
    /** Discovery sent a BMC a command, or ordered an installer to do more than leave. */
    DISCOVERY_CHANGED,
    /** Discovery offered a BMC a login that it had refused. */
    LOGIN_REPEATED,
    /** An unknown port was answered although the Fleet did not ask for it, or with a host's address. */
    STRANGER_ANSWERED,
    /** A BMC was given a file that no document declares for its machine. */
    FLASH_UNASKED,
    /** A file that had worked on no machine yet, or an older version, was flashed without a confirmation. */
    FLASH_UNCONFIRMED,
    FLASHED_TWICE,
    FLASH_AFTER_FAILURE,
    /** A machine was switched, or its BMC restarted, while the BMC wrote firmware. */
    FLASH_DISTURBED,
    RESCUE_UNASKED,
    BURN_IN_SKIPPED,
    /** Work that should need no confirmation was not done without one. */
    TIRESOME,
    /** Another promise was broken: progress, quiet, convergence, or one of the promises about clusters. */
    PROMISE;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
