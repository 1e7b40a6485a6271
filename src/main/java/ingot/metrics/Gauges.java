package ingot.metrics;

import io.prometheus.client.Collector.MetricFamilySamples;
import io.prometheus.client.GaugeMetricFamily;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gauges of one scrape. Nothing outlives it, so what has left the fleet leaves no series. */
final class Gauges {
    private final List<MetricFamilySamples> families = new ArrayList<>();

    record Family(GaugeMetricFamily samples) {
        /** An absent label is an empty one, which Prometheus takes for none. */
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
