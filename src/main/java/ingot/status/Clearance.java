package ingot.status;

import org.jspecify.annotations.Nullable;

/**
 * A disruption has passed {@code confirmAbove}, or was confirmed.
 *
 * @param of the digest of that disruption
 * @param revision the revision against whose count it stands; absent if it counts for none
 * @param epoch the owner that cleared it
 */
public record Clearance(String of, @Nullable String revision, long epoch) {}
