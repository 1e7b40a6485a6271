package ingot.cli.status;

import ingot.status.host.Excluded;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A feed that marks the hosts that were excluded before the revision being watched. Those hosts say nothing about that
 * revision, so they fail none of its stages.
 */
public final class EarlierExclusions implements StatusFeed {
    private final StatusFeed feed;
    private final Supplier<@Nullable Instant> revisionTime;
    /**
     * Exclusions are remembered by id, so a host that is readmitted and then excluded again counts as a new failure.
     */
    private final Set<String> earlier = new HashSet<>();

    private boolean firstRead = true;

    /**
     * Wraps a feed.
     *
     * @param revisionTime supplies the time of the revision's commit, or null if that is unknown
     */
    public EarlierExclusions(StatusFeed feed, Supplier<@Nullable Instant> revisionTime) {
        this.feed = feed;
        this.revisionTime = revisionTime;
    }

    @Override
    public StatusView read() {
        StatusView view = feed.read();
        Instant committed = revisionTime.get();
        // A revision has caused nothing while the daemon has yet to answer it, however long ago it was committed.
        // If its time is unknown, the start of the watch stands in for that time.
        boolean allEarlier = firstRead && (view.behind() != null || committed == null);
        firstRead = false;
        Set<String> hosts = new HashSet<>();
        view.hosts().forEach((name, host) -> {
            Excluded exclusion = host.excluded();
            if (exclusion == null) return;
            if (allEarlier
                    || (committed != null
                            && !exclusion.at().truncatedTo(ChronoUnit.SECONDS).isAfter(committed)))
                earlier.add(exclusion.id());
            if (earlier.contains(exclusion.id())) hosts.add(name);
        });
        return view.withExcludedEarlier(hosts);
    }
}
