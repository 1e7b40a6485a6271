package ingot.cluster.kubeadm;

import ingot.cluster.kube.KubeApi;
import ingot.cluster.wire.Https;
import java.util.Map;

/**
 * Lets the API servers reach the kubelets, for {@code kubectl logs} and {@code exec}. From 1.33.12, 1.34.8, 1.35.5 and
 * 1.36.1 on, kubeadm leaves the administrators' group out of the API servers' client certificate. kubeadm creates the
 * binding that makes up for this only in an init or an upgrade.
 */
public final class KubeletAccess {
    private static final String RBAC = "rbac.authorization.k8s.io";
    private static final String NAME = "kubeadm:apiserver-kubelet-client";

    private KubeletAccess() {}

    public static void grant(KubeApi api) {
        String path = "/apis/" + RBAC + "/v1/clusterrolebindings/" + NAME;
        if (api.find(path) != null) return;
        var binding =
                Https.JSON.createObjectNode().put("apiVersion", RBAC + "/v1").put("kind", "ClusterRoleBinding");
        binding.putObject("metadata").put("name", NAME);
        binding.putPOJO("roleRef", Map.of("apiGroup", RBAC, "kind", "ClusterRole", "name", "system:kubelet-api-admin"));
        binding.putArray("subjects")
                .addPOJO(Map.of("apiGroup", RBAC, "kind", "User", "name", "kube-apiserver-kubelet-client"));
        api.apply(path, binding.toString());
    }
}
