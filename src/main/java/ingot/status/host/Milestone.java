package ingot.status.host;

import java.util.List;

/** How far a host has come. Each is proved by evidence. */
public enum Milestone {
    NONE(Stage.BMC),
    BMC_REACHED(Stage.BMC),
    POWERED(Stage.BMC),
    INSTALLER_CALLED(Stage.NETWORK_BOOT),
    WRITTEN(Stage.INSTALL),
    BOOTED(Stage.FIRST_BOOT),
    JOINED(Stage.JOIN);

    /** For each stage, the milestone from which a host counts as past it. */
    public static final List<Milestone> PAST_STAGES = List.of(BMC_REACHED, INSTALLER_CALLED, WRITTEN, BOOTED, JOINED);

    /** The stage that leads to this milestone. */
    public final Stage stage;

    Milestone(Stage stage) {
        this.stage = stage;
    }

    public boolean atLeast(Milestone other) {
        return compareTo(other) >= 0;
    }
}
