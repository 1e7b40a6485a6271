package ingot.boot.kubeadm;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import ingot.boot.Order;
import ingot.fleet.ControlPlane;
import ingot.fleet.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Builds kubeadm's configuration for one run. The user's documents are the base, and ingot overrides the fields that it
 * must control.
 */
record KubeadmConfig(Order.Join run) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String KUBEADM = "kubeadm.k8s.io/v1beta4";
    private static final String KUBE_PROXY = "KubeProxyConfiguration";
    /**
     * The folder for volume plugins where /usr is read-only. The default folder is below /usr, and the controller
     * manager's pod doesn't start unless the folder can be created and mounted.
     */
    private static final String VOLUME_PLUGINS = "/var/lib/kubelet/volumeplugins";

    /** The kubelet flags that are dropped from the user's documents, because they would override ingot's settings. */
    private static final Set<String> OWN_KUBELET_FLAGS =
            Set.of("hostname-override", "register-with-taints", "rotate-server-certificates");

    /**
     * Returns the socket of the container runtime that the user chose, or an empty string if there is none.
     * {@code kubeadm reset} must be given the socket too.
     */
    String criSocket() {
        return userDocument(run.token() == null ? "InitConfiguration" : "JoinConfiguration")
                .at("/nodeRegistration/criSocket")
                .asText("");
    }

    /**
     * Returns the folder of the user's patches for a join, or an empty string if there is none. An upgrade must be
     * given the folder too.
     */
    String patches() {
        return userDocument("JoinConfiguration").at("/patches/directory").asText("");
    }

    /**
     * Returns the configuration as YAML documents, each written as JSON. A join needs only its JoinConfiguration, since
     * kubeadm reads the rest from the cluster.
     */
    String text() {
        List<ObjectNode> documents = new ArrayList<>();
        if (run.token() != null) documents.add(join());
        else {
            if (!(run.controlPlane() instanceof ControlPlane.Kubeadm kubeadm))
                throw new IllegalArgumentException("an external cluster is never initialised");
            documents.addAll(List.of(init(), cluster(kubeadm), kubelet()));
            if (kubeadm.config().containsKey(KUBE_PROXY))
                documents.add(document("kubeproxy.config.k8s.io/v1alpha1", KUBE_PROXY));
        }
        return documents.stream().map(node -> node.toPrettyString() + "\n").collect(Collectors.joining("---\n"));
    }

    /**
     * Returns the kubeconfig with which a join finds the cluster. Discovery by token would need anonymous access and a
     * signature in cluster-info.
     */
    String discovery() {
        ObjectNode config = JSON.createObjectNode()
                .put("apiVersion", "v1")
                .put("kind", "Config")
                .put("current-context", "join");
        named(config, "cluster")
                .put("server", "https://" + run.endpoint())
                .put("certificate-authority", KubeadmFiles.DISCOVERY_CA);
        named(config, "user").put("token", run.token());
        named(config, "context").put("cluster", "join").put("user", "join");
        return config.toPrettyString() + "\n";
    }

    private static ObjectNode named(ObjectNode kubeconfig, String what) {
        return kubeconfig.putArray(what + "s").addObject().put("name", "join").putObject(what);
    }

    private ObjectNode init() {
        ObjectNode init = document(KUBEADM, "InitConfiguration");
        register(init);
        advertise(init);
        // If no token is listed, kubeadm makes one that lets anyone join under any name for a day.
        ObjectNode token = init.putArray("bootstrapTokens").addObject().put("ttl", "1s");
        token.putArray("usages").add("authentication");
        token.putArray("groups").add("system:bootstrappers:unused");
        return init;
    }

    private ObjectNode join() {
        ObjectNode join = document(KUBEADM, "JoinConfiguration");
        register(join);
        join.remove("caCertPath");
        join.putObject("discovery")
                .put("tlsBootstrapToken", run.token())
                .putObject("file")
                .put("kubeConfigPath", KubeadmFiles.DISCOVERY);
        if (member().controlPlane()) advertise(child(join, "controlPlane"));
        else join.remove("controlPlane");
        return join;
    }

    private ObjectNode cluster(ControlPlane.Kubeadm kubeadm) {
        ObjectNode cluster = document(KUBEADM, "ClusterConfiguration")
                .put("kubernetesVersion", "v" + kubeadm.version())
                .put("controlPlaneEndpoint", run.endpoint())
                .put("certificatesDir", KubeadmFiles.PKI);
        if (!cluster.hasNonNull("clusterName")) cluster.put("clusterName", member().cluster());
        dropFlags(cluster.at("/apiServer/extraArgs"), Set.of("advertise-address"));
        if (run.readOnlyUsr()
                && flags(child(cluster, "controllerManager"), "extraArgs") instanceof ArrayNode flags
                && !flags.findValuesAsText("name").contains("flex-volume-plugin-dir")) {
            flags.addObject().put("name", "flex-volume-plugin-dir").put("value", VOLUME_PLUGINS);
        }
        return cluster;
    }

    private ObjectNode kubelet() {
        ObjectNode kubelet = document("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration");
        if (run.readOnlyUsr() && !kubelet.hasNonNull("volumePluginDir")) kubelet.put("volumePluginDir", VOLUME_PLUGINS);
        return kubelet.put("serverTLSBootstrap", true);
    }

    private void register(ObjectNode document) {
        ObjectNode node = child(document, "nodeRegistration").put("name", run.node());
        // An empty list means no taints. Without a list, a control-plane host would get kubeadm's default taint.
        ArrayNode taints = node.putArray("taints");
        for (Member.Taint taint : member().taints()) {
            ObjectNode entry = taints.addObject().put("key", taint.key()).put("effect", taint.effect());
            if (!taint.value().isEmpty()) entry.put("value", taint.value());
        }
        JsonNode flags = flags(node, "kubeletExtraArgs");
        dropFlags(flags, OWN_KUBELET_FLAGS);
        // A value that is not a list is left for kubeadm to complain about.
        if (run.host().address() != null && flags instanceof ArrayNode list) {
            dropFlags(list, Set.of("node-ip"));
            list.addObject().put("name", "node-ip").put("value", run.host().address());
        }
    }

    private void advertise(ObjectNode parent) {
        // The certificate authorities come with the order, and are never uploaded to the cluster.
        parent.remove("certificateKey");
        String address = run.host().address();
        if (address == null) return;
        ObjectNode local = child(parent, "localAPIEndpoint").put("advertiseAddress", address);
        if (!local.hasNonNull("bindPort") && run.endpoint().startsWith(address + ":"))
            local.put("bindPort", Integer.parseInt(run.endpoint().substring(address.length() + 1)));
    }

    private static JsonNode flags(ObjectNode parent, String name) {
        return parent.hasNonNull(name) ? parent.get(name) : parent.putArray(name);
    }

    private static void dropFlags(JsonNode flags, Set<String> names) {
        if (!(flags instanceof ArrayNode list)) return;
        for (int i = list.size() - 1; i >= 0; i--) {
            if (names.contains(list.path(i).path("name").asText())) list.remove(i);
        }
    }

    private static ObjectNode child(ObjectNode parent, String name) {
        return parent.get(name) instanceof ObjectNode child ? child : parent.putObject(name);
    }

    private ObjectNode document(String apiVersion, String kind) {
        return userDocument(kind).put("apiVersion", apiVersion).put("kind", kind);
    }

    private ObjectNode userDocument(String kind) {

        try {
            return JSON.readValue(run.controlPlane().config().getOrDefault(kind, "{}"), ObjectNode.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("the " + kind + " is not a JSON object", e);
        }
    }

    private Member member() {
        return requireNonNull(run.host().member());
    }
}
