package ingot.reconcile;

import java.time.Duration;

/**
 * The engine's settings.
 *
 * @param claim take the fleet back from a daemon that has replaced this one
 */
public record Options(Duration poll, boolean claim, boolean servesDhcp) {}
