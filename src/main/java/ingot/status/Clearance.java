package ingot.status;

/**
 * A disruption has passed {@code confirmAbove}, or was confirmed.
 *
 * @param of the digest of that disruption
 * @param epoch the owner that cleared it
 */
public record Clearance(String of, long epoch) {}
