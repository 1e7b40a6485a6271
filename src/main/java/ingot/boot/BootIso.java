package ingot.boot;

import ingot.fleet.Architecture;
import ingot.fleet.Mac;
import ingot.status.host.Attempt;

/** The values that make one attempt's ISO differ from the {@link BaseIso}. */
public record BootIso(Mac mac, BootHost.InstallerOffer installer, Attempt.Media network, Architecture architecture) {}
