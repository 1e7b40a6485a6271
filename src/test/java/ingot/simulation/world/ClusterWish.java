package ingot.simulation.world;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the person has declared for the simulation's only cluster. */
public final class ClusterWish {
    public static final String NAME = "prod";
    public static final String ENDPOINT = "api.test:6443";
    public static final String GATE = "Deployment kube-system/coredns";
    public static final String NETWORK = "DaemonSet kube-system/network";

    /** The name of the Secret with an external cluster's kubeconfig, or null for a kubeadm cluster. */
    public String kubeconfig;
    /** The requestors of an external cluster whose hosts join by themselves, or null if they join by kubeadm. */
    public String requestors;
    /** The name of the Secret with an existing cluster's PKI, or null if ingot makes the PKI. */
    public String pki;

    /** The Cluster's {@code drain} settings, as the entries of a YAML flow mapping. */
    public String drain = "";

    /** The text of the cluster's kubeadm configuration file, or null if it has none. */
    public String config;

    public int networkVersion;
    public final List<String> gates = new ArrayList<>(List.of(
            "{apiVersion: apps/v1, kind: Deployment, namespace: kube-system, name: coredns, condition: Available}"));

    Map<String, String> files(Terms terms) {
        String source = kubeconfig != null
                ? "external: {kubeconfig: %s%s}"
                        .formatted(
                                kubeconfig,
                                requestors == null ? "" : ", join: self, requestors: ['" + requestors + "']")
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
