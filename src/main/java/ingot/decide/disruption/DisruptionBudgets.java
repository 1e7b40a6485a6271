package ingot.decide.disruption;

import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.ClusterState;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.confirm.ClearanceCheck;
import ingot.decide.drift.InstallDrift;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.Disruption.Step;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Membership;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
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

    private record Request(Host host, HostRecord record, Purpose purpose) {
        String name() {
            return host.name();
        }

        boolean controlPlane() {
            return record.membership() != null && record.membership().controlPlane() && record.inCluster();
        }
    }

    private final DesiredState desired;
    private final SortedMap<String, HostRecord> records;
    private final Map<String, ClusterState> clusters;
    private final Instant now;
    private final long epoch;
    private final Map<String, List<ClusterHost>> clusterHosts = new HashMap<>();
    private final RollProgress rolls;
    private final Outcome outcome = new Outcome(new TreeMap<>(), new TreeSet<>(), new TreeMap<>());

    /**
     * Caches the wait for a spent budget. The same wait applies to the cluster's next host, which saves a pass over all
     * members for each one.
     */
    private final Map<List<Object>, Finding> budgetWaits = new HashMap<>();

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
        List<Request> requests = new ArrayList<>();
        for (Host host : desired.hosts().values()) {
            HostRecord record = records.get(host.name());
            if (record == null || !(record.has(Mark.ASKS_FOR_TURN) || record.departure() != null)) continue;
            Purpose purpose = DrainAndStop.wanted(host, record);
            if (purpose == null || record.phase() == Phase.PAUSED || record.excluded() != null) continue;
            Request request = new Request(host, record, purpose);
            if (record.hasTurnFor(purpose)) reconsider(request);
            else if (record.has(Mark.ASKS_FOR_TURN) && !ClearanceCheck.blocks(host, record, epoch))
                requests.add(request);
        }
        // Hosts that are already out of service go first, since they use up the budget in any case.
        requests.sort(Comparator.comparing((Request request) -> !outOfService(request))
                .thenComparing(request -> !request.controlPlane()));
        for (Request request : requests) {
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
                                    Step.GRANTED,
                                    request.record().installId()));
            if (request.purpose() == Purpose.ROLL) rolls.begin(request.host());
        }
        return outcome;
    }

    /**
     * Checks a turn that was granted earlier. A turn lasts only while its window is open, its roll goes on and the
     * budget allows it.
     */
    private void reconsider(Request request) {
        HostRecord record = request.record();
        if (outOfService(request) || DrainAndStop.cutOff(record)) return;
        boolean draining = requireNonNull(record.departure()).step().compareTo(Step.DRAINING) <= 0;
        // A roll halts for as long as a failed host has its turn, so that turn is not taken away.
        if (!draining && record.failure() != null) return;
        Finding lapsed = MaintenanceWindows.closed(desired.policy(), now);
        if (lapsed == null && request.purpose() == Purpose.ROLL) {
            lapsed = record.has(Mark.WAS_READY)
                    ? rolls.obstacle(request.host(), record, false)
                    : rolls.halted(request.host());
        }
        if (lapsed == null) lapsed = overClusterBudget(request);
        if (lapsed == null && draining) lapsed = gateBeforeCordon(request);
        if (lapsed == null) return;
        // Past the drain, leave it to the host's own rules to give the turn back. Only they know whether the BMC has
        // been told to stop the machine.
        if (draining) outcome.revoked().add(request.name());
        else outcome.waits().put(request.name(), lapsed);
    }

    private @Nullable Finding gateBeforeCordon(Request request) {
        Membership membership = request.record().membership();
        ClusterState state = membership == null ? null : clusters.get(membership.cluster());
        if (membership == null
                || state == null
                || !state.open()
                || !request.record().inCluster()) return null;
        ClusterView.Node node = state.view().nodes().get(membership.node());
        Finding gate = node == null || !node.schedulable() ? null : gate(request, state);
        return ASKING.equals(gate) ? null : gate;
    }

    private static @Nullable Finding gate(Request request, ClusterState state) {
        return gate(
                request.record(),
                request.host(),
                request.purpose(),
                state.record().changedLast(),
                state.gate());
    }

    /**
     * Returns the readiness gate if it keeps this healthy member from being wiped, and otherwise null. The host that
     * was changed last may always be reverted, because its change may be what turned the gate false.
     */
    static @Nullable Finding gate(
            HostRecord record,
            @Nullable Host host,
            Purpose purpose,
            @Nullable String changedLast,
            @Nullable Finding gate) {
        if (!purpose.wipes() || (host != null && !host.drain())) return null;
        boolean reverts = host != null
                && record.installId().equals(changedLast)
                && InstallDrift.returnsToEarlierInput(host, record);
        return reverts ? null : gate;
    }

    private @Nullable Finding overClusterBudget(Request request) {
        if (!request.record().inCluster() || !request.host().drain()) return null;
        String name = requireNonNull(request.record().membership()).cluster();
        Cluster cluster = desired.clusters().get(name);
        ClusterState state = clusters.get(name);
        if (cluster == null || state == null || !state.open()) return null;
        return overBudget(
                request,
                cluster,
                clusterHosts.computeIfAbsent(name, key -> ClusterHost.among(key, desired, records)),
                state.view());
    }

    private @Nullable Finding obstacle(Request request) {
        boolean down = outOfService(request);
        Finding wait = down ? null : MaintenanceWindows.closed(desired.policy(), now);
        // The roll's limits protect hosts that still serve. They do not apply to a host that a roll has broken already,
        // or that has never been Ready.
        boolean stillServes = request.record().has(Mark.WAS_READY)
                && (request.record().departure() == null || InstallDrift.inService(request.record()));
        if (wait == null && request.purpose() == Purpose.ROLL && stillServes)
            wait = rolls.obstacle(request.host(), request.record(), down);
        if (wait != null && (wait.equals(WAITING) || wait.reason() == Reason.BUDGET_SPENT) && request.controlPlane()) {
            // The only control-plane host of a cluster never gets a turn, so its status must not say that it waits for
            // one.
            Finding own = inCluster(request, down);
            if (own != null && (own.reason() == Reason.SOLE_CONTROL_PLANE || own.equals(ASKING))) return own;
        }
        if (wait != null || !request.record().inCluster()) return wait;
        return inCluster(request, down);
    }

    private @Nullable Finding inCluster(Request request, boolean down) {
        Membership membership = requireNonNull(request.record().membership());
        Cluster cluster = desired.clusters().get(membership.cluster());
        ClusterState state = clusters.get(membership.cluster());
        if (!request.host().drain() && request.purpose() == Purpose.POWER_OFF) return null;
        if (state != null && state.record().origin() == null) return null;
        if (cluster != null
                && (state == null || (!state.view().live() && state.view().trouble() == null))) return ASKING;
        if (cluster == null || state == null || !state.open())
            return new Finding(
                    Reason.CLUSTER_NOT_ANSWERING,
                    "The cluster '" + membership.cluster() + "' can't be asked whether it can spare this host.");
        List<ClusterHost> members =
                clusterHosts.computeIfAbsent(cluster.name(), name -> ClusterHost.among(name, desired, records));
        boolean returns = (request.purpose() == Purpose.ROLL || request.purpose() == Purpose.REINSTALL)
                && MembershipRules.asDeclared(request.host(), membership);
        ClusterView.Node node = state.view().nodes().get(membership.node());
        // The Node was upgraded by hand, and the host's record has yet to show that.
        if (request.purpose() == Purpose.ROLL
                && node != null
                && membership.version() != null
                && !node.version().equals(membership.version())) return WAITING;
        Finding wait = request.controlPlane() ? ofControlPlane(request, members, state) : null;
        if (wait == null && !request.controlPlane() && !down && members.stream().anyMatch(this::goesFirst))
            wait = members.stream()
                            .anyMatch(
                                    clusterHost -> ASKING.equals(outcome.waits().get(clusterHost.name())))
                    ? ASKING
                    : WAITING;
        if (wait == null && returns) wait = VersionSkew.obstacle(cluster, members, request.controlPlane());
        if (wait != null || !request.host().drain()) return wait;
        if (down)
            return mayRecover(request)
                            && members.stream()
                                            .filter(clusterHost -> disrupted(clusterHost)
                                                    && progressing(clusterHost)
                                                    && clusterHost.record().has(Mark.WAS_READY))
                                            .count()
                                    >= cluster.maxUnavailable()
                    ? WAITING
                    : null;
        List<Object> cacheKey = List.of(cluster.name(), node != null && node.schedulable());
        wait = budgetWaits.get(cacheKey);
        if (wait == null) wait = overBudget(request, cluster, members, state.view());
        if (wait != null && node != null && node.schedulable()) budgetWaits.put(cacheKey, wait);
        return wait != null ? wait : gate(request, state);
    }

    private @Nullable Finding ofControlPlane(Request request, List<ClusterHost> members, ClusterState state) {
        Finding risk =
                EtcdQuorum.risk(request.name(), members, state.view().etcd(), request.purpose() == Purpose.POWER_OFF);
        if (risk != null && risk.reason() == Reason.SOLE_CONTROL_PLANE) return risk;
        List<ClusterHost> away = members.stream()
                .filter(clusterHost -> clusterHost.controlPlane()
                        && !clusterHost.name().equals(request.name())
                        && !clusterHost.excluded())
                .filter(clusterHost -> disrupted(clusterHost)
                        || (clusterHost.at(Membership.Step.JOINING)
                                && !clusterHost.record().has(Mark.UNDECLARED)))
                .toList();
        // Two broken hosts must not wait for each other. But a broken host that still votes in etcd does wait.
        if (outOfService(request)
                && !EtcdQuorum.votes(request.name(), members, state.view().etcd())
                && away.stream().noneMatch(this::progressing)) return risk;
        return away.isEmpty() ? risk : waitingFor(away, "One control-plane host goes at a time, and %s is away.");
    }

    /**
     * Whether workers must wait for this host: a control-plane host that is due to go out of service, and is making
     * progress.
     */
    private boolean goesFirst(ClusterHost clusterHost) {
        Host host = clusterHost.host();
        if (host == null || !clusterHost.controlPlane() || !clusterHost.managed()) return false;
        Finding wait = outcome.waits().get(clusterHost.name());
        if (wait != null) return wait.reason().kind == Reason.Kind.UNDER_WAY;
        return disrupted(clusterHost) && progressing(clusterHost);
    }

    private @Nullable Finding overBudget(
            Request request, Cluster cluster, List<ClusterHost> members, ClusterView view) {
        List<ClusterHost> unavailable = members.stream()
                .filter(clusterHost -> !clusterHost.name().equals(request.name()) && unavailable(clusterHost, view))
                .toList();
        if (unavailable.size() < cluster.maxUnavailable()) return null;
        return waitingFor(
                unavailable,
                "The cluster's maxUnavailable is " + cluster.maxUnavailable() + ", and these are out of service: %s.");
    }

    private Finding waitingFor(List<ClusterHost> others, String message) {
        if (others.stream().anyMatch(this::progressing)) return WAITING;
        return new Finding(
                Reason.BUDGET_SPENT,
                message.formatted(
                        Text.names(others.stream().map(ClusterHost::name).toList())));
    }

    /**
     * Whether the host is making progress by itself. A host that only waits for its own turn is not, or two hosts could
     * wait for each other for ever.
     */
    private boolean progressing(ClusterHost clusterHost) {
        return outcome.granted().containsKey(clusterHost.name())
                || (clusterHost.record().underWay()
                        && !clusterHost.record().has(Mark.ASKS_FOR_TURN)
                        && !clusterHost.record().has(Mark.AWAITS_CONTROL_PLANE));
    }

    private boolean disrupted(ClusterHost clusterHost) {
        Disruption disruption = clusterHost.record().departure();
        if (outcome.granted().containsKey(clusterHost.name())) return true;
        // Nothing would ever end the disruption of a host that is no longer declared, so it does not count.
        if (clusterHost.record().has(Mark.UNDECLARED)) return false;
        boolean done = disruption != null
                && disruption.purpose() == Purpose.POWER_OFF
                && clusterHost.record().power() == Power.OFF;
        return disruption != null && !done;
    }

    /**
     * Whether the host counts against {@code maxUnavailable}. A host that has never been Ready added no capacity, and a
     * host that is declared off or retired is no longer expected to.
     */
    private boolean unavailable(ClusterHost clusterHost, ClusterView view) {
        if (clusterHost.excluded()) return false;
        if (disrupted(clusterHost)) return clusterHost.record().has(Mark.WAS_READY);
        if (!clusterHost.record().has(Mark.WAS_READY)) return false;
        ClusterView.Node node = view.nodes().get(clusterHost.node());
        // An install that ingot knows only from its stamp may have replaced a member, as when a write ended after its
        // deadline.
        Install install = clusterHost.record().install();
        if (clusterHost.membership() == null)
            return clusterHost.expected()
                    && node == null
                    && install != null
                    && install.stampedAs() != null
                    && install.inputs() == null;
        // A host whose turn has ended stays out of service until ingot has lifted its cordon.
        if (!clusterHost.expected())
            return node != null
                    && node.cordoned()
                    && clusterHost.at(Membership.Step.JOINED)
                    && clusterHost.mayActFor()
                    && clusterHost.record().departure() == null;
        return !clusterHost.at(Membership.Step.JOINED)
                || clusterHost.record().power() == Power.OFF
                || node == null
                || !node.ready()
                || !node.schedulable();
    }

    /**
     * Whether a host that looks down may come back by itself. Nodes that are NotReady for a moment, as when a switch
     * restarts, must not all be stopped at once.
     */
    private static boolean mayRecover(Request request) {
        return request.record().power() != Power.OFF
                && InstallDrift.inService(request.record())
                && request.record().departure() == null;
    }

    /**
     * Whether the host is moving to another machine. The power on record is then the new machine's, and the old machine
     * may well be running.
     */
    private static boolean replaced(HostRecord record, Purpose purpose) {
        return purpose == Purpose.TAKE_OVER && InstallDrift.inService(record);
    }

    private boolean outOfService(Request request) {
        return outOfService(request.record(), request.purpose(), clusters);
    }

    static boolean outOfService(HostRecord record, Purpose purpose, Map<String, ClusterState> clusters) {
        boolean off = record.power() == Power.OFF && !replaced(record, purpose);
        // A write to another disk, or a write that ingot has not watched since, may have left a system that runs.
        boolean mayRun = record.partial() != null && !DrainAndStop.halfWritten(record) && !DrainAndStop.cutOff(record);
        if (off || (record.install() != null && !InstallDrift.inService(record) && !mayRun)) return true;
        ClusterState state = record.membership() == null
                ? null
                : clusters.get(record.membership().cluster());
        return record.inCluster() && state != null && state.open() && notReady(record, state.view());
    }

    /** Whether a member is down, so that it runs no pods that an eviction could move. */
    static boolean down(HostRecord record, ClusterView view) {
        boolean replaced = record.departure() != null
                && replaced(record, record.departure().purpose());
        return (record.power() == Power.OFF && !replaced) || notReady(record, view);
    }

    /**
     * Whether the host's Node is missing or not Ready. If no Node at all is Ready, the fault is the cluster's,
     * and this returns false for a host that has joined.
     */
    private static boolean notReady(HostRecord record, ClusterView view) {
        Membership membership = requireNonNull(record.membership());
        ClusterView.Node node = view.nodes().get(membership.node());
        if (node == null) return true;
        return !node.ready() && (membership.step() != Membership.Step.JOINED || view.anyReady());
    }
}
