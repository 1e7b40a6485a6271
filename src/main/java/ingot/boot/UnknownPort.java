package ingot.boot;

import ingot.fleet.Mac;
import org.jspecify.annotations.Nullable;

/**
 * A port that asks to boot from the network, and that no host is known to have.
 *
 * @param uuid the machine's UUID, as its firmware gives it; null if it gives none
 * @param from an address in the network that the request came from
 */
public record UnknownPort(Mac mac, @Nullable String uuid, Platform platform, String from) {}
