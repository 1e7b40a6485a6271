package ingot.simulator.cluster;

/** The kinds of simulated pod, by what a drain means for them. */
public enum Workload {
    STATELESS,
    /** A StatefulSet's pod, with data in an emptyDir. */
    KEEPS_EMPTY_DIR,
    /** A pod without a controller. */
    BARE,
    /** Its replacement starts on the same Node, even if that is cordoned. */
    TOLERATES_CORDON
}
