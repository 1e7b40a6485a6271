package ingot.status.host;

/**
 * The marker that the installer puts in the first MiB of a disk that contains no whole system, and only what this host
 * left there: an unfinished write or erasure, or an old install that was made unbootable. Any other use of the disk
 * overwrites the marker.
 */
public record DiskMark(String fleet, String host) {}
