package ingot.status;

import ingot.status.cluster.ClusterRecord;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.Collections;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The state of the whole fleet at one moment, as the daemon's API returns it.
 *
 * @param commit the tip of the watched branch that these records reflect; empty before the first fetch
 * @param obstacle why the daemon can't fetch, push or act; null if it can
 * @param pushed whether everything in this view has been pushed to the repository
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
