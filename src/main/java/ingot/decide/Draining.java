package ingot.decide;

import ingot.fleet.Cluster;
import ingot.fleet.Host;
import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.Departure;
import ingot.status.Departure.Step;
import ingot.status.Finding;
import ingot.status.HostRecord;
import ingot.status.Membership;
import ingot.status.NodeContents;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Target;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster's part in its hosts' departures. */
final class Draining {
    private Draining() {}

    static void nodes(ClusterTurn t) {
        followRoll(t);
        for (Seat seat : t.seats) {
            if (seat.membership() == null || !seat.tended()) continue;
            ClusterView.Node node = t.view.nodes().get(seat.node());
            Departure departure = seat.record().departure();
            if (departure == null) {
                // The Node of a host that has left is about to be deleted, and must get no pods meanwhile.
                if (node != null && node.cordoned() && !seat.at(Membership.Step.LEFT))
                    t.chore("uncordon " + node.uid(), new ClusterChange.Uncordon(seat.node(), node.uid()));
            } else if (departure.install().equals(Departing.installId(seat.record()))) {
                if (departure.step() == Step.DRAINING) drain(t, seat, departure, node);
                if (departure.step() == Step.CLEAR
                        && departure.purpose() == Departure.Purpose.POWER_OFF
                        && seat.record().power() != Power.OFF) weigh(t, seat, departure);
                if (departure.step() == Step.LEAVING_ETCD) Tidying.remove(t, seat, null, true);
            }
        }
    }

    private static void weigh(ClusterTurn t, Seat seat, Departure departure) {
        if (!seat.controlPlane()) return;
        Finding risk =
                Quorum.risk(seat.name(), t.seats, t.view.etcd(), departure.purpose() == Departure.Purpose.POWER_OFF);
        if (risk == null) t.spared.add(seat.name());
        else t.obstacles.put(seat.name(), risk);
    }

    private static void drain(ClusterTurn t, Seat seat, Departure departure, ClusterView.@Nullable Node node) {
        weigh(t, seat, departure);
        Host host = t.in.desired().hosts().get(seat.name());
        var request = new DrainRules.Request(
                seat.node(),
                node == null ? "" : node.uid(),
                host == null || host.drain(),
                Budgets.down(seat.record(), t.view),
                departure.purpose().wipes());
        boolean volumes = request.wipes() && t.cluster.drain().localVolumes() == Cluster.OnData.HOLD;
        if (!request.mindsPods() && !volumes) {
            t.losses.put(seat.name(), List.of());
            t.drained.add(seat.name());
            return;
        }
        var look = new DrainProgress.Look(seat.node(), volumes, node != null && !node.schedulable());
        t.looks.put(seat.name(), look);
        blocked(t, seat, t.in.refusals().get(ClusterDecision.keyOf(look)));
        DrainProgress progress = t.in.drains().get(seat.name());
        if (progress == null) return;

        DrainRules.Verdict verdict = DrainRules.judge(
                request,
                t.cluster.drain(),
                progress,
                loss -> t.r.mayLose.contains(loss) || Targets.confirmed(seat.record(), loss));
        t.losses.put(seat.name(), verdict instanceof DrainRules.Held held ? held.losses() : List.of());
        if (verdict instanceof DrainRules.NothingToEvict) t.drained.add(seat.name());
        if (!(verdict instanceof DrainRules.Allowed allowed)) return;
        boolean cordoned = progress.latest().cordoned() && look.cordoned();
        // A gate may turn false through the drain itself, so it counts only until the cordon.
        if (!look.cordoned()
                && Budgets.gate(seat.record(), host, departure.purpose(), t.r.changedLast, Readiness.beforeAWipe(t))
                        != null) return;
        List<NodeContents.Pod> pods = allowed.change().pods();
        if (cordoned && pods.isEmpty()) {
            awaitDetach(t, seat, progress);
            return;
        }
        String refusal = t.chore((cordoned ? "drain " : "cordon ") + request.uid(), new Chore.Drain(allowed));
        if (refusal == null && !pods.isEmpty())
            refusal =
                    "A pod of the %s has not stopped yet.".formatted(pods.get(0).owner());
        blocked(t, seat, refusal);
    }

    /** A host that goes off in the middle of an unmount makes the moved pod wait for a forced detach. A DaemonSet's volume never detaches. */
    private static void awaitDetach(ClusterTurn t, Seat seat, DrainProgress progress) {
        Instant limit = progress.changedAt()
                .plus(t.in.desired().policy().timeouts().shutdown().dividedBy(5));
        if (progress.latest().attached() == 0 || !t.in.now().isBefore(limit)) t.drained.add(seat.name());
    }

    private static void blocked(ClusterTurn t, Seat seat, @Nullable String why) {
        if (why != null) t.obstacles.put(seat.name(), new Finding(Reason.DRAIN_BLOCKED, why));
    }

    /** Keeps the confirmations of pods' data for as long as members wait to go, and notes which member was changed last. */
    private static void followRoll(ClusterTurn t) {
        Set<Target> mayLose = new LinkedHashSet<>(t.r.mayLose);
        boolean goesOn = false;
        for (Seat seat : t.seats) {
            HostRecord record = seat.record();
            Departure departure = record.departure();
            if (record.cleared() != null && departure != null)
                record.cleared().confirmed().stream()
                        .filter(target -> target.kind() == Target.Kind.POD_DATA)
                        .forEach(mayLose::add);
            boolean waits = departure != null ? record.power() != Power.OFF : record.has(HostRecord.Mark.ASKS_FOR_TURN);
            goesOn |= waits && seat.tended() && !Quorum.sole(seat, t.seats);
            if (departure != null
                    && record.install() != null
                    && !departure.install().equals(record.install().id()))
                t.r.changedLast = record.install().id();
        }
        t.r.mayLose = goesOn ? List.copyOf(mayLose) : List.of();
    }
}
