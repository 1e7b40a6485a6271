package ingot.fleet.kinds;

import ingot.fleet.Cluster.Manifest;
import ingot.fleet.SourceLocation;
import ingot.fleet.read.Document;
import ingot.fleet.read.FleetReader;
import ingot.fleet.source.RevisionFiles;
import ingot.fleet.source.SourceFile;
import ingot.fleet.syntax.DocumentProblems;
import ingot.fleet.syntax.InvalidValue;
import ingot.fleet.syntax.KubeFile;
import ingot.fleet.syntax.KubeFormats;
import ingot.fleet.syntax.KubeJson;
import ingot.fleet.syntax.Node;
import ingot.fleet.syntax.Spelling;
import ingot.fleet.syntax.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads the objects in one Cluster's component folders. Their problems are kept apart from the Cluster's own, because a
 * broken component freezes no host.
 */
public final class ComponentReader {
    private static final String KUSTOMIZE =
            "a kustomization is not built; commit what `kubectl kustomize` prints instead";
    private static final String HELM = "a Helm chart is not rendered; commit what `helm template` prints instead";
    private static final Map<String, String> NOT_MANIFESTS = Map.of(
            "kustomization.yaml",
            KUSTOMIZE,
            "kustomization.yml",
            KUSTOMIZE,
            "Kustomization",
            KUSTOMIZE,
            "Chart.yaml",
            HELM);

    final DocumentProblems problems = new DocumentProblems();
    final List<Manifest> manifests = new ArrayList<>();

    private final RevisionFiles sources;
    private final Map<List<String>, SourceLocation> seen = new HashMap<>();
    private final Set<String> read = new LinkedHashSet<>();

    ComponentReader(Document cluster, RevisionFiles sources) {
        this.sources = sources;
        Values spec = cluster.specOrNone();
        SourceLocation place = spec.placeOf(ClusterFields.COMPONENTS);
        for (String name : spec.get(ClusterFields.COMPONENTS, List.of())) {
            try {
                folder(sources.folder(place.file(), name));
            } catch (InvalidValue e) {
                problems.error(place, "the folder " + Spelling.quote(name) + " in spec.components " + e.why);
            }
        }
    }

    /** Returns the path of every file in the Cluster's component folders. */
    public static List<String> paths(Document cluster, RevisionFiles sources) {
        List<String> paths = new ArrayList<>();
        for (String name : cluster.specOrNone().get(ClusterFields.COMPONENTS, List.of())) {
            try {
                paths.addAll(sources.folder(cluster.place().file(), name).keySet());
            } catch (InvalidValue reportedWhenRead) {
                // The folder adds no paths. The constructor reports why.
            }
        }
        return paths;
    }

    private void folder(SortedMap<String, SourceFile> files) {
        for (String path : files.keySet()) {
            String why = NOT_MANIFESTS.get(path.substring(path.lastIndexOf('/') + 1));
            if (why == null) continue;
            sources.include(path, "");
            problems.error(new SourceLocation(path, 1), why);
            return;
        }
        if (read.containsAll(files.keySet()))
            throw new InvalidValue("is listed already, or lies in one that is; remove it");
        int before = manifests.size() + problems.problems().size();
        files.forEach((path, file) -> {
            if (read.add(path) && (FleetReader.isYaml(path) || KubeFile.isJson(path))) file(path, file);
        });
        if (manifests.size() + problems.problems().size() == before) {
            throw new InvalidValue("contains no object; put manifests there as *.yaml, *.yml or *.json, or remove it");
        }
    }

    private void file(String path, SourceFile file) {
        String text = "";
        try {
            text = RevisionFiles.text(file, RevisionFiles.MAX_YAML_BYTES);
        } catch (InvalidValue e) {
            problems.error(new SourceLocation(path, 1), "the file " + e.why);
        }
        sources.include(path, text);
        KubeFile.each(path, text, problems, root -> object(path, root));
    }

    private void object(String path, Node.Mapping root) {
        String apiVersion = field(root, "", "apiVersion", KubeFormats::apiVersion);
        String kind = field(root, "", "kind", KubeFormats::kind);
        if (kind.equals("List") || (kind.endsWith("List") && root.get("items") instanceof Node.Sequence)) {
            items(path, root);
            return;
        }
        checkApplicable(root, apiVersion, kind);
        Node.Mapping metadata =
                root.get("metadata") instanceof Node.Mapping given ? given : new Node.Mapping(root.line(), Map.of());
        String name = field(metadata, "metadata.", "name", KubeFormats::objectName);
        String namespace = KubeJson.empty(metadata.get("namespace"))
                ? null
                : field(metadata, "metadata.", "namespace", KubeFormats::namespace);
        Manifest manifest = new Manifest(
                new SourceLocation(path, root.line()), apiVersion, kind, namespace, name, KubeJson.write(root));
        // All objects are applied under one field manager, so a second copy of an object would undo the first.
        String group = apiVersion.substring(0, apiVersion.indexOf('/') + 1);
        SourceLocation first = seen.putIfAbsent(List.of(group, manifest.toString()), manifest.place());
        if (first != null) throw new InvalidValue(root.line(), manifest + " is also at " + first + "; keep one");
        manifests.add(manifest);
    }

    private void items(String path, Node.Mapping list) {
        if (list.get("items") instanceof Node.Sequence items) {
            for (Node item : items.items()) KubeFile.offer(item, each -> object(path, each));
        } else if (!KubeJson.empty(list.get("items"))) {
            throw new InvalidValue(list.line(), "items must be a list; start each object with '- '");
        }
    }

    private static void checkApplicable(Node.Mapping root, String apiVersion, String kind) {
        String why = null;
        if (apiVersion.equals(Schema.API_VERSION)) {
            why = "an ingot document is in a component's folder; move it, or correct spec.components";
        } else if (apiVersion.startsWith("kustomize.config.k8s.io/")) {
            why = KUSTOMIZE;
        } else if (root.get("sops") instanceof Node.Mapping) {
            why = "a component is not decrypted; create this object by other means, such as a secrets operator";
        } else if (apiVersion.equals("v1")
                && kind.equals("Secret")
                && (hasData(root.get("data")) || hasData(root.get("stringData")))) {
            why =
                    "a plain-text Secret is refused; remove it, change the secrets that were in it, and create it by other means";
        }
        if (why != null) throw new InvalidValue(root.line(), why);
    }

    /**
     * Returns whether any key has a value. Kubernetes operators ship Secrets with empty keys, and fill them in later.
     */
    private static boolean hasData(@Nullable Node data) {
        if (!(data instanceof Node.Mapping keys)) return !KubeJson.empty(data);
        return keys.entries().values().stream().anyMatch(entry -> !KubeJson.empty(entry.value()));
    }

    private static String field(Node.Mapping in, String prefix, String key, UnaryOperator<String> format) {
        if (!(in.get(key) instanceof Node.Scalar value) || KubeJson.empty(value)) {
            throw new InvalidValue(
                    in.line(), "the object has no " + prefix + key + "; add it, or move the file out of the component");
        }
        try {
            if (KubeJson.literal(value) != null)
                throw new InvalidValue("is read as a number or a boolean; put it in quotes");
            return format.apply(value.text());
        } catch (InvalidValue e) {
            throw new InvalidValue(value.line(), prefix + key + " " + e.why);
        }
    }
}
