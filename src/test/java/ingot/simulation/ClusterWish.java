package ingot.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a person has declared for the one cluster. */
final class ClusterWish {
    static final String NAME = "prod";
    static final String ENDPOINT = "api.test:6443";
    static final String GATE = "Deployment kube-system/coredns";
    static final String NETWORK = "DaemonSet kube-system/network";

    /** The Secret with an external cluster's kubeconfig. */
    String kubeconfig;
    /** The Secret with the PKI of a cluster that exists. */
    String pki;

    /** The Cluster's {@code drain}, as the entries of a flow mapping. */
    String drain = "";

    /** The text of its kubeadm file, if it has one. */
    String config;

    int networkVersion;
    final List<String> gates = new ArrayList<>(List.of(
            "{apiVersion: apps/v1, kind: Deployment, namespace: kube-system, name: coredns, condition: Available}"));

    Map<String, String> files(Terms terms) {
        String source = kubeconfig != null
                ? "external: {kubeconfig: %s}".formatted(kubeconfig)
                : "kubeadm: {version: \"%s\", endpoint: \"%s\"%s}"
                        .formatted(
                                terms.version,
                                ENDPOINT,
                                (pki == null ? "" : ", pki: " + pki)
                                        + (config == null ? "" : ", config: kubeadm.yaml"));
        Map<String, String> files = new HashMap<>(Map.of(
                "cluster.yaml",
                """
                apiVersion: ingot/v1
                kind: Cluster
                metadata: {name: %s}
                spec:
                  %s
                  maxUnavailable: %d
                  drain: {%s}
                  components: [cni]
                  readyWhen: %s
                """.formatted(NAME, source, terms.maxUnavailable, drain, gates),
                "cni/network.yaml",
                """
                apiVersion: apps/v1
                kind: DaemonSet
                metadata: {namespace: kube-system, name: network, labels: {version: v%d}}
                """.formatted(networkVersion)));
        if (config != null) files.put("kubeadm.yaml", config);
        return files;
    }
}
