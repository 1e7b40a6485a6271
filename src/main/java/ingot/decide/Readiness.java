package ingot.decide;

import ingot.decide.Waiting.Kind;
import ingot.fleet.Problem;
import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.Failure;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership.Step;
import ingot.status.Phase;
import ingot.status.Reason;
import ingot.status.Text;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a cluster that answers still lacks: components, members, gates. */
final class Readiness {
    private static final String COMPONENTS = "components ";

    private Readiness() {}

    static void applyComponents(ClusterTurn t) {
        // Others may get into the cluster in part, so even a return to those on record applies them again.
        String last = t.in.applied() != null ? t.in.applied() : t.r.applied;
        t.r.applied = t.in.components().equals(last) ? last : null;
        if (!applied(t)) t.chore(COMPONENTS + t.in.components(), new ClusterChange.Apply(t.cluster.components()));
        else if (!t.cluster.components().isEmpty()
                && !t.in.desired().invalidClusters().containsKey(t.in.name()))
            t.chore(ClusterDecision.RESTORE, new ClusterChange.Restore(t.cluster.components()));
    }

    static boolean applied(ClusterTurn t) {
        return t.cluster.components().isEmpty() || t.in.components().equals(t.r.applied);
    }

    /** Returns the gate or the components that a wipe must wait for, or null. Storage that still heals can't spare another copy. */
    static @Nullable Finding beforeAWipe(ClusterTurn t) {
        String refusal = applied(t) ? null : t.in.refusals().get(COMPONENTS + t.in.components());
        if (!applied(t))
            return new Finding(
                    Reason.WAITING_FOR_GATE,
                    "Waiting for the cluster's components." + (refusal == null ? "" : " " + refusal));
        Waiting gate = Gates.first(t.cluster.readyWhen(), t.view);
        if (gate == null) return null;
        return gate.kind() == Kind.LOOK ? Budgets.ASKING : new Finding(gate.reason(), gate.message());
    }

    /** Absent if it is Ready. */
    static @Nullable Waiting of(ClusterTurn t) {
        Problem broken = t.in.desired().invalidClusters().get(t.in.name());
        if (broken != null) return new Waiting(Kind.PERSON, Reason.INVALID_DOCUMENT, broken.toString());
        if (t.cluster.kubeadm() != null
                && t.seats.stream().anyMatch(seat -> seat.declaredControlPlane() && seat.excluded())
                && !Quorum.majorityRemains(t.seats, 0)) {
            return new Waiting(
                    Kind.PERSON,
                    Reason.QUORUM_AT_RISK,
                    "Half or more of its control-plane hosts are excluded. Their members stay in etcd.");
        }
        Finding skipped = Versions.refusal(t.cluster, t.seats);
        if (skipped != null && skipped.reason() == Reason.VERSION_SKIPPED)
            return new Waiting(Kind.PERSON, skipped.reason(), skipped.message());
        String refusal = applied(t) ? null : t.in.refusals().get(COMPONENTS + t.in.components());
        if (refusal != null) return new Waiting(Kind.WORK, Reason.COMPONENT_FAILED, refusal);
        String missing = t.in.refusals().get(ClusterDecision.RESTORE);
        if (missing != null && applied(t)) return new Waiting(Kind.HEALTH, Reason.COMPONENT_FAILED, missing);
        if (!applied(t)) {
            return new Waiting(
                    Kind.WORK,
                    Reason.APPLYING_COMPONENTS,
                    "Applying " + Text.count(t.cluster.components().size(), "object") + ".");
        }
        Waiting members = members(t);
        return members != null ? members : Gates.first(t.cluster.readyWhen(), t.view);
    }

    private static @Nullable Waiting members(ClusterTurn t) {
        Predicate<Seat> outside = seat -> seat.expected()
                && (!seat.at(Step.JOINED)
                        || seat.record().underWay()
                        || (seat.record().departure() != null && seat.record().phase() != Phase.READY));
        if (t.seats.stream().anyMatch(outside.and(Seat::controlPlane)))
            return onHosts(t, Reason.WAITING_FOR_CONTROL_PLANE, outside);
        if (t.seats.stream().anyMatch(outside)) return onHosts(t, Reason.WAITING_FOR_NODES, outside);
        for (Seat seat : t.seats) {
            Finding obstacle = t.obstacles.get(seat.name());
            if (obstacle == null) continue;
            String file = seat.record().declared() == null
                    ? null
                    : seat.record().declared().file();
            return new Waiting(Kind.HEALTH, obstacle.reason(), seat.name() + ": " + obstacle.message(), file);
        }
        List<Seat> unwell = t.seats.stream()
                .filter(seat -> seat.expected() && !ready(t, seat))
                .toList();
        if (unwell.isEmpty()) return null;
        ClusterView.Node first = t.view.nodes().get(unwell.get(0).node());
        return new Waiting(
                Kind.HEALTH,
                Reason.WAITING_FOR_NODES,
                "Not Ready: %s. %s: %s"
                        .formatted(
                                names(unwell),
                                unwell.get(0).name(),
                                first == null ? "Its Node is gone." : first.message()));
    }

    private static boolean ready(ClusterTurn t, Seat seat) {
        ClusterView.Node node = t.view.nodes().get(seat.node());
        return node != null && node.ready();
    }

    /** The cluster's deadline runs only once none of those hosts is getting anywhere by itself. */
    static Waiting onHosts(ClusterTurn t, Reason reason, Predicate<Seat> awaited) {
        List<Seat> seats = t.seats.stream().filter(awaited).toList();

        if (seats.isEmpty())
            return new Waiting(Kind.WORK, reason, "It has no control-plane host that can be brought up.");
        String waiting = "Waiting for " + names(seats) + ".";
        if (seats.stream().anyMatch(seat -> progressing(t, seat))) return new Waiting(Kind.HOSTS, reason, waiting);
        Seat first = seats.stream()
                .min(Comparator.comparing(seat -> seat.record().reason() == Reason.WAITING_FOR_CLUSTER))
                .orElseThrow();
        return new Waiting(
                Kind.WORK,
                reason,
                "%s %s: %s".formatted(waiting, first.name(), first.record().message()));
    }

    private static boolean progressing(ClusterTurn t, Seat seat) {
        HostRecord record = seat.record();
        if (record.reason() == Reason.WAITING_FOR_CLUSTER) return seat.name().equals(t.turn);
        if (record.reason() == Reason.NODE_NOT_READY && !t.view.anyReady()) return false;
        // A host that has tries left will end as Ready or as excluded.
        Failure failure = record.failure();
        if (failure == null) return record.underWay();
        return record.waitsFor() == null
                && failure.reason().kind == Reason.Kind.FAULT
                && !failure.shared()
                && failure.tries() <= t.in.desired().policy().retries();
    }

    private static String names(List<Seat> seats) {
        return Text.names(seats.stream().map(Seat::name).toList());
    }
}
