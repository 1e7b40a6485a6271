package ingot.status.report;

import ingot.status.Power;
import ingot.status.host.Health;
import org.jspecify.annotations.Nullable;

/** A machine's power and health, which ingot reads from the BMC in one request. */
public record PowerAndHealth(Power power, @Nullable Health health) {}
