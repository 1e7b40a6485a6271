package ingot.status;

import org.jspecify.annotations.Nullable;

/** What one request to a BMC shows. */
public record Vitals(Power power, @Nullable Health health) {}
