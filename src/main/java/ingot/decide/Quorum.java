package ingot.decide;

import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.ClusterView;
import ingot.status.ClusterView.EtcdMember;
import ingot.status.Finding;
import ingot.status.Power;
import ingot.status.Reason;
import ingot.status.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a control plane can do without. */
final class Quorum {
    private Quorum() {}

    static boolean well(EtcdMember member) {
        return member.healthy() && !member.learner();
    }

    /** Why that control-plane host may not go now. {@code keepsMember} says that it stays in etcd, as a host that is switched off does. */
    static @Nullable Finding risk(String name, List<Seat> seats, ClusterView.@Nullable Etcd etcd, boolean keepsMember) {
        Seat going = seats.stream()
                .filter(seat -> seat.name().equals(name))
                .findFirst()
                .orElseThrow();
        if (sole(going, seats))
            return new Finding(
                    Reason.SOLE_CONTROL_PLANE,
                    "It is the only control-plane host of its cluster, so it is left as it is.");
        if (etcd == null) return Budgets.ASKING;
        if (etcd.trouble() != null) return new Finding(Reason.CLUSTER_NOT_ANSWERING, etcd.trouble());
        if (etcd.members().stream().noneMatch(going::is)) return null;
        // A machine that has only just gone off may still be listed as healthy, and so may one whose join is about to
        // fail.
        List<Seat> away = seats.stream()
                .filter(seat -> seat.controlPlane()
                        && (seat.record().power() == Power.OFF || (seat.membership() != null && !seat.inside())))
                .toList();
        List<EtcdMember> voters =
                etcd.members().stream().filter(member -> !member.learner()).toList();
        long healthy = voters.stream()
                .filter(member ->
                        member.healthy() && !going.is(member) && away.stream().noneMatch(seat -> seat.is(member)))
                .count();
        long stay = voters.stream()
                .filter(member -> keepsMember || !going.is(member))
                .count();
        long size =
                Math.max(stay, seats.stream().filter(Seat::declaredControlPlane).count());
        return healthy > size / 2
                ? null
                : new Finding(
                        Reason.QUORUM_NEEDED,
                        "Without it, etcd would have %s of %d."
                                .formatted(Text.count((int) healthy, "healthy member"), size));
    }

    /** Whether that host runs a healthy member. */
    static boolean votes(String name, List<Seat> seats, ClusterView.@Nullable Etcd etcd) {
        return etcd != null
                && seats.stream()
                        .filter(seat ->
                                seat.name().equals(name) && seat.record().power() != Power.OFF)
                        .anyMatch(seat -> etcd.members().stream().anyMatch(member -> seat.is(member) && well(member)));
    }

    static boolean sole(Seat seat, List<Seat> seats) {
        return seat.controlPlane()
                && seat.inside()
                && seats.stream()
                        .noneMatch(other -> other.controlPlane()
                                && !other.name().equals(seat.name())
                                && (other.inside() || other.declaredControlPlane()));
    }

    /** Whether most of the declared control plane is not excluded, with so many more left out. */
    static boolean majorityRemains(List<Seat> seats, int more) {
        List<Seat> declared = seats.stream().filter(Seat::declaredControlPlane).toList();
        return declared.stream().filter(seat -> !seat.excluded()).count() - more > declared.size() / 2;
    }

    /** Whether the exclusions in the repository leave no majority of the declared control plane without that host. */
    static boolean needs(Host host, DesiredState desired) {
        Member member = host.member();
        if (member == null || !member.controlPlane()) return false;
        List<String> declared = desired.hosts().values().stream()
                .filter(other -> other.member() != null
                        && other.member().controlPlane()
                        && other.member().cluster().equals(member.cluster())
                        && other.state() != Host.State.RETIRED)
                .map(Host::name)
                .toList();
        long left = declared.stream()
                .filter(name -> !name.equals(host.name()) && Exclusions.filed(desired, name, List.of()) == null)
                .count();
        return left < declared.size() - 1 && left <= declared.size() / 2;
    }
}
