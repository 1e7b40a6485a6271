package ingot.decide;

import ingot.status.ClusterRecord;
import ingot.status.ClusterView;
import ingot.status.Finding;
import ingot.status.Install;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the last decision for a cluster means for its hosts.
 *
 * @param pushed its PKI, its founder and its origin are in the remote
 * @param open it exists, and the view is an up-to-date one of that very cluster
 * @param turn the control-plane host that may join now
 * @param clean the hosts of whose earlier tries the cluster holds nothing
 * @param obstacles what keeps a host's token or certificate from it, by host
 */
public record ClusterState(
        ClusterRecord record,
        ClusterView view,
        boolean pushed,
        boolean open,
        @Nullable String turn,
        Set<String> clean,
        Map<String, Finding> obstacles) {

    boolean foundedBy(Install install) {
        return record.founder() != null && record.founder().install().equals(install.id());
    }
}
