package ingot.simulation.world;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a person has declared for the one cluster. */
public final class ClusterWish {
    public static final String NAME = "prod";
    public static final String ENDPOINT = "api.test:6443";
    public static final String GATE = "Deployment kube-system/coredns";
    public static final String NETWORK = "DaemonSet kube-system/network";

    /** The Secret with an external cluster's kubeconfig. */
    public String kubeconfig;
    /** The Secret with the PKI of a cluster that exists. */
    public String pki;

    /** The Cluster's {@code drain}, as the entries of a flow mapping. */
    public String drain = "";

    /** The text of its kubeadm file, if it has one. */
    public String config;

    public int networkVersion;
    public final List<String> gates = new ArrayList<>(List.of(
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
