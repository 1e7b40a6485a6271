package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.drift.InstallDrift;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Profile;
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

/** Tracks the rolls and the restarts under way: which have halted, and which rolls have yet to work on any host. */
final class RollProgress {
    private final Map<String, String> failedIn = new HashMap<>();
    private final Map<String, Integer> rolling = new HashMap<>();
    private final Map<String, List<String>> broken = new HashMap<>();
    private final Map<String, List<String>> stalled = new HashMap<>();
    private final Set<String> proven = new HashSet<>();
    private final Map<String, List<String>> restarting = new HashMap<>();
    private final Map<String, List<String>> notBack = new HashMap<>();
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
        if (disruption != null && disruption.purpose().restarts()) {
            add(restarting, groups.get(1), name);
            if (disruption.step() == Disruption.Step.OVERDUE) groups.forEach(group -> add(notBack, group, name));
        } else if (disruption != null && disruption.purpose() == Disruption.Purpose.ROLL) {
            // A worker that waits for a newer control plane must not keep the control plane from getting its turn.
            if (!record.has(Mark.WAS_READY) || awaitsControlPlane(host, record)) return;
            groups.forEach(group -> rolling.merge(group, 1, Integer::sum));
            if (record.failure() != null) groups.forEach(group -> failedIn.putIfAbsent(group, name));
            if (record.phase() != Phase.READY && !record.underWay()) groups.forEach(group -> add(stalled, group, name));
        } else if (record.has(Mark.WAS_READY)
                && declared.cluster() == null
                && declared.profile() != null
                && (record.phase() == Phase.PROVISIONING
                        || record.phase() == Phase.FAILED
                        || leftOff(host, record)
                        || record.has(Mark.IN_MEMORY)
                        || record.hasTurnFor(Disruption.Purpose.RESCUE)
                        || (disruption != null && disruption.purpose().wipes() && !record.has(Mark.ASKS_FOR_TURN)))) {
            add(broken, groups.get(1), name);
        } else if (host != null && host.rollsTo() != null && !proven.contains(proofKey(host)) && proves(host, record)) {
            proven.add(proofKey(host));
        }
    }

    private static void add(Map<String, List<String>> hosts, String group, String name) {
        hosts.computeIfAbsent(group, key -> new ArrayList<>()).add(name);
    }

    private static List<String> others(Map<String, List<String>> hosts, String group, Host host) {
        return hosts.getOrDefault(group, List.of()).stream()
                .filter(name -> !name.equals(host.name()))
                .toList();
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
        int limit = limit(host);
        int othersRolling = rolling.getOrDefault(groups.get(1), 0) - own;
        if (othersRolling >= limit) return waitFor(groups.get(1), host, own);
        // A cluster's own budget counts the members that restart.
        List<String> restarts = host.member() == null ? others(restarting, groups.get(1), host) : List.of();
        return down ? null : overLimit(host, othersRolling, restarts, broken.getOrDefault(groups.get(1), List.of()));
    }

    private int limit(Host host) {
        Cluster cluster = host.member() == null
                ? null
                : desired.clusters().get(host.member().cluster());
        if (cluster != null) return cluster.maxUnavailable();
        Profile profile = desired.profileOf(host);
        return profile == null ? 1 : profile.maxUnavailable();
    }

    private @Nullable Finding overLimit(Host host, int rolls, List<String> restarts, List<String> out) {
        if (rolls + restarts.size() + out.size() < limit(host)) return null;
        if (rolls > 0 || restarts.stream().anyMatch(this::restartGoesOn)) return DisruptionBudgets.WAITING;
        if (host.profile() == null && host.member() == null)
            return new Finding(
                    Reason.BUDGET_SPENT,
                    "Hosts without a profile restart one at a time, and " + Text.names(restarts)
                            + " has not finished.");
        return new Finding(
                Reason.BUDGET_SPENT,
                "The %s's maxUnavailable is %d, and these are out of service: %s."
                        .formatted(
                                host.member() == null ? "profile" : "cluster",
                                limit(host),
                                Text.names(Stream.concat(restarts.stream(), out.stream())
                                        .toList())));
    }

    private boolean restartGoesOn(String name) {
        HostRecord record = requireNonNull(records.get(name));
        return record.departure() == null || record.underWay() || record.phase() == Phase.READY;
    }

    void beginRestart(Host host) {
        add(restarting, groups(host).get(1), host.name());
    }

    /** Returns the wait for a similar host that has not come back from its restart, or null if there is none. */
    @Nullable
    Finding restartsHalted(Host host) {
        return groups(host).stream()
                .flatMap(group -> others(notBack, group, host).stream())
                .findFirst()
                .map(name -> new Finding(
                        Reason.ROLL_HALTED, "The restarts have halted, since " + name + " has not come back."))
                .orElse(null);
    }

    /** Returns why a host that is in service can't be restarted yet, or null if it can. */
    @Nullable
    Finding obstacleToRestart(Host host) {
        Finding halted = restartsHalted(host);
        if (halted != null) return halted;
        String group = groups(host).get(1);
        // A roll that has stalled on another host holds a place, but is no reason to promise a turn.
        List<String> stuck = others(stalled, group, host);
        Disruption own = requireNonNull(records.get(host.name())).departure();
        int rolls = rolling.getOrDefault(group, 0)
                - stuck.size()
                - (own != null && own.purpose() == Disruption.Purpose.ROLL ? 1 : 0);
        return overLimit(
                host,
                Math.max(rolls, 0),
                others(restarting, group, host),
                Stream.concat(stuck.stream(), others(broken, group, host).stream())
                        .toList());
    }

    /** Returns the wait for the hosts ahead of this one, and names them if none of them is making progress. */
    private Finding waitFor(String group, Host host, int own) {
        List<String> ahead = others(stalled, group, host);
        return ahead.size() < rolling.getOrDefault(group, 0) - own
                ? DisruptionBudgets.WAITING
                : new Finding(
                        Reason.BUDGET_SPENT, "The roll waits for " + Text.names(ahead) + ", whose turn has not ended.");
    }
}
