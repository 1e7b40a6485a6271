package ingot.metrics;

/** Which hosts have series of their own. */
public enum HostSeries {
    ALL,
    /** Only the hosts that are not Ready, or that have a condition. */
    PROBLEMS,
    NONE
}
