package ingot.decide.disruption;

import static ingot.decide.disruption.DisruptionBudgets.ASKING;
import static ingot.decide.disruption.DisruptionBudgets.WAITING;
import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.ClusterState;
import ingot.decide.cluster.MembershipRules;
import ingot.decide.cluster.VersionSkew;
import ingot.decide.drift.InstallDrift;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Disruption;
import ingot.status.host.Disruption.Purpose;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Install;
import ingot.status.host.Membership;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a cluster can spare a member: by its {@code maxUnavailable}, its control plane, its versions and its
 * gates.
 */
final class ClusterBudget {
    private final DesiredState desired;
    private final SortedMap<String, HostRecord> records;
    private final Map<String, ClusterState> clusters;
    /** The turns and waits that have been decided so far in this pass. */
    private final DisruptionBudgets.Outcome outcome;

    private final Map<String, List<ClusterHost>> clusterHosts = new HashMap<>();
    /**
     * Caches the wait for a spent budget. The same wait applies to the cluster's next host, which saves a pass over all
     * members for each one.
     */
    private final Map<List<Object>, Finding> budgetWaits = new HashMap<>();

    ClusterBudget(
            DesiredState desired,
            SortedMap<String, HostRecord> records,
            Map<String, ClusterState> clusters,
            DisruptionBudgets.Outcome outcome) {
        this.desired = desired;
        this.records = records;
        this.clusters = clusters;
        this.outcome = outcome;
    }

    /**
     * Returns why the cluster can't spare this member now, or null if it can. {@code down} says that the member is out
     * of service already.
     */
    @Nullable
    Finding obstacle(TurnRequest request, boolean down) {
        Membership membership = requireNonNull(request.record().membership());
        Cluster cluster = desired.clusters().get(membership.cluster());
        ClusterState state = clusters.get(membership.cluster());
        if (DrainAndStop.goesRegardless(request.host(), request.purpose(), desired)) return null;
        if (state != null && state.record().origin() == null) return null;
        if (cluster != null
                && (state == null || (!state.view().live() && state.view().trouble() == null))) return ASKING;
        if (cluster == null || state == null || !state.open()) return notAnswering(membership.cluster());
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
        if (down) {
            long underRepair = members.stream()
                    .filter(clusterHost -> disrupted(clusterHost)
                            && progressing(clusterHost)
                            && clusterHost.record().has(Mark.WAS_READY))
                    .count();
            if (mayRecover(request) && underRepair >= cluster.maxUnavailable()) return WAITING;
            return request.outOfService(clusters) ? null : gate(request, state);
        }
        List<Object> cacheKey = List.of(cluster.name(), node != null && node.schedulable());
        wait = budgetWaits.get(cacheKey);
        if (wait == null) wait = overBudget(request, cluster, members, state.view());
        if (wait != null && node != null && node.schedulable()) budgetWaits.put(cacheKey, wait);
        return wait != null ? wait : gate(request, state);
    }

    private @Nullable Finding ofControlPlane(TurnRequest request, List<ClusterHost> members, ClusterState state) {
        Finding risk = EtcdQuorum.risk(
                request.name(), members, state.view().etcd(), !request.purpose().wipes());
        if (risk != null && risk.reason() == Reason.SOLE_CONTROL_PLANE) return risk;
        List<ClusterHost> away = members.stream()
                .filter(clusterHost -> clusterHost.controlPlane()
                        && !clusterHost.name().equals(request.name())
                        && !clusterHost.excluded())
                .filter(clusterHost ->
                        disrupted(clusterHost) || stillCordoned(clusterHost, state.view()) || joins(clusterHost))
                .toList();
        // Two broken hosts must not wait for each other. But a broken host that still votes in etcd waits for a sound
        // one.
        boolean allBroken =
                away.stream().allMatch(other -> OutOfService.already(other.record(), Purpose.REINSTALL, state.view()));
        if (request.outsideBudget(clusters)
                && (allBroken
                        || !EtcdQuorum.votes(
                                request.name(), members, state.view().etcd()))
                && away.stream().noneMatch(this::progressing)) return risk;
        return away.isEmpty() ? risk : waitingFor(away, "One control-plane host goes at a time, and %s is away.");
    }

    /** Whether kubeadm is joining the host, or has joined a former member again whose Node is not Ready yet. */
    private static boolean joins(ClusterHost clusterHost) {
        HostRecord record = clusterHost.record();
        return !record.has(Mark.UNDECLARED)
                && (clusterHost.at(Membership.Step.JOINING)
                        || (clusterHost.at(Membership.Step.REGISTERED) && record.has(Mark.WAS_READY)));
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
            TurnRequest request, Cluster cluster, List<ClusterHost> members, ClusterView view) {
        List<ClusterHost> unavailable = members.stream()
                .filter(clusterHost -> !clusterHost.name().equals(request.name())
                        && unavailable(clusterHost, disrupted(clusterHost), view))
                .toList();
        if (unavailable.size() < cluster.maxUnavailable()) return null;
        return waitingFor(
                unavailable,
                "The cluster's maxUnavailable is " + cluster.maxUnavailable() + ", and these are out of service: %s.");
    }

    /**
     * Whether a member that has its turn may not be cordoned, because the others use up the budget. The turn may have
     * been given while the member was down, and is taken back only after the cluster's decision.
     */
    static boolean forbidsCordon(ClusterContext context, ClusterHost going, Purpose purpose) {
        return !OutOfService.already(going.record(), purpose, context.view)
                && !OutOfService.lostByEtcd(going.record())
                && context.hosts.stream()
                                .filter(other -> !other.name().equals(going.name())
                                        && unavailable(other, hasTurn(other), context.view))
                                .count()
                        >= context.cluster.maxUnavailable();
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
        Membership membership = clusterHost.membership();
        ClusterState state = membership == null ? null : clusters.get(membership.cluster());
        return outcome.granted().containsKey(clusterHost.name())
                || (state != null
                        && stillCordoned(clusterHost, state.view())
                        && !state.obstacles().containsKey(clusterHost.name()))
                || (clusterHost.record().underWay()
                        && !clusterHost.record().has(Mark.ASKS_FOR_TURN)
                        && !clusterHost.record().has(Mark.AWAITS_CONTROL_PLANE));
    }

    private boolean disrupted(ClusterHost clusterHost) {
        return outcome.granted().containsKey(clusterHost.name()) || hasTurn(clusterHost);
    }

    private static boolean hasTurn(ClusterHost clusterHost) {
        Disruption disruption = clusterHost.record().departure();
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
    private static boolean unavailable(ClusterHost clusterHost, boolean disrupted, ClusterView view) {
        if (clusterHost.excluded()) return false;
        if (disrupted) return clusterHost.record().has(Mark.WAS_READY);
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
        if (!clusterHost.expected()) return stillCordoned(clusterHost, view);
        return !clusterHost.at(Membership.Step.JOINED)
                || clusterHost.record().power() == Power.OFF
                || node == null
                || !node.ready()
                || !node.schedulable();
    }

    /** Whether the host's turn has ended, but ingot has yet to lift its cordon or to delete its Node. */
    private static boolean stillCordoned(ClusterHost clusterHost, ClusterView view) {
        ClusterView.Node node = view.nodes().get(clusterHost.node());
        Membership membership = clusterHost.membership();
        return node != null
                && node.cordoned()
                && membership != null
                && (clusterHost.at(Membership.Step.JOINED)
                        || (!membership.inside() && node.uid().equals(membership.uid())))
                && clusterHost.mayActFor()
                && clusterHost.record().departure() == null;
    }

    /**
     * Whether a host that looks down may come back by itself. Nodes that are NotReady for a moment, as when a switch
     * restarts, must not all be stopped at once.
     */
    private static boolean mayRecover(TurnRequest request) {
        return request.record().power() != Power.OFF
                && InstallDrift.inService(request.record())
                && request.record().departure() == null;
    }

    /**
     * Returns the gate that has turned false since the member got its turn, or null if none has or the Node is cordoned
     * already.
     */
    @Nullable
    Finding gateBeforeCordon(TurnRequest request) {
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

    private static @Nullable Finding gate(TurnRequest request, ClusterState state) {
        return gate(
                request.record(),
                request.host(),
                request.purpose(),
                state.record().changedLast(),
                state.gate());
    }

    /**
     * Returns the readiness gate if it keeps this healthy member from being wiped or restarted, and otherwise null. The host that
     * was changed last may always be reverted, because its change may be what turned the gate false.
     */
    static @Nullable Finding gate(
            HostRecord record,
            @Nullable Host host,
            Purpose purpose,
            @Nullable String changedLast,
            @Nullable Finding gate) {
        if (purpose == Purpose.POWER_OFF || (host != null && !host.drain())) return null;
        boolean reverts = host != null
                && purpose.wipes()
                && record.installId().equals(changedLast)
                && InstallDrift.returnsToEarlierInput(host, record);
        return reverts ? null : gate;
    }

    /** Returns the wait for a member that has its turn and can no longer be spared, or null if it still can be. */
    @Nullable
    Finding exceeded(TurnRequest request) {
        if (!request.record().inCluster() || !request.host().drain()) return null;
        String name = requireNonNull(request.record().membership()).cluster();
        Cluster cluster = desired.clusters().get(name);
        ClusterState state = clusters.get(name);
        if (cluster == null || state == null) return null;
        if (!state.open()) {
            // A drain waits for the cluster by itself.
            boolean stopIsNext = requireNonNull(request.record().departure()).step() == Disruption.Step.CLEAR;
            boolean asked = state.view().trouble() != null || state.view().live();
            return stopIsNext && asked && state.record().origin() != null ? notAnswering(name) : null;
        }
        return overBudget(
                request,
                cluster,
                clusterHosts.computeIfAbsent(name, key -> ClusterHost.among(key, desired, records)),
                state.view());
    }

    private static Finding notAnswering(String cluster) {
        return new Finding(
                Reason.CLUSTER_NOT_ANSWERING,
                "The cluster '" + cluster + "' can't be asked whether it can spare this host.");
    }
}
