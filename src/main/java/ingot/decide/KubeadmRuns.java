package ingot.decide;

import ingot.status.Attempt;
import ingot.status.Call;
import ingot.status.HostRecord;
import ingot.status.HostRecord.Mark;
import ingot.status.Membership;
import ingot.status.Membership.Step;
import ingot.status.NodeReport;
import ingot.status.Power;
import ingot.status.Target;

/**
 * Whether kubeadm may still be at work on a control-plane host that ingot has given up or no longer looks after. Silence never
 * shows that it is not: only the host's own report does, or its BMC, or a person.
 */
final class KubeadmRuns {
    private KubeadmRuns() {}

    /** An init lives on after kubeadm has ended, until it is reset or its machine is off. */
    static boolean mayRun(HostRecord record) {
        Membership membership = record.membership();
        return membership != null
                && (record.has(Mark.JOIN_MAY_RUN)
                        || membership.step() == Step.FOUNDING
                        || membership.step() == Step.UNDOING);
    }

    /** What a person confirms, to let another host run kubeadm all the same. {@code install} tells one occasion from the next. */
    static Target target(String host, String install) {
        return new Target(
                Target.Kind.UNWATCHED_KUBEADM,
                "host " + host,
                null,
                "may still run kubeadm on its install %s, and must be off for good before another host does"
                        .formatted(install));
    }

    /** Takes in a report or a power reading that shows the end of a run. */
    static void note(Turn t) {
        Membership membership = t.r.membership;
        if (membership == null) t.r.marks.remove(Mark.JOIN_MAY_RUN);
        if (membership == null || !mayRun(t.r.build())) return;
        NodeReport report = t.callFrom(t.r.attempt) instanceof Call.Node call ? call.report() : null;
        boolean leftAlone = t.r.excluded != null || t.r.attempt == null || !t.r.attempt.active();
        boolean off = Switching.reached(t, Power.OFF);
        // A host that is in its join may be about to take the order.
        boolean ordersGoOn = !leftAlone && membership.step() == Step.JOINING;
        if (membership.inside()
                || (!ordersGoOn && (off || (report != null && report.outcome() != NodeReport.Outcome.RUNNING))))
            t.r.marks.remove(Mark.JOIN_MAY_RUN);

        // The rules of the join do the same for a founder that ingot still looks after.
        boolean reset = report != null && report.run() == null;
        boolean founds = membership.step() == Step.FOUNDING || membership.step() == Step.UNDOING;
        ClusterState cluster = t.in.standing().clusters().get(membership.cluster());
        if (!leftAlone
                || !founds
                || !(off || reset)
                || cluster == null
                || cluster.record().origin() != null) return;
        t.r.membership = membership.at(Step.PREPARING, reset ? null : membership.run());
        if (!off) return;
        t.r.power = Power.OFF;
        if (t.r.attempt != null) t.r.attempt = t.r.attempt.at(Attempt.Step.ENDED);
    }
}
