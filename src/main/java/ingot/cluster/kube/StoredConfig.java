package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.ClusterException;
import ingot.cluster.wire.Https.Body;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ClusterConfiguration that kubeadm keeps in the cluster. */
final class StoredConfig {
    private static final String PATH = "/api/v1/namespaces/kube-system/configmaps/kubeadm-config";
    private static final String KEY = "ClusterConfiguration";
    private static final Pattern VERSION = Pattern.compile("(?m)^kubernetesVersion:.*$");

    private StoredConfig() {}

    /** Only that line changes, so that whatever else people have put there stays as they wrote it. */
    static void setVersion(Api api, String version) {
        JsonNode found = api.find(PATH);
        if (found == null) return;
        api.edit(PATH, found.at("/metadata/uid").asText(), stored -> {
            String before = stored.path("data").path(KEY).asText();
            Matcher line = VERSION.matcher(before);
            if (!line.find())
                throw new ClusterException(
                        "The ConfigMap kube-system/kubeadm-config has no line for kubernetesVersion; add one.");
            String after = line.replaceFirst("kubernetesVersion: v" + version);
            if (after.equals(before)) return;
            Map<String, Object> patch = Map.of(
                    "metadata",
                            Map.of(
                                    "resourceVersion",
                                    stored.at("/metadata/resourceVersion").asText()),
                    "data", Map.of(KEY, after));
            api.send("PATCH", PATH, Body.of("application/merge-patch+json", patch));
        });
    }
}
