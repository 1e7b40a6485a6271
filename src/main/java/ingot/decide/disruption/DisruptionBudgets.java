package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterState;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InstallDrift;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides which hosts get a turn out of service, and why every other host that asks for one must wait. */
public final class DisruptionBudgets {
    static final Finding WAITING = new Finding(Reason.WAITING_FOR_TURN, "Other hosts go first.");
    /**
     * The wait of a host whose cluster has not given its first answer yet. The rules recognise this wait and
     * {@link #WAITING} by equality, so their messages must differ.
     */
    public static final Finding ASKING = new Finding(Reason.WAITING_FOR_TURN, "Asking the host's cluster.");

    /**
     * The turns and the waits that result.
     *
     * @param granted the new turns to store in the hosts' records, by host
     * @param revoked the hosts that have not been stopped yet, and that lose their turn
     * @param waits why each of the other hosts must wait, by host
     */
    public record Outcome(Map<String, Disruption> granted, Set<String> revoked, Map<String, Finding> waits) {
        public static final Outcome NONE = new Outcome(Map.of(), Set.of(), Map.of());
    }

    private final DesiredState desired;
    private final SortedMap<String, HostRecord> records;
    private final Map<String, ClusterState> clusters;
    private final Instant now;
    private final long epoch;
    private final ClusterBudget budget;
    private final RollProgress rolls;
    private final Outcome outcome = new Outcome(new TreeMap<>(), new TreeSet<>(), new TreeMap<>());

    private DisruptionBudgets(
            DesiredState desired,
            SortedMap<String, HostRecord> records,
            Map<String, ClusterState> clusters,
            long epoch,
            Instant now) {
        this.desired = desired;
        this.records = records;
        this.clusters = clusters;
        this.epoch = epoch;
        this.now = now;
        this.budget = new ClusterBudget(desired, records, clusters, outcome);
        this.rolls = new RollProgress(desired, records);
    }

    public static Outcome decide(
            DesiredState desired,
            SortedMap<String, HostRecord> records,
            Map<String, ClusterState> clusters,
            long epoch,
            Instant now) {
        boolean any = records.values().stream()
                .anyMatch(record -> record.has(Mark.ASKS_FOR_TURN) || record.departure() != null);
        return any ? new DisruptionBudgets(desired, records, clusters, epoch, now).decide() : Outcome.NONE;
    }

    private Outcome decide() {
        List<TurnRequest> requests = new ArrayList<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record == null || !(record.has(Mark.ASKS_FOR_TURN) || record.departure() != null)) continue;
            Purpose purpose = DrainAndStop.wanted(host, record);
            if (purpose == null || record.paused() || record.excluded() != null) continue;
            TurnRequest request = new TurnRequest(host, record, purpose);
            if (record.hasTurnFor(purpose)) reconsider(request);
            else if (record.has(Mark.ASKS_FOR_TURN) && !ClearanceCheck.blocks(host, record, epoch))
                requests.add(request);
        }
        // Hosts that are already out of service go first, since they use up the budget in any case.
        requests.sort(Comparator.comparing((TurnRequest request) -> !request.outsideBudget(clusters))
                .thenComparing(request -> !request.controlPlane()));
        for (TurnRequest request : requests) {
            Finding wait = obstacle(request);
            if (wait != null) {
                outcome.waits().put(request.name(), wait);
                continue;
            }
            outcome.granted()
                    .put(
                            request.name(),
                            new Disruption(
                                    request.purpose(),
                                    firstStep(request),
                                    request.record().installId()));
            if (request.purpose() == Purpose.ROLL) rolls.begin(request.host());
            if (request.purpose().restarts()) rolls.beginRestart(request.host());
        }
        return outcome;
    }

    /**
     * A host that an earlier turn has begun to take out of etcd goes on from there, so that a revert brings it back in.
     */
    private static Step firstStep(TurnRequest request) {
        HostRecord record = request.record();
        return request.controlPlane() && request.purpose().wipes() && DrainAndStop.cutOff(record)
                ? Step.LEAVING_ETCD
                : Step.GRANTED;
    }

    /**
     * Checks a turn that was granted earlier. A turn lasts only while its window is open, its roll goes on and the
     * budget allows it.
     */
    private void reconsider(TurnRequest request) {
        HostRecord record = request.record();
        if (request.outOfService(clusters) || DrainAndStop.cutOff(record) || record.flashing()) return;
        boolean draining = requireNonNull(record.departure()).step().compareTo(Step.DRAINING) <= 0;
        // A roll halts for as long as a failed host has its turn, so only the budget takes that turn away.
        boolean failed = !draining && record.failure() != null;
        boolean budgeted = !request.outsideBudget(clusters);
        Finding lapsed = budgeted ? budget.exceeded(request) : null;
        if (lapsed == null && !failed) lapsed = closedWindow(request);
        if (lapsed == null && budgeted && !failed && request.purpose() == Purpose.ROLL) {
            lapsed = record.has(Mark.WAS_READY)
                    ? rolls.obstacle(request.host(), record, false)
                    : rolls.halted(request.host());
        }

        if (lapsed == null && budgeted && request.purpose().restarts()) lapsed = rolls.restartsHalted(request.host());
        if (lapsed == null && draining) lapsed = budget.gateBeforeCordon(request);
        if (lapsed == null) return;
        // Past the drain, leave it to the host's own rules to give the turn back. Only they know whether the BMC has
        // been told to stop the machine.
        if (draining) outcome.revoked().add(request.name());
        else outcome.waits().put(request.name(), lapsed);
    }

    private @Nullable Finding closedWindow(TurnRequest request) {
        return OutOfService.needsWindow(request.record(), request.purpose(), clusters)
                ? MaintenanceWindows.closed(desired.policy(), now)
                : null;
    }

    private @Nullable Finding obstacle(TurnRequest request) {
        boolean down = request.outsideBudget(clusters);
        Finding wait = closedWindow(request);
        // The roll's limits protect hosts that still serve. They do not apply to a host that a roll has broken already,
        // or that has never been Ready.
        boolean stillServes = request.record().has(Mark.WAS_READY)
                && (request.record().departure() == null || InstallDrift.inService(request.record()));
        if (wait == null && request.purpose() == Purpose.ROLL && stillServes) {
            // The host whose turn it is may be waiting for this one to return to etcd.
            wait = OutOfService.lostByEtcd(request.record())
                    ? rolls.halted(request.host())
                    : rolls.obstacle(request.host(), request.record(), down);
        }
        if (wait == null && request.purpose().restarts() && !down) wait = rolls.obstacleToRestart(request.host());
        if (wait != null && (wait.equals(WAITING) || wait.reason() == Reason.BUDGET_SPENT) && request.controlPlane()) {
            // The only control-plane host of a cluster never gets a turn, so its status must not say that it waits for
            // one.
            Finding own = budget.obstacle(request, down);
            if (own != null && (own.reason() == Reason.SOLE_CONTROL_PLANE || own.equals(ASKING))) return own;
        }
        if (wait != null || !request.record().inCluster()) return wait;
        return budget.obstacle(request, down);
    }
}
