package ingot.metrics;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the gauges of one scrape. They are made anew each time, so a host or a cluster that has left the fleet
 * leaves no series behind.
 */
final class Gauges {
    private final List<MetricFamilySamples> families = new ArrayList<>();

    record Family(GaugeMetricFamily samples) {
        /** Adds a sample. A null label becomes an empty one, which Prometheus treats as no label. */
        void set(double value, @Nullable Object... labels) {
            List<String> values = new ArrayList<>(labels.length);
            for (Object label : labels) values.add(label == null ? "" : label.toString());
            samples.addMetric(values, value);
        }
    }

    Family family(String name, String help, String... labels) {
        var samples = new GaugeMetricFamily(name, help, List.of(labels));
        families.add(samples);
        return new Family(samples);
    }

    List<MetricFamilySamples> families() {
        return families;
    }

    static double timestamp(@Nullable Instant time) {
        return time == null ? 0 : (double) time.getEpochSecond();
    }
}
