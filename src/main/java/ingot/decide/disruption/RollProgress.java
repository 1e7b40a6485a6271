package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.drift.InstallDrift;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.DeclaredSpec;
import ingot.status.host.Disruption;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tracks the rolls under way: which have halted, and which have not yet been shown to work on any host. */
final class RollProgress {
    private final Map<String, String> failedIn = new HashMap<>();
    private final Map<String, Integer> rolling = new HashMap<>();
    private final Map<String, List<String>> broken = new HashMap<>();
    private final Map<String, List<String>> stalled = new HashMap<>();
    private final Set<String> proven = new HashSet<>();
    private final DesiredState desired;
    private final SortedMap<String, HostRecord> records;

    RollProgress(DesiredState desired, SortedMap<String, HostRecord> records) {
        this.desired = desired;
        this.records = records;
        records.forEach((name, record) -> {
            Host host = desired.hosts().get(name);
            if (record.excluded() == null && record.declared() != null && !record.has(Mark.UNDECLARED))
                note(name, host, record);
        });
    }

    private void note(String name, @Nullable Host host, HostRecord record) {
        DeclaredSpec declared = requireNonNull(record.declared());
        List<String> groups = groups(declared.profile(), declared.cluster());
        Disruption disruption = record.departure();
        if (disruption != null && disruption.purpose() == Disruption.Purpose.ROLL) {
            // A worker that waits for a newer control plane must not keep the control plane from getting its turn.
            if (!record.has(Mark.WAS_READY) || awaitsControlPlane(host, record)) return;
            groups.forEach(group -> rolling.merge(group, 1, Integer::sum));
            if (record.failure() != null) groups.forEach(group -> failedIn.putIfAbsent(group, name));
            if (record.phase() != Phase.READY && !record.underWay())
                groups.forEach(group ->
                        stalled.computeIfAbsent(group, key -> new ArrayList<>()).add(name));
        } else if (record.has(Mark.WAS_READY)
                && declared.cluster() == null
                && (record.phase() == Phase.PROVISIONING
                        || record.phase() == Phase.FAILED
                        || leftOff(host, record)
                        || (disruption != null && disruption.purpose().wipes() && !record.has(Mark.ASKS_FOR_TURN)))) {
            broken.computeIfAbsent(groups.get(1), key -> new ArrayList<>()).add(name);
        } else if (host != null && host.rollsTo() != null && !proven.contains(proofKey(host)) && proves(host, record)) {
            proven.add(proofKey(host));
        }
    }

    private boolean awaitsControlPlane(@Nullable Host host, HostRecord record) {
        if (record.has(Mark.AWAITS_CONTROL_PLANE)) return true;
        // A failed worker shows its failure in place of that reason, but it must wait for a newer control plane too.
        if (record.failure() == null
                || host == null
                || host.member() == null
                || host.member().controlPlane()) return false;
        Cluster cluster = desired.clusters().get(host.member().cluster());
        Finding wait = cluster == null
                ? null
                : VersionSkew.obstacle(cluster, ClusterHost.among(cluster.name(), desired, records), false);
        return wait != null && wait.reason() == Reason.CONTROL_PLANE_OLDER;
    }

    private static boolean leftOff(@Nullable Host host, HostRecord record) {
        return host != null
                && host.state() == Host.State.ACTIVE
                && host.power() == Host.PowerWish.ON
                && record.power() == Power.OFF;
    }

    /**
     * Returns the key under which a new input counts as proven. The key includes the cluster, because a host outside
     * this cluster does not show that the input can join it.
     */
    private static String proofKey(Host host) {
        return String.join(" ", groups(host));
    }

    /**
     * Returns a host's two groups: the hosts of its profile, which a bad image affects alike, and the hosts with which
     * it shares a budget.
     */
    private static List<String> groups(@Nullable String profile, @Nullable String cluster) {
        return List.of("profile " + profile, cluster == null ? "outside " + profile : "cluster " + cluster);
    }

    private static List<String> groups(Host host) {
        return groups(
                host.profile(), host.member() == null ? null : host.member().cluster());
    }

    private static boolean proves(Host host, HostRecord record) {
        Install install = record.install();
        if (record.phase() != Phase.READY
                || install == null
                || install.inputs() == null
                || !InstallDrift.inService(record)) return false;
        boolean sameVersion = host.member() == null
                || install.recipe() == null
                || Objects.equals(install.recipe().version(), host.member().version());
        return sameVersion && !InstallDrift.changed(host, requireNonNull(host.rollsTo()), install);
    }

    void begin(Host host) {
        groups(host).forEach(group -> rolling.merge(group, 1, Integer::sum));
    }

    @Nullable
    Finding halted(Host host) {
        return groups(host).stream()
                .flatMap(group -> Stream.ofNullable(failedIn.get(group)))
                .filter(name -> !name.equals(host.name()))
                .findFirst()
                .map(name -> new Finding(Reason.ROLL_HALTED, "The roll has halted, since it failed on " + name + "."))
                .orElse(null);
    }

    /**
     * Returns why the roll can't take this host yet, or null if it can. A cluster's own budget is checked separately.
     */
    @Nullable
    Finding obstacle(Host host, HostRecord record, boolean down) {
        Finding halted = halted(host);
        if (halted != null) return halted;
        List<String> groups = groups(host);
        int own = record.departure() != null && record.departure().purpose() == Disruption.Purpose.ROLL ? 1 : 0;
        // One host tries a new input alone, so that a bad input breaks only that host.
        if (!proven.contains(proofKey(host)) && rolling.getOrDefault(groups.get(0), 0) > own)
            return waitFor(groups.get(0), host, own);
        Cluster cluster = host.member() == null
                ? null
                : desired.clusters().get(host.member().cluster());
        int limit = cluster != null
                ? cluster.maxUnavailable()
                : requireNonNull(host.rollsTo()).maxUnavailable();
        int othersRolling = rolling.getOrDefault(groups.get(1), 0) - own;
        if (othersRolling >= limit) return waitFor(groups.get(1), host, own);
        List<String> out = broken.getOrDefault(groups.get(1), List.of());
        if (down || othersRolling + out.size() < limit) return null;
        return othersRolling > 0
                ? DisruptionBudgets.WAITING
                : new Finding(
                        Reason.BUDGET_SPENT,
                        "The profile's maxUnavailable is %d, and these are out of service: %s."
                                .formatted(limit, Text.names(out)));
    }

    /** Returns the wait for the hosts ahead of this one, and names them if none of them is making progress. */
    private Finding waitFor(String group, Host host, int own) {
        List<String> ahead = stalled.getOrDefault(group, List.of()).stream()
                .filter(name -> !name.equals(host.name()))
                .toList();
        return ahead.size() < rolling.getOrDefault(group, 0) - own
                ? DisruptionBudgets.WAITING
                : new Finding(
                        Reason.BUDGET_SPENT, "The roll waits for " + Text.names(ahead) + ", whose turn has not ended.");
    }
}
