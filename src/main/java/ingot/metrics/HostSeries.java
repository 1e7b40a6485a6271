package ingot.metrics;

/** Which hosts have series of their own. */
public enum HostSeries {
    ALL,
    /** Those that are not Ready, or have a condition. */
    PROBLEMS,
    NONE
}
