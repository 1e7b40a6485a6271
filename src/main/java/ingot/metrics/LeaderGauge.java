package ingot.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.BooleanSupplier;

/** The gauge that says whether this daemon leads. It is the only one of ingot's series that a standby has. */
public final class LeaderGauge {
    private LeaderGauge() {}

    public static void register(MeterRegistry registry, BooleanSupplier leads) {
        new Instruments(registry)
                .gauge(
                        "ingot.leader",
                        "1 on the daemon that acts, and 0 on a standby.",
                        () -> leads.getAsBoolean() ? 1 : 0);
    }
}
