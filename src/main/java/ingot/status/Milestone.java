package ingot.status;

/** How far a host has come. Each is proved by evidence. */
public enum Milestone {
    NONE(Stage.BMC),
    BMC_REACHED(Stage.BMC),
    POWERED(Stage.BMC),
    INSTALLER_CALLED(Stage.NETWORK_BOOT),
    WRITTEN(Stage.INSTALL),
    BOOTED(Stage.FIRST_BOOT),
    JOINED(Stage.JOIN);

    /** The stage that leads to this milestone. */
    public final Stage stage;

    Milestone(Stage stage) {
        this.stage = stage;
    }

    public boolean atLeast(Milestone other) {
        return compareTo(other) >= 0;
    }
}
