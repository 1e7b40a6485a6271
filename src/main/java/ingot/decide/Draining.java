package ingot.decide;

import ingot.fleet.Host;
import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.Departure;
import ingot.status.Departure.Step;
import ingot.status.Finding;
import ingot.status.Membership;
import ingot.status.Power;
import ingot.status.Reason;
import org.jspecify.annotations.Nullable;

/** A cluster's part in its hosts' departures. */
final class Draining {
    private Draining() {}

    static void nodes(ClusterTurn t) {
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
        if (node == null || Budgets.down(seat.record(), t.view) || (host != null && !host.drain())) return;
        String key = "drain " + node.uid();
        String refusal = t.chore(key, new ClusterChange.Drain(seat.node(), node.uid()));
        if (t.in.done().contains(key) && !node.schedulable()) t.drained.add(seat.name());
        else if (refusal != null) t.obstacles.put(seat.name(), new Finding(Reason.DRAIN_BLOCKED, refusal));
    }
}
