package ingot.boot;

import ingot.fleet.Mac;
import ingot.status.host.Attempt;

/** What sets one attempt's ISO apart from the base ISO. */
public record BootIso(Mac mac, BootHost.Armed armed, Attempt.Media network) {}
