package ingot.decide.cluster;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.HostDecision;
import ingot.decide.disruption.EtcdQuorum;
import ingot.decide.failure.RetryRules;
import ingot.fleet.Cluster;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Membership;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import ingot.status.report.NodeReport;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The working state of one decision in the join stage, and the steps that every way of joining shares. */
public class JoinStage {
    /** A system reports every few seconds, so one that has been silent for this long has stopped. */
    public static final Duration SILENCE = Duration.ofSeconds(45);

    public final HostContext context;
    public final Host host;
    public final Attempt attempt;
    public final Membership membership;
    public final ClusterState cluster;
    public final Cluster declared;
    public final @Nullable NodeReport report;
    public final Instant deadline;

    protected JoinStage(HostContext context, Host host, Attempt attempt, ClusterState cluster) {
        this.context = context;
        this.host = host;
        this.attempt = attempt;
        this.membership = requireNonNull(context.draft.membership);
        this.cluster = cluster;
        this.declared = requireNonNull(context.situation.desired().clusters().get(membership.cluster()));
        this.report = context.callFrom(attempt) instanceof Call.Node call ? call.report() : null;
        this.deadline = context.after(context.policy.timeouts().join());
    }

    /** Returns the next step of an attempt that is in its join stage. */
    public static Action advance(HostContext context, Host host, Attempt attempt) {
        ClusterState cluster = context.situation
                .constraints()
                .clusters()
                .get(requireNonNull(context.draft.membership).cluster());
        if (context.draft.phase != Phase.PROVISIONING || context.draft.stage != Stage.JOIN)
            context.show(Phase.PROVISIONING, Stage.JOIN, Reason.JOINING, "The host has booted, and is being checked.");
        if (cluster == null) return context.suspend(Action.Simple.REST);
        if (cluster.view().endpoint() != null && context.callFrom(attempt) instanceof Call.Node)
            context.reply = new CallReply.Probe(cluster.view().endpoint());
        var join = new JoinStage(context, host, attempt, cluster);
        return ClusterKinds.of(join.declared.controlPlane().join()).advance(join);
    }

    /** Ends the attempt of a host whose Node is Ready, once that Node has its labels and taints. */
    public Action finish(ClusterView.Node node) {
        if (!NodeCleanup.marked(requireNonNull(host.member()), node)) {
            Finding obstacle = cluster.obstacles().get(context.situation.name());
            return obstacle != null ? pause(obstacle) : Action.Simple.REST;
        }
        context.draft.membership = membership.joined(node);
        context.draft.departure = null;
        context.draft.attempt = attempt.at(Attempt.Step.ENDED);
        context.draft.failure = null;
        context.draft.reach(Milestone.JOINED);
        return context.restart();
    }

    /** Waits for a person, and uses up no try. */
    public Action block(Finding why) {
        context.show(Phase.BLOCKED, Stage.JOIN, why);
        return context.suspend(Action.Simple.REST);
    }

    public Action awaitCluster() {
        Finding obstacle = cluster.obstacles().get(context.situation.name());
        if (obstacle != null) return pause(obstacle);
        ClusterView.Etcd etcd = cluster.view().etcd();
        String what = cluster.record().origin() == null && !membership.inside()
                ? "to be founded"
                : !cluster.open() ? "to answer" : "to give the host its turn";
        if (cluster.open() && membership.controlPlane() && etcd != null) {
            if (etcd.trouble() != null) what += ". " + etcd.trouble().replaceFirst("\\.$", "");
            else if (!etcd.members().stream().allMatch(EtcdQuorum::healthyVoter))
                what += ", which needs every member of etcd to be healthy and to vote";
        }
        Action wait = pause(new Finding(
                Reason.WAITING_FOR_CLUSTER, "Waiting for the cluster '%s' %s.".formatted(membership.cluster(), what)));
        context.draft.marks.add(HostRecord.Mark.AWAITS_CLUSTER);
        return wait;
    }

    /** Restarts the host's deadline, because the host waits for something that is not its fault. */
    public Action pause(Finding why) {
        show(why);
        context.deadline = HostDecision.Deadline.RESTARTS;
        return new Action.Wait(context.now.plus(SILENCE));
    }

    public void show(Finding finding) {
        context.show(Phase.PROVISIONING, Stage.JOIN, finding);
    }

    public Action fail(Finding why) {
        return RetryRules.failAttempt(context, host, attempt, why, Milestone.JOINED);
    }

    public ClusterView.@Nullable Node node() {
        return cluster.view().nodes().get(membership.node());
    }

    public static Finding silent() {
        return new Finding(Reason.HOST_WENT_SILENT, "The host has booted, but no longer reports.");
    }

    public static Finding nameTaken(String cluster, String node) {
        return new Finding(
                Reason.NODE_NAME_TAKEN,
                "The cluster '%s' has a Node named %s that ingot did not bring in. Both are left as they are."
                        .formatted(cluster, node));
    }

    public static Finding notReady(ClusterView.Node node) {
        return new Finding(Reason.NODE_NOT_READY, "The host's Node is registered, and not Ready: " + node.message());
    }

    /** Returns why the host can't reach the API of a cluster that exists, or null if it can or has not tried yet. */
    public static @Nullable Finding unreachable(NodeReport report, @Nullable String endpoint) {
        return switch (report.api()) {
            case UNKNOWN, ANSWERS -> null;
            case UNRESOLVED ->
                new Finding(Reason.API_NAME_NOT_RESOLVED, "The host can't resolve the name of " + endpoint + ".");
            case SILENT -> new Finding(Reason.API_NOT_ANSWERING, "The host gets no answer from " + endpoint + ".");
        };
    }
}
