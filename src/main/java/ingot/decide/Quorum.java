package ingot.decide;

import ingot.status.ClusterView;
import ingot.status.ClusterView.EtcdMember;
import java.util.List;

/** What a control plane can do without. */
final class Quorum {
    private Quorum() {}

    static boolean well(EtcdMember member) {
        return member.healthy() && !member.learner();
    }

    /** Whether etcd would have a healthy majority without that member. It never has without its last. */
    static boolean survives(ClusterView.Etcd etcd, EtcdMember leaving) {
        List<EtcdMember> voters = etcd.members().stream()
                .filter(member -> !member.learner() && !member.id().equals(leaving.id()))
                .toList();
        return voters.stream().filter(EtcdMember::healthy).count() > voters.size() / 2;
    }

    /** Whether most of the declared control plane is not excluded, with so many more left out. */
    static boolean majorityRemains(List<Seat> seats, int more) {
        List<Seat> declared = seats.stream().filter(Seat::declaredControlPlane).toList();
        return declared.stream().filter(seat -> !seat.excluded()).count() - more > declared.size() / 2;
    }
}
