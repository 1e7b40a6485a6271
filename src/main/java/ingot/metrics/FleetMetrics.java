package ingot.metrics;

import ingot.status.FleetView;
import ingot.status.Phase;
import ingot.status.Transition;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The metrics. Gauges read the engine's latest view at each scrape, so none depends on a message arriving. */
public final class FleetMetrics {
    private final MeterRegistry registry;
    private final Supplier<FleetView> view;

    public FleetMetrics(MeterRegistry registry, Supplier<FleetView> view) {
        this.registry = registry;
        this.view = view;
        for (Phase phase : Phase.values()) {
            gauge(
                    "ingot.hosts",
                    "Declared hosts, by phase.",
                    fleet -> fleet.status().counts().getOrDefault(phase.toString(), 0),
                    "phase",
                    phase.toString());
            registry.counter("ingot.host.transitions", "phase", phase.toString());
        }
        gauge(
                "ingot.problems",
                "Problems in status/fleet.yaml, warnings included.",
                fleet -> fleet.status().problems().size());
        gauge(
                "ingot.git.up",
                "1 while the repository can be fetched and the status saved.",
                fleet -> fleet.fetchedAt() != null && fleet.obstacle() == null ? 1 : 0);
        gauge(
                "ingot.git.last.fetch.timestamp.seconds",
                "When the last good fetch ended; 0 before the first.",
                fleet -> fleet.fetchedAt() == null ? 0 : fleet.fetchedAt().getEpochSecond());
    }

    private void gauge(String name, String description, ToDoubleFunction<FleetView> value, String... tags) {
        Gauge.builder(name, () -> value.applyAsDouble(view.get()))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    public void count(Transition transition) {
        Phase entered = transition.after().phase();
        if (entered != transition.before().phase())
            registry.counter("ingot.host.transitions", "phase", entered.toString())
                    .increment();
    }
}
