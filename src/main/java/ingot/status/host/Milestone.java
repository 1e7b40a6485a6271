package ingot.status.host;

import java.util.List;

/** How far a host has come. ingot records a milestone only when it has evidence for it. */
public enum Milestone {
    NONE(Stage.BMC),
    BMC_REACHED(Stage.BMC),
    POWERED(Stage.BMC),
    INSTALLER_CALLED(Stage.NETWORK_BOOT),
    WRITTEN(Stage.INSTALL),
    BOOTED(Stage.FIRST_BOOT),
    JOINED(Stage.JOIN);

    /** The milestone with which a host has passed each stage, in the order of the stages. */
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
