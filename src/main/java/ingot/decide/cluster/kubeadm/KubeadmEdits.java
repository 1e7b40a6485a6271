package ingot.decide.cluster.kubeadm;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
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
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Notices edits to a Cluster's kubeadm file that come too late to take effect. Only the first host reads those settings
 * from the file, and every other host takes them from the cluster.
 */
final class KubeadmEdits {
    private static final List<String> READ_BY_INIT =
            List.of("ClusterConfiguration", "KubeletConfiguration", "KubeProxyConfiguration");

    private static final ObjectMapper SORTED =
            new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

    private KubeadmEdits() {}

    static void follow(ClusterContext context) {

        // Remember the file as it was when the init began or, for a cluster that ingot found running, as ingot first
        // saw it.
        boolean begun = context.situation.record().founder() != null
                || context.situation.record().origin() != null;
        if (!begun || context.draft.foundedWith.isEmpty()) context.draft.foundedWith = digests(context.cluster);
        context.condition(Condition.CONFIG_CURRENT, withoutEffect(context.cluster, context.draft.build()));
    }

    /** Returns what has been edited since the cluster was founded, or null if nothing has. */
    static @Nullable Finding withoutEffect(Cluster cluster, ClusterRecord record) {
        if (record.origin() == null || record.foundedWith().isEmpty()) return null;
        Map<String, String> now = digests(cluster);
        List<String> edited = READ_BY_INIT.stream()
                .filter(kind ->
                        !now.getOrDefault(kind, "").equals(record.foundedWith().get(kind)))
                .toList();
        if (edited.isEmpty()) return null;
        return new Finding(
                Reason.KUBEADM_CONFIG_CHANGED,
                "The kubeadm file of the cluster '%s' has another %s than the cluster was founded with. That edit reaches no host, not even in a roll."
                        .formatted(cluster.name(), Text.names(edited)));
    }

    private static Map<String, String> digests(Cluster cluster) {
        Map<String, String> digests = new TreeMap<>();
        READ_BY_INIT.forEach(kind -> digests.put(
                kind,
                InputDigests.digest(settings(cluster.controlPlane().config().getOrDefault(kind, "{}")))));
        return digests;
    }

    /** Returns a kubeadm document in a normal form, without its header and the fields that repeat the Cluster's own. */
    private static String settings(String json) {
        try {
            Map<?, ?> fields = SORTED.readValue(json, TreeMap.class);
            fields.keySet().removeAll(Set.of("apiVersion", "kind", "kubernetesVersion", "controlPlaneEndpoint"));
            return SORTED.writeValueAsString(fields);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("not a document that was read here", e);
        }
    }
}
