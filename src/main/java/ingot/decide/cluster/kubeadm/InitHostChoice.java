package ingot.decide.cluster.kubeadm;

import static ingot.decide.cluster.ClusterBlocker.blocked;
import static ingot.decide.cluster.ClusterBlocker.forControlPlane;
import static java.util.Objects.requireNonNull;

import ingot.decide.cluster.ClusterBlocker;
import ingot.decide.cluster.ClusterBlocker.Kind;
import ingot.decide.cluster.ClusterContext;
import ingot.decide.cluster.ClusterDecision;
import ingot.decide.cluster.ClusterHost;
import ingot.decide.cluster.ClusterReadiness;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Install;
import ingot.status.host.Membership.Step;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Founds a cluster exactly once, by choosing the one host that runs {@code kubeadm init}. That host is the founder. */
final class InitHostChoice {
    private InitHostChoice() {}

    /** Returns what the founding of a cluster with ingot's own PKI waits for, or null once the cluster exists. */
    static @Nullable ClusterBlocker advance(ClusterContext context) {
        if (context.situation.pki() == null) return withoutPki(context);
        return context.draft.origin == null ? chooseFounder(context) : null;
    }

    private static ClusterBlocker withoutPki(ClusterContext context) {
        if (context.draft.origin != null)
            return blocked(
                    Reason.CLUSTER_SECRET_UNUSABLE,
                    "The cluster exists, and ingot has no PKI for it. Name one in kubeadm.pki.");
        String refusal = context.situation.refusals().get(ClusterDecision.PKI);
        return refusal != null
                ? blocked(Reason.CLUSTER_SECRET_UNUSABLE, refusal)
                : forControlPlane(Kind.HOSTS, "Making the cluster's PKI.");
    }

    private static @Nullable ClusterBlocker chooseFounder(ClusterContext context) {
        ClusterHost founder = context.founder();
        if (founder != null && (founder.inside() || inUse(context.view, founder))) {
            context.draft.origin = new ClusterRecord.Origin("kubeadm init was run on " + founder.name() + ".", null);
            return null;
        }
        if (context.draft.founder != null) {
            ClusterBlocker waiting = awaitFounder(context, context.draft.founder, founder);
            if (waiting != null) return waiting;
            context.draft.founder = null;
        }
        for (ClusterHost clusterHost : context.hosts) {
            if (clusterHost.mayServeStaleInit())
                return forControlPlane(Kind.HOSTS, "Undoing the kubeadm init of " + clusterHost.name() + ".");
        }
        ClusterBlocker existingCluster = existingCluster(context);
        if (existingCluster != null) return existingCluster;
        ClusterHost next = nextFounder(context);
        if (next == null)
            return ClusterReadiness.onHosts(
                    context,
                    Reason.WAITING_FOR_CONTROL_PLANE,
                    clusterHost -> clusterHost.expected() && clusterHost.controlPlane());
        context.draft.founder = new ClusterRecord.Founder(
                next.name(), requireNonNull(next.record().install()).id());
        return initialising(next);
    }

    /**
     * Whether the cluster has more Nodes than its founder, or ingot's labels. ingot adds neither before it has recorded
     * the cluster, so that record must have been lost, and the cluster must not be founded again.
     */
    private static boolean inUse(ClusterView view, ClusterHost founder) {
        ClusterView.Node own = view.nodes().get(founder.node());
        return view.live() && own != null && (view.nodes().size() > 1 || own.marks() != null);
    }

    private static boolean candidate(ClusterHost clusterHost) {
        return clusterHost.controlPlane() && clusterHost.trying() && clusterHost.at(Step.FIT);
    }

    /**
     * Returns the wait for the founder on record. Returns null if that install is known not to be running an init, or a
     * person has confirmed that it is not.
     */
    private static @Nullable ClusterBlocker awaitFounder(
            ClusterContext context, ClusterRecord.Founder onRecord, @Nullable ClusterHost founder) {
        if (founder != null) {
            if (candidate(founder)) return initialising(founder);
            if (founder.at(Step.PREPARING) || founder.at(Step.FIT)) return null;
            if (founder.trying()) return initialising(founder);
        }
        boolean givenUp = founder == null || founder.record().phase() != Phase.PAUSED || founder.host() == null;
        if (givenUp && context.view.live())
            return blocked(
                    Reason.ANOTHER_CLUSTER,
                    "The kubeadm init of %s answers at %s, and that host is no longer looked after. Readmit it, or switch it off."
                            .formatted(onRecord.host(), context.draft.endpoint));
        ClusterHost next = nextFounder(context);
        if (givenUp
                && next != null
                && context.confirmedFor(next, List.of(KubeadmRuns.target(onRecord.host(), onRecord.install()))))
            return null;
        return forControlPlane(
                Kind.WORK,
                "%s was told to run kubeadm init, and is no longer looked after. Another host takes over once that one is reset or off."
                        .formatted(onRecord.host()));
    }

    /**
     * Returns the candidate that has failed least often, so that another host takes over from one that can't found the
     * cluster. Returns null if there is no candidate.
     */
    private static @Nullable ClusterHost nextFounder(ClusterContext context) {
        return context.hosts.stream()
                .filter(InitHostChoice::candidate)
                .min(Comparator.comparingInt(clusterHost -> clusterHost.record().failure() == null
                        ? 0
                        : clusterHost.record().failure().inARow()))
                .orElse(null);
    }

    private static ClusterBlocker initialising(ClusterHost founder) {
        return forControlPlane(
                Kind.HOSTS,
                founder.at(Step.UNDOING)
                        ? "kubeadm init failed on %s. Another host takes over once that one is reset or off."
                                .formatted(founder.name())
                        : "kubeadm init runs on " + founder.name() + ".");
    }

    /** Returns any sign that the cluster exists already although no record says so, or null if there is none. */
    private static @Nullable ClusterBlocker existingCluster(ClusterContext context) {
        ClusterView.Trouble trouble = context.view.trouble();
        if (trouble == null && !context.view.live())
            return forControlPlane(Kind.FIRST_ANSWER, "Asking the cluster's API.");
        if (trouble == null || trouble.kind() != ClusterView.Trouble.Kind.UNREACHABLE) {
            // What an undone init of ingot's own has left in the view goes away by itself, and needs no person.
            boolean ours = context.hosts.stream()
                    .anyMatch(clusterHost -> clusterHost.membership() != null
                            && clusterHost.membership().claimed());
            return new ClusterBlocker(
                    ours && trouble == null ? Kind.WORK : Kind.PERSON,
                    Reason.ANOTHER_CLUSTER,
                    "Something answers at %s already, so no host runs kubeadm init.".formatted(context.draft.endpoint));
        }
        for (ClusterHost clusterHost : context.hosts) {
            Install install = clusterHost.record().install();
            if (clusterHost.controlPlane() && install != null && (clusterHost.inside() || install.inputs() == null)) {
                return blocked(
                        Reason.ANOTHER_CLUSTER,
                        "%s has an install that may be this cluster's control plane, so no host runs kubeadm init."
                                .formatted(clusterHost.name()));
            }
        }
        return null;
    }
}
