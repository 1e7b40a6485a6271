package ingot.status.report;

import ingot.status.Power;
import ingot.status.host.Health;
import org.jspecify.annotations.Nullable;

/** What one request to a BMC shows. */
public record PowerAndHealth(Power power, @Nullable Health health) {}
