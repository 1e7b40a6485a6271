package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Membership.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One host as its cluster sees it.
 *
 * @param host the host's document; null unless that is valid and names this cluster
 * @param membership the host's membership; null unless its install is for this cluster
 */
public record ClusterHost(
        String name,
        @Nullable Host host,
        HostRecord record,
        @Nullable Membership membership) {
    static List<ClusterHost> of(String cluster, DesiredState desired, SortedMap<String, HostRecord> records) {
        List<ClusterHost> clusterHosts = new ArrayList<>();
        records.forEach((name, record) -> {
            Host host = desired.hosts().get(name);
            Membership membership = record.membership();
            clusterHosts.add(new ClusterHost(
                    name,
                    host != null
                                    && host.member() != null
                                    && host.member().cluster().equals(cluster)
                            ? host
                            : null,
                    record,
                    membership != null && membership.cluster().equals(cluster) ? membership : null));
        });
        return clusterHosts;
    }

    /** Picks the cluster's hosts out of the records of the whole fleet. */
    public static List<ClusterHost> among(String cluster, DesiredState desired, Map<String, HostRecord> fleet) {
        SortedMap<String, HostRecord> records = new TreeMap<>();
        fleet.forEach((name, record) -> {
            if (record.clusters().anyMatch(cluster::equals)) records.put(name, record);
        });
        return of(cluster, desired, records);
    }

    /** Whether ingot may act for the host, which may be on its way out of the cluster. */
    public boolean mayActFor() {
        return !excluded()
                && !record.paused()
                && record.phase() != Phase.INVALID
                && !record.has(HostRecord.Mark.IN_CONFLICT);
    }

    public boolean excluded() {
        return record.excluded() != null;
    }

    /** Whether the host is declared in this cluster, and is neither paused nor excluded. */
    public boolean managed() {
        return host != null && !excluded() && host.state() != Host.State.PAUSED;
    }

    /** Whether the cluster needs this host in order to be Ready. A host with a broken document still counts. */
    public boolean expected() {
        if (excluded()) return false;
        if (host == null) return record.phase() == Phase.INVALID;
        return host.state() != Host.State.RETIRED && host.power() != Host.PowerWish.OFF;
    }

    public boolean controlPlane() {
        if (membership != null) return membership.controlPlane();
        return host != null && requireNonNull(host.member()).controlPlane();
    }

    /** Whether the host counts towards the declared control plane, of which a majority must remain. */
    public boolean declaredControlPlane() {
        return controlPlane() && (host == null ? record.phase() == Phase.INVALID : host.state() != Host.State.RETIRED);
    }

    public boolean at(Step step) {
        return membership != null && membership.step() == step;
    }

    public boolean inside() {
        return membership != null && membership.inside();
    }

    /** Whether the host's attempt is in its join stage. */
    public boolean trying() {
        Attempt attempt = record.activeAttempt();
        return managed() && attempt != null && attempt.step() == Attempt.Step.JOIN;
    }

    /** Whether the host is running, or being started, with a {@code kubeadm init} that was given up. */
    public boolean mayServeStaleInit() {
        if (!managed() || membership == null || !membership.mayHaveInit()) return false;
        Attempt attempt = record.activeAttempt();
        return attempt == null ? record.power() != Power.OFF : !attempt.runsInstaller();
    }

    /** Returns the id of the host's bootstrap token, or null unless the host has been told to join. */
    public @Nullable String tokenId() {
        return trying() && membership != null && at(Step.JOINING) ? tokenId(requireNonNull(membership.run())) : null;
    }

    /**
     * Derives a token id of six letters and digits from a run's id. Using all 36 characters makes a collision unlikely
     * between hosts that join side by side.
     */
    public static String tokenId(String run) {
        String digits = "00000" + Long.toUnsignedString(Long.parseUnsignedLong(run, 16), 36);
        return digits.substring(digits.length() - 6);
    }

    public String node() {
        return membership == null ? name : membership.node();
    }

    @Nullable
    String address() {
        return record.declared() == null ? null : record.declared().address();
    }

    /**
     * Whether that member of etcd is this host's. A member that was added and never started has an address but no name.
     */
    public boolean is(ClusterView.EtcdMember member) {
        return member.name().isEmpty()
                ? member.address().equals(address())
                : member.name().equals(node());
    }
}
