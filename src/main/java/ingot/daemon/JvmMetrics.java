package ingot.daemon;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.config.MeterFilterReply;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Brings the framework's own metrics into line with Prometheus's conventions, which promtool checks. */
@Singleton
final class JvmMetrics implements MeterFilter, MeterBinder {
    @Override
    public Meter.Id map(Meter.Id id) {
        // Prometheus reserves the suffix _count for histograms.
        if (id.getName().equals("system.cpu.count")) return id.withName("system.cpus");
        if (id.getDescription() != null) return id;
        return new Meter.Id(
                id.getName(),
                Tags.of(id.getTags()),
                id.getBaseUnit(),
                "Micrometer's " + id.getName() + ".",
                id.getType());
    }

    /** Drops {@code process.cpu.time}, which is in nanoseconds. {@link #bindTo} adds a counter in seconds instead. */
    @Override
    public MeterFilterReply accept(Meter.Id id) {
        return id.getName().equals("process.cpu.time") ? MeterFilterReply.DENY : MeterFilterReply.NEUTRAL;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        FunctionCounter.builder("process.cpu.seconds", ProcessHandle.current(), JvmMetrics::cpuSeconds)
                .description("CPU time that the process has used.")
                .register(registry);
    }

    private static double cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1000.0;
    }
}
