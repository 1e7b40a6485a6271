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
 * Everything that one decision for a cluster depends on.
 *
 * @param hosts the records of the hosts that are declared in the cluster, or whose installs are part of it
 * @param secretMissing why the Secret that the Cluster names can't be read; null if it can
 * @param pushed as in {@link ClusterState}
 * @param unpushed the hosts whose latest steps are not in the remote repository yet
 * @param components the digest of the components as they are declared
 * @param applied the digest of the components that this process has applied
 * @param refusals why each task last failed, by its key
 * @param running the keys of the tasks that have begun and have not ended yet
 * @param done the keys of the tasks that have succeeded, and have been asked for ever since
 * @param drains what the listings of draining Nodes have found, by host, for as long as they have been asked for
 * @param lingering the UIDs of the CSRs that have been there for a while
 * @param ownCordons the UIDs of the Nodes that were seen cordoned while this daemon is known to have owned the fleet
 * @param watchedSince when this process began to watch the cluster
 * @param since when the cluster's deadline began to run
 * @param now the monotonic clock, for deadlines
 * @param wallClock the time of day, for tokens and certificates, whose expiry the cluster judges by its own clocks
 * @param tokenSecret gives the secret half of the bootstrap token for a run of kubeadm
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
        Set<String> unpushed,
        String components,
        @Nullable String applied,
        Map<String, String> refusals,
        Set<String> running,
        Set<String> done,
        Map<String, DrainProgress> drains,
        Set<String> lingering,
        Set<String> ownCordons,
        Instant watchedSince,
        Instant since,
        Instant now,
        Instant wallClock,
        UnaryOperator<String> tokenSecret) {}
