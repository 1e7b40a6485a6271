package ingot.decide.plan;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.disruption.DrainAndStop;
import ingot.decide.disruption.EtcdQuorum;
import ingot.decide.disruption.MaintenanceWindows;
import ingot.decide.plan.Plan.Certainty;
import ingot.decide.plan.Plan.Step;
import ingot.decide.plan.Plan.Verb;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Adds to a plan what can be said about budgets, windows and versions without asking a cluster. */
final class PlannedWaits {
    private final DesiredState desired;
    private final Map<String, HostRecord> shown;
    private final SortedMap<String, HostRecord> records;
    private final @Nullable Finding closedWindow;
    private final Map<String, List<ClusterHost>> clusterHosts = new HashMap<>();

    /** {@code shown} are the records as the status has them, and {@code records} as the revision leaves them. */
    PlannedWaits(
            DesiredState desired, Map<String, HostRecord> shown, SortedMap<String, HostRecord> records, Instant now) {
        this.shown = shown;
        this.desired = desired;
        this.records = records;
        this.closedWindow = MaintenanceWindows.closed(desired.policy(), now);
    }

    /**
     * Takes the step that a host would take if its turn had come, and adds what must happen first. Returns null if the
     * host has no step.
     */
    @Nullable
    Step qualify(String name, @Nullable Step step, boolean held) {
        Host host = desired.hosts().get(name);
        HostRecord record = requireNonNull(records.get(name));
        Purpose wanted = host == null || record.paused() ? null : DrainAndStop.wanted(host, record);
        if (host == null || wanted == null || record.activeAttempt() != null) return step;
        if (wanted == Purpose.LEAVE) {
            step = new Step(
                    name,
                    Verb.DRAIN,
                    Certainty.MAY,
                    held,
                    null,
                    "The host leaves the cluster '"
                            + requireNonNull(record.membership()).cluster()
                            + (record.has(HostRecord.Mark.OWED_REJOIN)
                                    ? "', and is restarted to join it again."
                                    : "', and keeps running."));
        }
        if (step == null || step.action().compareTo(Verb.POWER_OFF) > 0) return step;
        Finding obstacle = record.hasTurnFor(wanted) ? null : lastingObstacle(host, record, wanted);
        // A held step is shown even if it can't happen yet, because a confirmation must not cover a write that the plan
        // does not show.
        if (obstacle != null && !held) return Step.hold(name, Certainty.WILL, obstacle.reason(), obstacle.message());
        List<String> first = new ArrayList<>();
        if (obstacle != null) first.add(obstacle.message());
        if (record.inCluster() && host.drain())
            first.add("The host is drained first, within its cluster's maxUnavailable.");
        else if (wanted == Purpose.ROLL || wanted.restarts()) first.add("The host waits for its turn.");
        if (wanted == Purpose.ROLL) first.add("The first failure halts the roll.");
        gateShown(name).ifPresent(first::add);
        if (closedWindow != null && record.power() != Power.OFF) first.add(closedWindow.message());
        if (first.isEmpty() && !record.inCluster()) return step;
        return new Step(
                name,
                step.action(),
                Certainty.MAY,
                step.held(),
                step.disk(),
                (step.why() + " " + String.join(" ", first)).strip());
    }

    /**
     * Returns the readiness gate that the host waits for according to its status. A plan can't ask the cluster itself.
     */
    private Optional<String> gateShown(String name) {
        HostRecord record = requireNonNull(shown.get(name));
        if (record.reason() == Reason.WAITING_FOR_GATE) return Optional.of(record.message());
        return record.conditions().stream()
                .filter(condition -> condition.reason() == Reason.WAITING_FOR_GATE)
                .map(Condition::message)
                .findFirst();
    }

    /** Returns an obstacle that no amount of waiting will remove, or null if there is none. */
    private @Nullable Finding lastingObstacle(Host host, HostRecord record, Purpose wanted) {
        Membership membership = record.membership();
        Cluster cluster = membership == null ? null : desired.clusters().get(membership.cluster());
        if (cluster == null || !record.inCluster() || DrainAndStop.goesRegardless(host, wanted, desired)) return null;
        List<ClusterHost> members =
                clusterHosts.computeIfAbsent(cluster.name(), key -> ClusterHost.among(key, desired, records));
        ClusterHost clusterHost = new ClusterHost(host.name(), host, record, membership);
        if (EtcdQuorum.sole(clusterHost, members)) return EtcdQuorum.risk(host.name(), members, null, false);
        boolean returns = (wanted == Purpose.ROLL || wanted == Purpose.REINSTALL)
                && MembershipRules.asDeclared(host, requireNonNull(membership));
        return returns ? VersionSkew.refusal(cluster, members) : null;
    }
}
