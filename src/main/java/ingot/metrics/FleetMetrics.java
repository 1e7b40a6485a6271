package ingot.metrics;

import ingot.status.FleetView;
import io.prometheus.client.Collector;
import java.util.List;
import java.util.function.Supplier;

/**
 * The metrics that come from the records. A scrape reads one view of the fleet, so its numbers agree with each other
 * and it never waits for the loop.
 */
public final class FleetMetrics extends Collector {
    private final Supplier<FleetView> view;
    private final HostSeries hostSeries;

    public FleetMetrics(Supplier<FleetView> view, HostSeries hostSeries) {
        this.view = view;
        this.hostSeries = hostSeries;
    }

    @Override
    public List<MetricFamilySamples> collect() {
        FleetView fleet = view.get();
        var gauges = new Gauges();
        RepositoryGauges.add(gauges, fleet);
        HostCounts.add(gauges, fleet);
        HostGauges.add(gauges, fleet.hosts(), hostSeries);
        ClusterGauges.add(gauges, fleet.clusters());
        return gauges.families();
    }
}
