package ingot.decide.cluster;

import ingot.status.Finding;
import ingot.status.cluster.ClusterRecord;
import ingot.status.cluster.ClusterView;
import ingot.status.host.Install;
import ingot.status.host.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The results of the last decision for a cluster, as its hosts need them.
 *
 * @param pushed whether the cluster's PKI, founder and origin are in the remote repository
 * @param open whether the cluster exists, and the view is up to date and shows that very cluster
 * @param nextToJoin the control-plane host that may join now; null if none may
 * @param clean the hosts whose earlier tries have left nothing in the cluster
 * @param drained the hosts going out of service whose pods are gone
 * @param spared the control-plane hosts going out of service that etcd can do without
 * @param obstacles what keeps a host from joining or from going out of service, by host
 * @param losses what each host needs a confirmation for; a host that is being drained is missing until its Node's
 *     contents have been listed
 * @param gate why no healthy member may be wiped now; null if one may
 */
public record ClusterState(
        ClusterRecord record,
        ClusterView view,
        boolean pushed,
        boolean open,
        @Nullable String nextToJoin,
        Set<String> clean,
        Set<String> drained,
        Set<String> spared,
        Map<String, Finding> obstacles,
        Map<String, List<Target>> losses,
        @Nullable Finding gate,
        Skew skew) {

    /** Why hosts of the declared version may not join. A component is null if hosts of that role may join. */
    public record Skew(
            @Nullable Finding controlPlane, @Nullable Finding workers) {
        static final Skew NONE = new Skew(null, null);
    }

    public boolean foundedBy(Install install) {
        return record.founder() != null && record.founder().install().equals(install.id());
    }
}
