package ingot.status;

import ingot.status.cluster.ClusterRecord;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The fleet at one moment, as the daemon's API gives it.
 *
 * @param commit the tip of the watched branch that these records answer; empty before the first fetch
 * @param obstacle why the daemon can't fetch, push or act, if so
 * @param pushed the repository holds all of this
 */
public record FleetView(
        FleetStatus status,
        SortedMap<String, HostRecord> hosts,
        SortedMap<String, ClusterRecord> clusters,
        String commit,
        @Nullable Instant fetchedAt,
        @Nullable Finding obstacle,
        boolean pushed) {
    public static final FleetView NONE = new FleetView(
            FleetStatus.NONE, Collections.emptySortedMap(), Collections.emptySortedMap(), "", null, null, false);
}
