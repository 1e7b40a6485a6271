package ingot.decide.disruption;

import ingot.decide.cluster.ClusterHost;
import ingot.decide.failure.ExclusionLookup;
import ingot.fleet.DesiredState;
import ingot.fleet.Host;
import ingot.fleet.Member;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.EtcdMember;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out whether a control plane can do without one of its hosts. */
public final class EtcdQuorum {
    private EtcdQuorum() {}

    public static boolean healthyVoter(EtcdMember member) {
        return member.healthy() && !member.learner();
    }

    /**
     * Returns why the control-plane host may not go out of service now, or null if it may. {@code keepsMember} says
     * that its member stays in etcd, as that of a host that is only switched off does.
     */
    public static @Nullable Finding risk(
            String name, List<ClusterHost> clusterHosts, ClusterView.@Nullable Etcd etcd, boolean keepsMember) {
        ClusterHost going = clusterHosts.stream()
                .filter(clusterHost -> clusterHost.name().equals(name))
                .findFirst()
                .orElseThrow();
        if (sole(going, clusterHosts))
            return new Finding(
                    Reason.SOLE_CONTROL_PLANE,
                    "This is the only control-plane host of its cluster, so it is left as it is.");
        if (etcd == null) return DisruptionBudgets.ASKING;
        if (etcd.trouble() != null) return new Finding(Reason.CLUSTER_NOT_ANSWERING, etcd.trouble());
        if (etcd.members().stream().noneMatch(going::is)) return null;
        // etcd may still list a member as healthy whose machine has just gone off, or whose join is about to fail.
        List<ClusterHost> away = clusterHosts.stream()
                .filter(clusterHost -> clusterHost.controlPlane()
                        && (clusterHost.record().wentDown()
                                || (clusterHost.membership() != null && !clusterHost.inside())))
                .toList();
        List<EtcdMember> voters =
                etcd.members().stream().filter(member -> !member.learner()).toList();
        long healthy = voters.stream()
                .filter(member -> member.healthy()
                        && !going.is(member)
                        && away.stream().noneMatch(clusterHost -> clusterHost.is(member)))
                .count();
        long stay = voters.stream()
                .filter(member -> keepsMember || !going.is(member))
                .count();
        long size = Math.max(
                stay,
                clusterHosts.stream().filter(ClusterHost::declaredControlPlane).count());
        return healthy > size / 2
                ? null
                : new Finding(
                        Reason.QUORUM_NEEDED,
                        "Without this host, etcd would have %s of %d."
                                .formatted(Text.count((int) healthy, "healthy member"), size));
    }

    /** Whether the host runs a healthy voting member of etcd. */
    static boolean votes(String name, List<ClusterHost> clusterHosts, ClusterView.@Nullable Etcd etcd) {
        return etcd != null
                && clusterHosts.stream()
                        .filter(clusterHost -> clusterHost.name().equals(name)
                                && !clusterHost.record().wentDown())
                        .anyMatch(clusterHost -> etcd.members().stream()
                                .anyMatch(member -> clusterHost.is(member) && healthyVoter(member)));
    }

    public static boolean sole(ClusterHost clusterHost, List<ClusterHost> clusterHosts) {
        return clusterHost.controlPlane()
                && clusterHost.inside()
                && clusterHosts.stream()
                        .noneMatch(other -> other.controlPlane()
                                && !other.name().equals(clusterHost.name())
                                && (other.inside() || other.declaredControlPlane()));
    }

    /** Whether most of the declared control plane would remain if {@code more} further hosts were excluded. */
    public static boolean majorityRemains(List<ClusterHost> clusterHosts, int more) {
        List<ClusterHost> declared =
                clusterHosts.stream().filter(ClusterHost::declaredControlPlane).toList();
        return declared.stream().filter(clusterHost -> !clusterHost.excluded()).count() - more > declared.size() / 2;
    }

    /**
     * Whether other control-plane hosts are excluded in the repository, and excluding this host too would leave no
     * majority of the declared control plane.
     */
    public static boolean needs(Host host, DesiredState desired) {
        List<String> declared = declaredControlPlane(host, desired);
        long left = declared.stream()
                .filter(name -> !name.equals(host.name()) && ExclusionLookup.filed(desired, name, List.of()) == null)
                .count();
        return left < declared.size() - 1 && left <= declared.size() / 2;
    }

    /** Returns the declared hosts of the control plane that this host is declared in, or none if it is in none. */
    static List<String> declaredControlPlane(Host host, DesiredState desired) {
        Member member = host.member();
        if (member == null || !member.controlPlane()) return List.of();
        return desired.hosts().values().stream()
                .filter(other -> other.member() != null
                        && other.member().controlPlane()
                        && other.member().cluster().equals(member.cluster())
                        && other.state() != Host.State.RETIRED)
                .map(Host::name)
                .toList();
    }
}
