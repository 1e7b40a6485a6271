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
 * What the last decision for a cluster means for its hosts.
 *
 * @param pushed its PKI, its founder and its origin are in the remote
 * @param open it exists, and the view is an up-to-date one of that very cluster
 * @param nextToJoin the control-plane host that may join now
 * @param clean the hosts of whose earlier tries the cluster holds nothing
 * @param drained the departing hosts whose pods are gone
 * @param spared the departing control-plane hosts that etcd can do without
 * @param obstacles what keeps a host from joining or from departing, by host
 * @param losses what each host needs a confirmation for; a departing one is missing until its Node has been looked at
 * @param gate why no healthy member may be wiped now, if so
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

    /** Why hosts of the declared version may not join. */
    public record Skew(
            @Nullable Finding controlPlane, @Nullable Finding workers) {
        static final Skew NONE = new Skew(null, null);
    }

    public boolean foundedBy(Install install) {
        return record.founder() != null && record.founder().install().equals(install.id());
    }
}
