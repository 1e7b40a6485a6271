package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.HostContext;
import ingot.decide.HostDecision;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.ClusterState;
import ingot.decide.disruption.EtcdQuorum;
import ingot.decide.failure.RetryRules;
import ingot.fleet.Cluster;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.Install;
import ingot.status.host.Membership;
import ingot.status.host.Membership.Step;
import ingot.status.host.Milestone;
import ingot.status.host.Stage;
import ingot.status.report.Call;
import ingot.status.report.NodeReport;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The working state of one decision in the join stage, and the ways in which its steps wait, give orders and fail. */
final class JoinContext {
    /** A system reports every few seconds, so one that has been silent for this long has stopped. */
    static final Duration SILENCE = Duration.ofSeconds(45);

    final HostContext context;
    final Host host;
    final Attempt attempt;
    final Membership membership;
    final ClusterState cluster;
    final Cluster declared;
    final @Nullable NodeReport report;
    final Instant deadline;

    JoinContext(HostContext context, Host host, Attempt attempt, ClusterState cluster) {
        this.context = context;
        this.host = host;
        this.attempt = attempt;
        this.membership = requireNonNull(context.draft.membership);
        this.cluster = cluster;
        this.declared = requireNonNull(context.situation.desired().clusters().get(membership.cluster()));
        this.report = context.callFrom(attempt) instanceof Call.Node call ? call.report() : null;
        this.deadline = context.after(context.policy.timeouts().join());
    }

    void showRunning(Step step) {
        show(new Finding(
                Reason.JOINING,
                "Running kubeadm %s for the cluster '%s'."
                        .formatted(step == Step.FOUNDING ? "init" : "join", membership.cluster())));
    }

    Finding kubeadmFailed(String verb) {
        NodeReport failed = requireNonNull(report);
        // kubeadm starts the kubelet only after its preflight checks, so a failed check is not the kubelet's fault.
        boolean kubelet = !failed.kubelet().running()
                && failed.detail().toLowerCase(Locale.ROOT).contains("kubelet")
                && !failed.detail().contains("[ERROR");
        return new Finding(
                kubelet ? Reason.KUBELET_NOT_RUNNING : Reason.KUBEADM_FAILED,
                "kubeadm %s failed%s: %s"
                        .formatted(verb, kubelet ? ", and the kubelet is not running" : "", failed.detail()));
    }

    Action giveUpJoin(Finding why) {
        context.draft.membership = membership.at(Step.PREPARING, null);
        return fail(why);
    }

    /**
     * Waits for the cluster's API. A silent control-plane host has its power read meanwhile, because its being off may
     * be the very reason why the cluster does not answer.
     */
    Action awaitApi() {
        if (!membership.controlPlane() || report != null) return awaitCluster();
        BmcView.Seen<Power> power = context.bmc.power();
        if (power == null || !power.within(SILENCE, context.now)) {
            Action wait = awaitCluster();
            Action read = BmcPolling.ask(context, Action.Request.READ_POWER);
            return read instanceof Action.Request ? read : wait;
        }
        if (power.value() != Power.OFF) return awaitCluster();
        context.draft.power = Power.OFF;
        return fail(new Finding(Reason.HOST_WENT_SILENT, "The host was switched off while it joined."));
    }

    /**
     * Gives the host an order, unless this daemon may have been replaced or the next daemon would not know of the
     * order.
     */
    Action order(CallReply reply, Action meanwhile) {
        Finding git = context.situation.daemon().git();
        if (git != null) return pause(git);
        if (!context.mayAct()) return Action.Simple.SYNC;
        context.reply = reply;
        return meanwhile;
    }

    /** Returns the order for the run of kubeadm that the membership names. */
    CallReply runKubeadm() {
        DesiredState desired = context.situation.desired();
        List<Host> controlPlane = desired.hosts().values().stream()
                .filter(other -> other.member() != null
                        && other.member().controlPlane()
                        && other.member().cluster().equals(declared.name()))
                .toList();
        int slot = (int) controlPlane.stream()
                .filter(other -> other.name().compareTo(host.name()) < 0)
                .count();
        boolean readOnlyUsr = controlPlane.stream()
                .map(desired::profileOf)
                .anyMatch(profile -> profile != null && profile.ignition() != null);
        String before = cluster.record().version();
        String version = declared.controlPlane().version();
        boolean upgrade = membership.controlPlane() && before != null && version != null && !before.equals(version);

        return new CallReply.Join(
                membership,
                declared.controlPlane(),
                JoinCredentials.tokenId(membership),
                JoinCredentials.authorities(membership),
                slot,
                upgrade,
                readOnlyUsr);
    }

    Action awaitCluster() {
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
    Action pause(Finding why) {
        show(why);
        context.deadline = HostDecision.Deadline.RESTARTS;
        return new Action.Wait(context.now.plus(SILENCE));
    }

    void show(Finding finding) {
        context.show(Phase.PROVISIONING, Stage.JOIN, finding);
    }

    Action fail(Finding why) {
        return RetryRules.failAttempt(context, host, attempt, why, Milestone.JOINED);
    }

    /** Whether the host reports, and either has taken no order to run kubeadm or has reset that run. */
    boolean idle() {
        return report != null && report.run() == null;
    }

    NodeReport.Outcome outcome() {
        return report != null && report.run() != null && report.run().equals(membership.run())
                ? report.outcome()
                : NodeReport.Outcome.NONE;
    }

    ClusterView.@Nullable Node node() {
        return cluster.view().nodes().get(membership.node());
    }

    Install install() {
        return requireNonNull(context.draft.install);
    }

    static Finding silent() {
        return new Finding(Reason.HOST_WENT_SILENT, "The host has booted, but no longer reports.");
    }

    Finding neverRegistered() {
        return new Finding(
                Reason.NODE_NEVER_REGISTERED,
                "kubeadm was run, but the cluster '%s' has no Node named %s."
                        .formatted(membership.cluster(), membership.node()));
    }

    Finding kubeadmOverdue(String verb) {
        String allowed = Text.duration(context.policy.timeouts().join());
        return new Finding(Reason.KUBEADM_FAILED, "kubeadm %s did not end within %s.".formatted(verb, allowed));
    }
}
