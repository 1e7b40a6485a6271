package ingot.status.host;

/**
 * The rescue system that ingot has started for the host's {@code state: rescue}.
 *
 * @param fingerprint the fingerprint of its SSH host key
 */
public record Rescue(String address, String fingerprint) {}
