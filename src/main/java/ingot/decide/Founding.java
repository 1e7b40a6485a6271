package ingot.decide;

import static java.util.Objects.requireNonNull;

import ingot.decide.Waiting.Kind;
import ingot.status.ClusterRecord;
import ingot.status.ClusterView;
import ingot.status.Install;
import ingot.status.Membership.Step;
import ingot.status.Phase;
import ingot.status.Reason;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings a cluster into being exactly once, and recognises it afterwards. */
final class Founding {
    private Founding() {}

    /** Absent once the cluster exists and its API shows it. */
    static @Nullable Waiting advance(ClusterTurn t) {
        ClusterView.Trouble trouble = t.view.trouble();
        if (t.in.secretMissing() != null) return blocked(Reason.CLUSTER_SECRET_UNUSABLE, t.in.secretMissing());
        if (trouble != null && trouble.kind() == ClusterView.Trouble.Kind.CREDENTIALS)
            return blocked(Reason.CLUSTER_SECRET_UNUSABLE, trouble.detail());
        if (t.own() && t.in.pki() == null) return withoutPki(t);
        if (t.own() && t.r.origin == null) {
            Waiting founding = found(t);
            if (founding != null) return founding;
        }
        if (trouble != null) return new Waiting(Kind.HEALTH, Reason.API_UNREACHABLE, trouble.detail());
        if (!t.view.live()) return forControlPlane(Kind.LOOK, "Asking its API.");
        return recognise(t);
    }

    private static Waiting withoutPki(ClusterTurn t) {
        if (t.r.origin != null)
            return blocked(
                    Reason.CLUSTER_SECRET_UNUSABLE, "It exists, and ingot has no PKI for it. Name one in kubeadm.pki.");
        String refusal = t.in.refusals().get(ClusterDecision.PKI);
        return refusal != null
                ? blocked(Reason.CLUSTER_SECRET_UNUSABLE, refusal)
                : forControlPlane(Kind.HOSTS, "Making its PKI.");
    }

    private static @Nullable Waiting recognise(ClusterTurn t) {
        ClusterRecord.Origin origin = t.r.origin;
        if (origin == null) {
            t.r.origin = new ClusterRecord.Origin("It was made by other means.", t.view.id());
        } else if (origin.id() == null) {
            // A host whose init was given up has the same PKI, and may be what answers.
            Seat founder = founder(t);
            if (founder != null && !t.view.nodes().containsKey(founder.node()))
                return forControlPlane(Kind.WORK, "Its API does not list the Node " + founder.node() + " yet.");
            t.r.origin = new ClusterRecord.Origin(origin.how(), t.view.id());
        } else if (!origin.id().equals(t.view.id())) {
            return blocked(
                    Reason.ANOTHER_CLUSTER,
                    "The cluster at %s is not the one on record: its kube-system has another UID. It is left as it is."
                            .formatted(t.view.endpoint()));
        }
        return null;
    }

    private static @Nullable Seat founder(ClusterTurn t) {
        ClusterRecord.Founder founder = t.r.founder;
        return t.seats.stream()
                .filter(seat -> founder != null
                        && seat.record().install() != null
                        && seat.record().install().id().equals(founder.install()))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Waiting found(ClusterTurn t) {
        Seat founder = founder(t);
        if (founder != null && (founder.inside() || inUse(t.view, founder))) {
            t.r.origin = new ClusterRecord.Origin("kubeadm init was run on " + founder.name() + ".", null);
            return null;
        }
        if (t.r.founder != null) {
            Waiting holding = holds(t, t.r.founder, founder);
            if (holding != null) return holding;
            t.r.founder = null;
        }
        for (Seat seat : t.seats) {
            if (seat.mayServeStaleInit())
                return forControlPlane(Kind.HOSTS, "Undoing the kubeadm init of " + seat.name() + ".");
        }
        Waiting rival = rival(t);
        if (rival != null) return rival;
        Seat next = nextFounder(t);
        if (next == null)
            return Readiness.onHosts(
                    t, Reason.WAITING_FOR_CONTROL_PLANE, seat -> seat.expected() && seat.controlPlane());
        t.r.founder = new ClusterRecord.Founder(
                next.name(), requireNonNull(next.record().install()).id());
        return initialising(next);
    }

    /** Nothing is put into a cluster before it is on record, so this one has outlived its record. */
    private static boolean inUse(ClusterView view, Seat founder) {
        ClusterView.Node own = view.nodes().get(founder.node());
        return view.live() && own != null && (view.nodes().size() > 1 || own.marks() != null);
    }

    private static boolean candidate(Seat seat) {
        return seat.controlPlane() && seat.trying() && seat.at(Step.FIT);
    }

    /** Returns null if that install is known not to be running an init, or a person has confirmed that it is not. */
    private static @Nullable Waiting holds(ClusterTurn t, ClusterRecord.Founder onRecord, @Nullable Seat founder) {
        if (founder != null) {
            if (candidate(founder)) return initialising(founder);
            if (founder.at(Step.PREPARING) || founder.at(Step.FIT)) return null;
            if (founder.trying()) return initialising(founder);
        }
        boolean givenUp = founder == null || founder.record().phase() != Phase.PAUSED || founder.host() == null;
        if (givenUp && t.view.live())
            return blocked(
                    Reason.ANOTHER_CLUSTER,
                    "The kubeadm init of %s answers at %s, and that host is no longer looked after. Readmit it, or switch it off."
                            .formatted(onRecord.host(), t.r.endpoint));
        Seat next = nextFounder(t);
        if (givenUp
                && next != null
                && t.confirmedFor(next, List.of(KubeadmRuns.target(onRecord.host(), onRecord.install())))) return null;
        return forControlPlane(
                Kind.WORK,
                "%s was told to run kubeadm init, and is no longer looked after. Another host takes over once it is reset or off."
                        .formatted(onRecord.host()));
    }

    /** The one that has failed least, so that another takes over from a host that can't. */
    private static @Nullable Seat nextFounder(ClusterTurn t) {
        return t.seats.stream()
                .filter(Founding::candidate)
                .min(Comparator.comparingInt(seat -> seat.record().failure() == null
                        ? 0
                        : seat.record().failure().inARow()))
                .orElse(null);
    }

    private static Waiting initialising(Seat founder) {
        return forControlPlane(
                Kind.HOSTS,
                founder.at(Step.UNDOING)
                        ? "kubeadm init failed on %s. Another host takes over once that one is reset or off."
                                .formatted(founder.name())
                        : "kubeadm init runs on " + founder.name() + ".");
    }

    /** Any sign that the cluster exists already, though no record says so. */
    private static @Nullable Waiting rival(ClusterTurn t) {
        ClusterView.Trouble trouble = t.view.trouble();
        if (trouble == null && !t.view.live()) return forControlPlane(Kind.LOOK, "Asking its API.");
        if (trouble == null || trouble.kind() != ClusterView.Trouble.Kind.UNREACHABLE) {
            // What an init that has been undone left in the view passes.
            boolean ours = t.seats.stream()
                    .anyMatch(seat ->
                            seat.membership() != null && seat.membership().claimed());
            return new Waiting(
                    ours && trouble == null ? Kind.WORK : Kind.PERSON,
                    Reason.ANOTHER_CLUSTER,
                    "Something answers at %s already, so no host runs kubeadm init.".formatted(t.r.endpoint));
        }
        for (Seat seat : t.seats) {
            Install install = seat.record().install();
            if (seat.controlPlane() && install != null && (seat.inside() || install.inputs() == null)) {
                return blocked(
                        Reason.ANOTHER_CLUSTER,
                        "%s has an install that may be this cluster's control plane, so no host runs kubeadm init."
                                .formatted(seat.name()));
            }
        }
        return null;
    }

    private static Waiting blocked(Reason reason, String message) {
        return new Waiting(Kind.PERSON, reason, message);
    }

    private static Waiting forControlPlane(Kind kind, String message) {
        return new Waiting(kind, Reason.WAITING_FOR_CONTROL_PLANE, message);
    }
}
