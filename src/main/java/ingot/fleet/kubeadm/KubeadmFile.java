package ingot.fleet.kubeadm;

import ingot.fleet.SourceLocation;
import ingot.fleet.kinds.ClusterFields;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.KubeFile;
import ingot.fleet.syntax.KubeFormats;
import ingot.fleet.syntax.KubeJson;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the operator's own kubeadm configuration, and checks that it does not conflict with what ingot generates. */
public final class KubeadmFile {
    private static final String KUBEADM = "kubeadm.k8s.io/v1beta4";
    private static final SortedMap<String, String> API_OF_KIND = new TreeMap<>(Map.of(
            "ClusterConfiguration", KUBEADM,
            "InitConfiguration", KUBEADM,
            "JoinConfiguration", KUBEADM,
            "KubeletConfiguration", "kubelet.config.k8s.io/v1beta1",
            "KubeProxyConfiguration", "kubeproxy.config.k8s.io/v1alpha1"));
    private static final String PKI_FOLDER = "/etc/kubernetes/pki";

    private final String path;
    private final Values kubeadm;
    private final DocumentProblems problems;
    private final Map<String, String> byKind = new TreeMap<>();

    private KubeadmFile(String path, Values kubeadm, DocumentProblems problems) {
        this.path = path;
        this.kubeadm = kubeadm;
        this.problems = problems;
    }

    /** Returns the documents of the file that {@code kubeadm.config} names, as JSON by kind. */
    public static Map<String, String> read(Values kubeadm, RevisionFiles sources, DocumentProblems problems) {
        String name = kubeadm.get(ClusterFields.CONFIG);
        if (name == null) return Map.of();
        SourceLocation place = kubeadm.placeOf(ClusterFields.CONFIG);
        try {
            RevisionFiles.Named named = sources.named(place.file(), name);
            KubeadmFile file = new KubeadmFile(named.path(), kubeadm, problems);
            KubeFile.each(named.path(), named.text(), problems, file::document);
            return Collections.unmodifiableMap(file.byKind);
        } catch (InvalidValue e) {
            problems.error(place, "the file in spec.kubeadm.config " + e.why);
            return Map.of();
        }
    }

    private void document(Node.Mapping root) {
        String kind = root.text("kind");
        String apiVersion = API_OF_KIND.get(kind);
        if (apiVersion == null) {
            String what = kind.isEmpty()
                    ? "kind is missing"
                    : "kind " + Spelling.quote(kind) + " is not used by init or join";
            throw new InvalidValue(root.line(), what + "; write one of " + String.join(", ", API_OF_KIND.keySet()));
        }
        if (!apiVersion.equals(root.text("apiVersion"))) {
            String fix = apiVersion.equals(KUBEADM) ? "`kubeadm config migrate` converts an older one" : "write that";
            throw new InvalidValue(root.line(), "the apiVersion of " + kind + " must be " + apiVersion + "; " + fix);
        }
        if (byKind.put(kind, KubeJson.write(root)) != null) {
            throw new InvalidValue(root.line(), "this is a second " + kind + "; merge the two");
        }
        switch (kind) {
            case "ClusterConfiguration" -> cluster(root);
            case "InitConfiguration" -> node(root, "bootstrapTokens", "");
            case "JoinConfiguration" -> node(root, "discovery", "controlPlane.");
            case "KubeletConfiguration" -> kubelet(root);
            default -> {}
        }
    }

    private void cluster(Node.Mapping root) {
        checkAgrees(root, "kubernetesVersion", KubeFormats::version, kubeadm.get(ClusterFields.VERSION));
        checkAgrees(root, "controlPlaneEndpoint", KubeFormats::endpoint, kubeadm.get(ClusterFields.ENDPOINT));
        checkAgrees(root, "certificatesDir", folder -> folder.replaceFirst("/$", ""), PKI_FOLDER);
        for (String part : List.of("apiServer", "controllerManager", "scheduler", "etcd.local"))
            flags(root, part + ".extraArgs");
        forbid(root, "etcd.external", "is not supported, as ingot keeps etcd on the control-plane hosts");
    }

    private void node(Node.Mapping root, String tokens, String controlPlane) {
        flags(root, "nodeRegistration.kubeletExtraArgs");
        forbid(root, "nodeRegistration.name", "is each Host's own name");
        forbid(root, tokens, "is set by ingot, which makes a token for each host");
        forbid(root, controlPlane + "localAPIEndpoint.advertiseAddress", "is each Host's own address");
        forbid(root, controlPlane + "certificateKey", "is not used, as ingot hands out the authorities itself");
    }

    private void kubelet(Node.Mapping root) {
        Node.Entry entry = find(root, "serverTLSBootstrap");
        if (entry != null && !KubeJson.write(entry.value()).equals("true")) {
            error(entry, "serverTLSBootstrap must be true, as ingot approves the kubelets' serving certificates");
        }
    }

    private void checkAgrees(Node.Mapping root, String field, UnaryOperator<String> spelling, @Nullable String ours) {
        Node.Entry entry = find(root, field);
        if (entry == null || ours == null || ours.equals(spelled(entry.value(), spelling))) return;
        error(entry, field + " disagrees with " + ours + ", which ingot sets");
    }

    private static @Nullable String spelled(Node node, UnaryOperator<String> spelling) {
        try {
            return node instanceof Node.Scalar scalar ? spelling.apply(scalar.text()) : null;
        } catch (InvalidValue malformed) {
            return null;
        }
    }

    /** Refuses flags that are written as a mapping, as in kubeadm's earlier APIs and still in most examples. */
    private void flags(Node.Mapping root, String field) {
        Node.Entry entry = find(root, field);
        if (entry != null && entry.value() instanceof Node.Mapping)
            problems.error(
                    new SourceLocation(path, entry.line()),
                    field + " must be a list in v1beta4; write each flag as {name: FLAG, value: \"VALUE\"}");
    }

    private void forbid(Node.Mapping root, String field, String why) {
        Node.Entry entry = find(root, field);
        if (entry != null) error(entry, field + " " + why);
    }

    private void error(Node.Entry entry, String message) {
        problems.error(new SourceLocation(path, entry.line()), message + "; remove it");
    }

    /** Returns the entry at a dotted path, or null if it is missing or empty. */
    private static Node.@Nullable Entry find(Node node, String field) {
        if (!(node instanceof Node.Mapping mapping)) return null;
        String[] parts = field.split("\\.", 2);
        Node.Entry entry = mapping.entries().get(parts[0]);
        if (entry == null || KubeJson.empty(entry.value())) return null;
        return parts.length == 1 ? entry : find(entry.value(), parts[1]);
    }
}
