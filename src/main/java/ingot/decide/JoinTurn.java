package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.fleet.Cluster;
import ingot.fleet.Host;
import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.Install;
import ingot.status.Membership;
import ingot.status.Membership.Step;
import ingot.status.Milestone;
import ingot.status.NodeReport;
import ingot.status.Phase;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Stage;
import ingot.status.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One decision in the join stage: what its steps look at, and the ways in which any of them waits, orders or fails. */
final class JoinTurn {
    /** A system reports every few seconds, so one that has not for this long has stopped. */
    static final Duration SILENCE = Duration.ofSeconds(45);

    final Turn t;
    final Host host;
    final Attempt attempt;
    final Membership m;
    final ClusterState cluster;
    final Cluster declared;
    final @Nullable NodeReport report;
    final Instant deadline;

    JoinTurn(Turn t, Host host, Attempt attempt, ClusterState cluster) {
        this.t = t;
        this.host = host;
        this.attempt = attempt;
        this.m = requireNonNull(t.r.membership);
        this.cluster = cluster;
        this.declared = requireNonNull(t.in.desired().clusters().get(m.cluster()));
        this.report = t.callFrom(attempt) instanceof Call.Node call ? call.report() : null;
        this.deadline = t.after(t.policy.timeouts().join());
    }

    void showRunning(Step step) {
        show(new Finding(
                Reason.JOINING,
                "Running kubeadm %s for the cluster %s."
                        .formatted(step == Step.FOUNDING ? "init" : "join", m.cluster())));
    }

    Finding kubeadmFailed(String verb) {
        NodeReport failed = requireNonNull(report);
        // Before its preflight checks are passed, kubeadm has not started the kubelet.
        boolean kubelet = !failed.kubelet().running()
                && failed.detail().toLowerCase(Locale.ROOT).contains("kubelet")
                && !failed.detail().contains("[ERROR");
        return new Finding(
                kubelet ? Reason.KUBELET_NOT_RUNNING : Reason.KUBEADM_FAILED,
                "kubeadm %s failed%s: %s"
                        .formatted(verb, kubelet ? ", and the kubelet is not running" : "", failed.detail()));
    }

    Action giveUpJoin(Finding why) {
        t.r.membership = m.at(Step.PREPARING, null);
        return fail(why);
    }

    /** A control-plane host that is off may be the very reason why the cluster does not answer. */
    Action awaitApi() {
        if (!m.controlPlane() || report != null) return awaitCluster();
        BmcView.Seen<Power> power = t.bmc.power();
        if (power == null || !power.within(SILENCE, t.now)) {
            Action wait = awaitCluster();
            Action read = BmcWatch.ask(t, Action.Request.READ_POWER);
            return read instanceof Action.Request ? read : wait;
        }
        if (power.value() != Power.OFF) return awaitCluster();
        t.r.power = Power.OFF;
        return fail(new Finding(Reason.HOST_WENT_SILENT, "It was switched off while it joined."));
    }

    /** A daemon that has been replaced, or whose successor would not know of the order, gives none. */
    Action order(Reply reply, Action meanwhile) {
        Finding git = t.in.services().git();
        if (git != null) return pause(git);
        if (!t.mayAct()) return Action.Simple.SYNC;
        t.reply = reply;
        return meanwhile;
    }

    Action awaitCluster() {
        Finding obstacle = cluster.obstacles().get(t.in.name());
        if (obstacle != null) return pause(obstacle);
        ClusterView.Etcd etcd = cluster.view().etcd();
        String what = cluster.record().origin() == null && !m.inside()
                ? "to be founded"
                : !cluster.open() ? "to answer" : "to give it its turn";
        if (cluster.open() && m.controlPlane() && etcd != null) {
            if (etcd.trouble() != null) what += ". " + etcd.trouble().replaceFirst("\\.$", "");
            else if (!etcd.members().stream().allMatch(Quorum::well))
                what += ", which needs every member of etcd to be healthy and to vote";
        }
        return pause(
                new Finding(Reason.WAITING_FOR_CLUSTER, "Waiting for the cluster %s %s.".formatted(m.cluster(), what)));
    }

    /** It waits for something that is not its fault, so its time does not run. */
    Action pause(Finding why) {
        show(why);
        t.deadline = Decision.Deadline.RESTARTS;
        return new Action.Wait(t.now.plus(SILENCE));
    }

    void show(Finding finding) {
        t.show(Phase.PROVISIONING, Stage.JOIN, finding);
    }

    Action fail(Finding why) {
        return Failures.ofAttempt(t, host, attempt, why, Milestone.JOINED);
    }

    /** It reports, and has taken no order to run kubeadm, or has reset that run. */
    boolean idle() {
        return report != null && report.run() == null;
    }

    NodeReport.Outcome outcome() {
        return report != null && report.run() != null && report.run().equals(m.run())
                ? report.outcome()
                : NodeReport.Outcome.NONE;
    }

    ClusterView.@Nullable Node node() {
        return cluster.view().nodes().get(m.node());
    }

    Install install() {
        return requireNonNull(t.r.install);
    }

    static Finding silent() {
        return new Finding(Reason.HOST_WENT_SILENT, "It has booted, but no longer reports.");
    }

    Finding neverRegistered() {
        return new Finding(
                Reason.NODE_NEVER_REGISTERED,
                "kubeadm was run, but the cluster %s has no Node named %s.".formatted(m.cluster(), m.node()));
    }

    Finding kubeadmOverdue(String verb) {
        String allowed = Text.duration(t.policy.timeouts().join());
        return new Finding(Reason.KUBEADM_FAILED, "kubeadm %s did not end within %s.".formatted(verb, allowed));
    }
}
