package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.decide.Plan.Certainty;
import ingot.decide.Plan.Step;
import ingot.decide.Plan.Verb;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Condition;
import ingot.status.Departure.Purpose;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** What a plan can say of budgets, windows and versions, without a cluster to ask. */
final class Outlook {
    private final DesiredState desired;
    private final Map<String, HostRecord> shown;
    private final SortedMap<String, HostRecord> records;
    private final @Nullable Finding closedWindow;
    private final Map<String, List<Seat>> seats = new HashMap<>();

    /** {@code shown} are the records as the status has them, and {@code records} as the revision leaves them. */
    Outlook(DesiredState desired, Map<String, HostRecord> shown, SortedMap<String, HostRecord> records, Instant now) {
        this.shown = shown;
        this.desired = desired;
        this.records = records;
        this.closedWindow = Budgets.closedWindow(desired.policy(), now);
    }

    /** The step that a host would take if its turn had come, with what must happen first. */
    @Nullable
    Step qualify(String name, @Nullable Step step, boolean held) {
        Host host = desired.hosts().get(name);
        HostRecord record = requireNonNull(records.get(name));
        Purpose wish = host == null || record.phase() == Phase.PAUSED ? null : Departing.wish(host, record);
        if (host == null || wish == null || record.activeAttempt() != null) return step;
        if (wish == Purpose.LEAVE) {
            step = new Step(
                    name,
                    Verb.DRAIN,
                    Certainty.MAY,
                    held,
                    null,
                    "It leaves the cluster "
                            + requireNonNull(record.membership()).cluster() + ", and runs on.");
        }
        if (step == null || step.action().compareTo(Verb.POWER_OFF) > 0) return step;
        Finding never = Departing.granted(record, wish) ? null : standstill(host, record, wish);
        // A confirmation must not cover a write that the plan does not show.
        if (never != null && !held) return Step.hold(name, Certainty.WILL, never.reason(), never.message());
        List<String> first = new ArrayList<>();
        if (never != null) first.add(never.message());
        if (Departing.inCluster(record) && host.drain())
            first.add("It is drained first, within its cluster's maxUnavailable.");
        else if (wish == Purpose.ROLL) first.add("It waits for its turn.");
        if (wish == Purpose.ROLL) first.add("The first failure halts the roll.");
        gateShown(name).ifPresent(first::add);
        if (closedWindow != null && record.power() != Power.OFF) first.add(closedWindow.message());
        if (first.isEmpty() && !Departing.inCluster(record)) return step;
        return new Step(
                name,
                step.action(),
                Certainty.MAY,
                step.held(),
                step.disk(),
                (step.why() + " " + String.join(" ", first)).strip());
    }

    /** The gate that the status says the host waits for. A plan can't ask the cluster itself. */
    private Optional<String> gateShown(String name) {
        HostRecord record = requireNonNull(shown.get(name));
        if (record.reason() == Reason.WAITING_FOR_GATE) return Optional.of(record.message());
        return record.conditions().stream()
                .filter(condition -> condition.reason() == Reason.WAITING_FOR_GATE)
                .map(Condition::message)
                .findFirst();
    }

    /** What no waiting will change. */
    private @Nullable Finding standstill(Host host, HostRecord record, Purpose wish) {
        Membership membership = record.membership();
        Cluster cluster = membership == null ? null : desired.clusters().get(membership.cluster());
        if (cluster == null || !Departing.inCluster(record) || (wish == Purpose.POWER_OFF && !host.drain()))
            return null;
        List<Seat> members = seats.computeIfAbsent(cluster.name(), key -> Seat.among(key, desired, records));
        Seat seat = new Seat(host.name(), host, record, membership);
        if (Quorum.sole(seat, members)) return Quorum.risk(host.name(), members, null, false);
        boolean returns = (wish == Purpose.ROLL || wish == Purpose.REINSTALL)
                && Belonging.asDeclared(host, requireNonNull(membership));
        return returns ? Versions.refusal(cluster, members) : null;
    }
}
