package ingot.simulator.flash;

/** The steps at which a test can hold an update. Each says what the BMC does while it is held there. */
public enum FlashStep {
    /** The request hangs, and has no effect. Its connection is cut at the release. */
    UPLOADING,
    /** The BMC has accepted the update and goes on with it, but keeps its reply until the release. */
    UNANSWERED,
    /** The task runs. */
    WRITING,
    /** The firmware waits for a boot or a restart of the BMC, and the BMC answers a request for either with 503. */
    STAGED,
    /** The machine is on, and applies a new BIOS before it boots anything. */
    APPLYING,
    /** The BMC drops every connection. */
    RESTARTING,
    /** The BMC serves its root again, and answers everything else with an error. */
    STARTING
}
