package ingot.status.host;

/**
 * Fills the first MiB of a disk that holds no whole system, and nothing but what this host left there: an unfinished write
 * or erasure, or an old install that was made unbootable. Any other use of the disk overwrites the mark.
 */
public record DiskMark(String fleet, String host) {}
