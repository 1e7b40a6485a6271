package ingot.decide.disruption;

import ingot.decide.cluster.ClusterHost;
import ingot.status.cluster.ClusterChange;
import ingot.status.cluster.ClusterView;
import ingot.status.cluster.ClusterView.EtcdMember;
import java.util.List;

/**
 * Decides whether a member may be removed from etcd now. Every removal needs an {@link Allowed}, which only this class
 * can create.
 */
public final class EtcdRules {
    private EtcdRules() {}

    /**
     * Judges one removal. {@code busy} says that another removal is under way, which this list of members does not show
     * yet.
     */
    public static Verdict judge(
            EtcdMember leaving, ClusterView.Etcd etcd, List<ClusterHost> clusterHosts, boolean busy) {
        if (busy) return Obstacle.ANOTHER_GOES_FIRST;
        List<EtcdMember> voters = etcd.members().stream()
                .filter(member -> !member.learner() && !member.id().equals(leaving.id()))
                .toList();
        List<String> reliesOn = voters.stream()
                .filter(member -> reliable(member, clusterHosts))
                .map(EtcdMember::id)
                .toList();
        int reliable = reliesOn.size();
        if (reliable <= voters.size() / 2) return Obstacle.NO_MAJORITY;

        // etcd's own count shrinks with each removal. So removing a member that works must also leave a majority of the
        // declared control plane.
        long declared =
                clusterHosts.stream().filter(ClusterHost::declaredControlPlane).count();
        if (reliable(leaving, clusterHosts) && reliable <= declared / 2) return Obstacle.NO_MAJORITY;
        return new Allowed(new ClusterChange.RemoveEtcdMember(leaving.id(), reliesOn));
    }

    /**
     * Whether the member can be counted on. A host whose join has not succeeded may be reset at any time, and a host
     * that has just gone off is still listed as healthy.
     */
    private static boolean reliable(EtcdMember member, List<ClusterHost> clusterHosts) {
        return EtcdQuorum.healthyVoter(member)
                && clusterHosts.stream()
                        .filter(clusterHost -> clusterHost.controlPlane() && clusterHost.is(member))
                        .allMatch(clusterHost -> (clusterHost.inside() || clusterHost.membership() == null)
                                && !clusterHost.record().wentDown());
    }

    public sealed interface Verdict {}

    public enum Obstacle implements Verdict {
        ANOTHER_GOES_FIRST,
        NO_MAJORITY
    }

    /** The permission to remove one member. */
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
