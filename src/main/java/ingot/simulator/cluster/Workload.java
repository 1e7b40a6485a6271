package ingot.simulator.cluster;

/** The kinds of simulated pod, which differ in what a drain means for them. */
public enum Workload {
    STATELESS,
    /** A StatefulSet's pod, with data in an emptyDir. */
    KEEPS_EMPTY_DIR,
    /** A pod without a controller. */
    BARE,
    /** A pod whose replacement starts on the same Node, even if that Node is cordoned. */
    TOLERATES_CORDON
}
