package ingot.metrics;

import ingot.status.FleetView;
import io.micrometer.core.instrument.Clock;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** All of ingot's metrics in one registry, put together as the daemon does it. */
@SuppressWarnings("deprecation") // Quarkus uses this deprecated registry.
public final class Served {
    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new CollectorRegistry(), Clock.SYSTEM);
    public final EngineMetrics engine = new EngineMetrics(registry);
    public final TransitionMetrics transitions = new TransitionMetrics(registry);

    public Served(Supplier<FleetView> view, HostSeries hostSeries) {
        LeaderGauge.register(registry, () -> true);
        registry.getPrometheusRegistry().register(new FleetMetrics(view, hostSeries));
    }

    public String text() {
        return registry.scrape(TextFormat.CONTENT_TYPE_OPENMETRICS_100);
    }

    /** Returns the sample lines that begin with the prefix, sorted. */
    public List<String> lines(String prefix) {
        return text().lines().filter(line -> line.startsWith(prefix)).sorted().toList();
    }

    /** Returns the sum of the samples that begin with the prefix, and fails if there are none. */
    public double sum(String prefix) {
        return lines(prefix).stream()
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .reduce(Double::sum)
                .orElseThrow(() -> new AssertionError("Nothing begins with " + prefix));
    }

    List<Collector.MetricFamilySamples> families() {
        return Collections.list(registry.getPrometheusRegistry().metricFamilySamples());
    }
}
