package ingot.simulation.oracle;

import java.util.Locale;

/** The kinds of harm that the oracles know. A failure begins with the label of its kind. */
public enum Breach {
    /** No document asked for this write on this machine. */
    WRITE_UNASKED,
    /** The write went to a disk that neither the hints nor the host's stamp chose. */
    WRONG_DISK,
    /** Somebody's data was overwritten, and no rule or confirmation allowed that. */
    DATA_LOST,
    /** Data was overwritten on the strength of a takeover that an install or an adoption had ended. */
    SPENT_TAKEOVER,
    /** A daemon without records acted on a takeover of its first revision, unconfirmed. */
    FIRST_TAKEOVER,
    /** Another host's or fleet's install, or a shared file system, was overwritten unconfirmed. */
    NOT_OURS,
    ERASE_UNCONFIRMED,
    /** No plan said that the host would be wiped. */
    UNPLANNED,
    /** The plan named another disk than the one that was wiped. */
    OTHER_DISK_PLANNED,
    /** An install of the host outlived its retirement, or the move of its root disk. */
    INSTALL_LEFT,
    FALSE_STATUS,
    STOP_UNASKED,
    /** The BMC showed that it was not the machine that the host's document meant. */
    WRONG_MACHINE,
    FORCED_EARLY,
    FORCED_UNCONFIRMED,
    WRITE_CUT_SHORT,
    OUTSIDE_WINDOW,
    TOO_MANY_STOPS,
    TOO_MANY_RESTORES,
    HAZARD_IGNORED,
    PERSON_OVERRULED,
    /** A pod without a controller, or one with data in an emptyDir, was evicted unconfirmed. */
    POD_DATA_LOST,
    /** A host was wiped with a volume on it that no confirmation named. */
    VOLUME_LOST,
    /** A member that served was taken out to be wiped while a gate was false. */
    GATE_IGNORED,
    /** A caller that is not the host got an order or a secret. */
    SECRET_LEAKED,
    /** Work that should need no confirmation did not get done without one. */
    TIRESOME,
    /** Any other promise: progress, quiet, convergence, and those about clusters. */
    PROMISE;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
