package ingot.decide.cluster;

import ingot.decide.disruption.DrainProgress;
import ingot.fleet.DesiredState;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.file.ClusterFile;
import ingot.status.host.HostRecord;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that one decision for a cluster depends on.
 *
 * @param hosts the records of the hosts that are declared in it, or whose installs are part of it
 * @param secretMissing why the Secret that it names can't be read, if so
 * @param pushed as in {@link ClusterState}
 * @param components the digest of its components as they are declared
 * @param applied the digest of those that this process has applied
 * @param refusals why each chore last failed, by its key
 * @param done the keys of the chores that have succeeded, and have been asked for ever since
 * @param drains what the looks have found, by host, for as long as they have been asked for
 * @param lingering the UIDs of the CSRs that have been there for a while
 * @param watchedSince when this process began to look at it
 * @param since when its deadline began to run
 * @param now the monotonic time, for deadlines
 * @param wallClock the system's time, for tokens and certificates, whose expiry the cluster judges by its own clocks
 * @param tokenSecret the secret half of the token for a run
 */
public record ClusterSituation(
        String name,
        DesiredState desired,
        ClusterRecord record,
        ClusterFile.@Nullable Pki pki,
        SortedMap<String, HostRecord> hosts,
        ClusterView view,
        @Nullable String secretMissing,
        boolean pushed,
        String components,
        @Nullable String applied,
        Map<String, String> refusals,
        Set<String> done,
        Map<String, DrainProgress> drains,
        Set<String> lingering,
        Instant watchedSince,
        Instant since,
        Instant now,
        Instant wallClock,
        UnaryOperator<String> tokenSecret) {}
