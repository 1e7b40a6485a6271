package ingot.decide;

import ingot.status.ClusterChange;
import ingot.status.ClusterView;
import ingot.status.ClusterView.EtcdMember;
import ingot.status.Power;
import java.util.List;

/** Whether a member may be taken out of etcd now. None is without the {@link Allowed} made here. */
public final class EtcdRules {
    private EtcdRules() {}

    /** {@code busy} says that another removal is under way, which this list of members does not show yet. */
    static Verdict judge(EtcdMember leaving, ClusterView.Etcd etcd, List<Seat> seats, boolean busy) {
        if (busy) return Obstacle.ANOTHER_GOES_FIRST;
        List<EtcdMember> voters = etcd.members().stream()
                .filter(member -> !member.learner() && !member.id().equals(leaving.id()))
                .toList();
        long reliable =
                voters.stream().filter(member -> reliable(member, seats)).count();
        if (reliable <= voters.size() / 2) return Obstacle.NO_MAJORITY;

        // etcd's own count shrinks with each removal, so a member that works is weighed against the declared control
        // plane.
        long declared = seats.stream().filter(Seat::declaredControlPlane).count();
        if (reliable(leaving, seats) && reliable <= declared / 2) return Obstacle.NO_MAJORITY;
        return new Allowed(new ClusterChange.RemoveEtcdMember(leaving.id()));
    }

    /** A host whose join has not succeeded may be reset at any time, and one that has just gone off is still listed as healthy. */
    private static boolean reliable(EtcdMember member, List<Seat> seats) {
        return Quorum.well(member)
                && seats.stream()
                        .filter(seat -> seat.controlPlane() && seat.is(member))
                        .allMatch(seat -> (seat.inside() || seat.membership() == null)
                                && seat.record().power() != Power.OFF);
    }

    sealed interface Verdict {}

    enum Obstacle implements Verdict {
        ANOTHER_GOES_FIRST,
        NO_MAJORITY
    }

    /** Permission to remove one member. */
    public static final class Allowed implements Verdict {
        private final ClusterChange change;

        private Allowed(ClusterChange change) {
            this.change = change;
        }

        public ClusterChange change() {
            return change;
        }
    }
}
