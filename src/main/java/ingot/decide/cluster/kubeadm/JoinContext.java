package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.Action;
import ingot.decide.CallReply;
import ingot.decide.bmc.BmcPolling;
import ingot.decide.bmc.BmcView;
import ingot.decide.cluster.JoinStage;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.host.Install;
import ingot.status.host.Membership.Step;
import ingot.status.report.NodeReport;
import java.util.List;
import java.util.Locale;

/** The join stage of a host that runs kubeadm, and the ways in which its steps give orders and fail. */
final class JoinContext extends JoinStage {
    JoinContext(JoinStage stage) {
        super(stage.context, stage.host, stage.attempt, stage.cluster);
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

    /** Whether the host reports, and either has taken no order to run kubeadm or has reset that run. */
    boolean idle() {
        return report != null && report.run() == null;
    }

    NodeReport.Outcome outcome() {
        return report != null && report.run() != null && report.run().equals(membership.run())
                ? report.outcome()
                : NodeReport.Outcome.NONE;
    }

    Install install() {
        return requireNonNull(context.draft.install);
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
