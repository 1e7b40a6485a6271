package ingot.decide.cluster.kubeadm;

import static java.util.Objects.requireNonNull;

import ingot.decide.HostContext;
import ingot.decide.cluster.ClusterState;
import ingot.decide.power.PowerSwitching;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.host.Attempt;
import ingot.status.host.HostRecord;
import ingot.status.host.HostRecord.Mark;
import ingot.status.host.Membership;
import ingot.status.host.Membership.Step;
import ingot.status.host.Target;
import ingot.status.report.Call;
import ingot.status.report.NodeReport;
import org.jspecify.annotations.Nullable;

/**
 * Tracks whether kubeadm may still be running on a control-plane host that ingot has given up on or no longer manages.
 * Silence never shows that a run has ended: only the host's own report, its BMC or a person can.
 */
final class KubeadmRuns {
    private KubeadmRuns() {}

    /**
     * Whether a run may still be going on. What an init has started lives on after kubeadm has ended, until it is reset
     * or its machine is off.
     */
    static boolean mayRun(HostRecord record) {
        Membership membership = record.membership();
        return membership != null
                && (record.has(Mark.JOIN_MAY_RUN)
                        || membership.step() == Step.FOUNDING
                        || membership.step() == Step.UNDOING);
    }

    /**
     * Returns the target that a person confirms to let another host run kubeadm all the same. {@code install} tells one
     * occasion from the next.
     */
    static Target target(String host, String install) {
        return new Target(
                Target.Kind.UNWATCHED_KUBEADM,
                "host " + host,
                null,
                "may still run kubeadm on its install %s, and must be off for good before another host does"
                        .formatted(install));
    }

    /** Records a report or a power reading that shows a run, or its end. */
    static void note(HostContext context) {
        Membership membership = context.draft.membership;
        if (membership == null) {
            context.draft.marks.remove(Mark.JOIN_MAY_RUN);
            return;
        }
        NodeReport report = context.callFrom(context.draft.attempt) instanceof Call.Node call ? call.report() : null;
        boolean runs = report != null && report.outcome() == NodeReport.Outcome.RUNNING;
        // The record of a join that release 0.1.0 ordered has no mark.
        if (runs && membership.controlPlane() && membership.step() == Step.JOINING)
            context.draft.marks.add(Mark.JOIN_MAY_RUN);
        if (!mayRun(context.draft.build())) return;
        boolean leftAlone =
                context.draft.excluded != null || context.draft.attempt == null || !context.draft.attempt.active();
        boolean off = PowerSwitching.reached(context, Power.OFF);
        // A host that is still in its join stage may be about to take the order.
        boolean ordersGoOn = !leftAlone && membership.step() == Step.JOINING;
        if (membership.inside() || (!ordersGoOn && (off || (report != null && !runs))))
            context.draft.marks.remove(Mark.JOIN_MAY_RUN);

        // For a founder that ingot still manages, KubeadmInitRun does the same.
        boolean reset = report != null && report.run() == null;
        boolean founds = membership.step() == Step.FOUNDING || membership.step() == Step.UNDOING;
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        if (!leftAlone
                || !founds
                || !(off || reset)
                || cluster == null
                || cluster.record().origin() != null) return;
        context.draft.membership = membership.at(Step.PREPARING, reset ? null : membership.run());
        if (!off) return;
        context.draft.power = Power.OFF;
        if (context.draft.attempt != null) context.draft.attempt = context.draft.attempt.at(Attempt.Step.ENDED);
    }

    /**
     * Returns why the host's disk must not be booted, or null if it may be. An init that was not undone has the
     * cluster's PKI, and may take the endpoint's address.
     */
    static @Nullable Finding rivalInit(HostContext context) {
        Membership membership = context.draft.membership;
        if (membership == null || !membership.mayHaveInit()) return null;
        ClusterState cluster = context.situation.constraints().clusters().get(membership.cluster());
        if (cluster == null || cluster.foundedBy(requireNonNull(context.draft.install))) return null;
        if (cluster.record().founder() == null && cluster.record().origin() == null) return null;
        return new Finding(
                Reason.INIT_NOT_UNDONE,
                "The host was switched off before its kubeadm init was undone, and another host has taken over. ingot leaves this host off.");
    }
}
