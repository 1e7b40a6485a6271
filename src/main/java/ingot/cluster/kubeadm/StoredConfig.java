package ingot.cluster.kubeadm;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.ClusterException;
import ingot.cluster.kube.KubeApi;
import ingot.cluster.wire.Https.Body;
import ingot.cluster.wire.RequestFault;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds and edits the ClusterConfiguration that kubeadm keeps in the cluster. */
public final class StoredConfig {
    private static final String PATH = "/api/v1/namespaces/kube-system/configmaps/kubeadm-config";
    private static final String KEY = "ClusterConfiguration";
    private static final Pattern VERSION = Pattern.compile("(?m)^kubernetesVersion:.*$");

    private static final String LOCAL_MODE = "ControlPlaneKubeletLocalMode";
    private static final Pattern GATES = Pattern.compile("(?m)^featureGates:(?: *\\{})? *\n");
    private static final Pattern LOCAL_MODE_LINE = Pattern.compile("(?m)^ +" + LOCAL_MODE + ": true *\n");

    private StoredConfig() {}

    /** Whether the API says that there is no such configuration. A user that may not read it learns nothing. */
    public static boolean isMissing(KubeApi api) {
        try {
            return api.find(PATH) == null;
        } catch (RequestFault e) {
            if (e.code() == 403) return false;
            throw e;
        }
    }

    /**
     * Sets the Kubernetes version. The text is changed as little as possible, so that whatever else people have put
     * there stays as they wrote it.
     */
    public static void setVersion(KubeApi api, String version) {
        JsonNode found = api.find(PATH);
        if (found == null) return;
        api.edit(PATH, found.at("/metadata/uid").asText(), stored -> {
            String before = stored.path("data").path(KEY).asText();
            Matcher line = VERSION.matcher(before);
            if (!line.find())
                throw new ClusterException(
                        "The ConfigMap kube-system/kubeadm-config has no line for kubernetesVersion; add one.");
            String after = withLocalKubelet(line.replaceFirst("kubernetesVersion: v" + version), version);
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

    /**
     * Adds the feature gate ControlPlaneKubeletLocalMode for 1.31 and 1.32, and removes it for later versions. With the
     * gate, a new control-plane kubelet talks to its own API server and never to an older one. Version 1.33 has the
     * gate on by default, and 1.36 refuses its name.
     */
    private static String withLocalKubelet(String config, String version) {
        if (!version.matches("1\\.3[12]\\..*"))
            return LOCAL_MODE_LINE.matcher(config).replaceFirst("");
        if (config.contains(LOCAL_MODE)) return config;
        String gates = "featureGates:\n  " + LOCAL_MODE + ": true\n";
        Matcher present = GATES.matcher(config);
        if (present.find()) return present.replaceFirst(gates);
        return config.contains("featureGates:") ? config : config.stripTrailing() + "\n" + gates;
    }
}
