package ingot.decide.cluster.kubeadm;

import ingot.decide.cluster.ClusterContext;
import ingot.decide.drift.InputDigests;
import ingot.fleet.Cluster;
import ingot.status.Condition;
import ingot.status.Finding;
import ingot.status.Reason;
import ingot.status.Text;
import ingot.status.cluster.ClusterRecord;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Notices edits to a Cluster's kubeadm file that come too late, since every host but the first takes those settings from the cluster. */
public final class KubeadmEdits {
    private static final List<String> READ_BY_INIT =
            List.of("ClusterConfiguration", "KubeletConfiguration", "KubeProxyConfiguration");

    private KubeadmEdits() {}

    public static void follow(ClusterContext context) {
        Cluster.Kubeadm kubeadm = context.cluster.kubeadm();
        if (kubeadm == null) return;
        // The file counts as it was when the init began. For a cluster that ingot found running, it counts as ingot
        // first saw it.
        boolean begun = context.situation.record().founder() != null
                || context.situation.record().origin() != null;
        if (!begun || context.draft.foundedWith.isEmpty()) context.draft.foundedWith = digests(kubeadm);
        context.condition(Condition.CONFIG_CURRENT, withoutEffect(context.cluster, context.draft.build()));
    }

    /** Returns what has been edited since the cluster was founded, or null if nothing has. */
    public static @Nullable Finding withoutEffect(Cluster cluster, ClusterRecord record) {
        if (cluster.kubeadm() == null
                || record.origin() == null
                || record.foundedWith().isEmpty()) return null;
        Map<String, String> now = digests(cluster.kubeadm());
        List<String> edited = READ_BY_INIT.stream()
                .filter(kind ->
                        !now.getOrDefault(kind, "").equals(record.foundedWith().get(kind)))
                .toList();
        if (edited.isEmpty()) return null;
        return new Finding(
                Reason.KUBEADM_CONFIG_CHANGED,
                "The kubeadm file of the cluster %s has another %s than the cluster was founded with. That edit reaches no host, not even in a roll."
                        .formatted(cluster.name(), Text.names(edited)));
    }

    private static Map<String, String> digests(Cluster.Kubeadm kubeadm) {
        Map<String, String> digests = new TreeMap<>();
        READ_BY_INIT.forEach(kind -> digests.put(kind, InputDigests.digest(kubeadm.settings(kind))));
        return digests;
    }
}
