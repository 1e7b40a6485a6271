package ingot.cluster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import ingot.cluster.wire.Https;
import ingot.status.cluster.NodeContents;
import ingot.status.cluster.NodeContents.Controller;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the pods that run on a Node, and the volumes that keep their data there. The lister changes nothing. */
record NodeLister(KubeApi api) {
    NodeContents list(String name, boolean volumes) {
        // The Node is read before the pods. If the Node is cordoned, the list then has every pod that was there at the
        // cordon.
        JsonNode found = api.find(KubeNodes.path(name));
        JsonNode node = found != null ? found : gone(name);
        List<JsonNode> pods = api.items("/api/v1/pods?fieldSelector=" + KubeApi.escape("spec.nodeName=" + name));
        return new NodeContents(
                node.at("/spec/unschedulable").asBoolean(),
                pods.stream()
                        .map(NodeLister::pod)
                        .sorted(Comparator.comparing(NodeContents.Pod::owner).thenComparing(NodeContents.Pod::name))
                        .toList(),
                volumes ? claims(node, pods) : List.of(),
                node.at("/status/volumesAttached").size());
    }

    /**
     * Returns a stand-in for a deleted Node. A volume outlives its Node, and the hostname label still ties it to the
     * host.
     */
    private static JsonNode gone(String name) {
        var node = Https.JSON.createObjectNode();
        node.putObject("metadata").put("name", name).putObject("labels").put("kubernetes.io/hostname", name);
        return node;
    }

    private static NodeContents.Pod pod(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        JsonNode notes = metadata.path("annotations");
        return new NodeContents.Pod(
                metadata.path("namespace").asText(),
                metadata.path("name").asText(),
                metadata.path("uid").asText(),
                controller(metadata),
                pod.at("/spec/volumes")
                        .valueStream()
                        .filter(volume -> volume.has("emptyDir")
                                && volume.at("/emptyDir/medium").asText().isEmpty())
                        .map(volume -> volume.path("name").asText())
                        .toList(),
                notes.has("kubernetes.io/config.mirror"),
                List.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText()),
                metadata.hasNonNull("deletionTimestamp"),
                notes.path("cluster-autoscaler.kubernetes.io/safe-to-evict")
                        .asText()
                        .equals("true"));
    }

    private static @Nullable Controller controller(JsonNode metadata) {
        for (JsonNode owner : metadata.path("ownerReferences")) {
            if (!owner.path("controller").asBoolean()) continue;
            String kind = owner.path("kind").asText();
            String name = owner.path("name").asText();
            // A Deployment names each of its ReplicaSets with its own name and the value of this label.
            String hash = "-" + metadata.at("/labels/pod-template-hash").asText();
            return kind.equals("ReplicaSet") && name.endsWith(hash)
                    ? new Controller("Deployment", name.substring(0, name.length() - hash.length()))
                    : new Controller(kind, name);
        }
        return null;
    }

    private List<String> claims(JsonNode node, List<JsonNode> pods) {
        List<JsonNode> claimed = api.items("/api/v1/persistentvolumes").stream()
                .map(volume -> volume.path("spec"))
                .filter(volume -> volume.has("claimRef"))
                .toList();
        Set<String> mounted = pods.stream().flatMap(NodeLister::claimsOf).collect(Collectors.toSet());
        boolean anyByDriver = claimed.stream().anyMatch(volume -> !isFolder(volume) && selects(volume, node));
        List<JsonNode> others = !anyByDriver
                ? List.of()
                : api.items("/api/v1/nodes").stream()
                        .filter(other -> !other.at("/metadata/name").equals(node.at("/metadata/name")))
                        .toList();
        return claimed.stream()
                .filter(volume -> livesOn(node, volume, others, mounted))
                .map(NodeLister::claim)
                .distinct()
                .sorted()
                .toList();
    }

    /**
     * Returns whether the volume's data is on this Node. If other Nodes can reach a driver's volume too, as within a
     * zone, the data is stored elsewhere.
     */
    private static boolean livesOn(JsonNode node, JsonNode volume, List<JsonNode> others, Set<String> mounted) {
        if (isFolder(volume))
            return volume.has("nodeAffinity") ? selects(volume, node) : mounted.contains(claim(volume));
        return selects(volume, node) && others.stream().noneMatch(other -> selects(volume, other));
    }

    private static boolean isFolder(JsonNode volume) {
        return volume.has("local") || volume.has("hostPath");
    }

    private static boolean selects(JsonNode volume, JsonNode node) {
        return volume.at("/nodeAffinity/required/nodeSelectorTerms")
                .valueStream()
                .anyMatch(term -> Selectors.selectsNode(term, node));
    }

    private static String claim(JsonNode volume) {
        return volume.at("/claimRef/namespace").asText() + "/"
                + volume.at("/claimRef/name").asText();
    }

    private static Stream<String> claimsOf(JsonNode pod) {
        return pod.at("/spec/volumes")
                .valueStream()
                .filter(volume -> volume.has("persistentVolumeClaim"))
                .map(volume -> pod.at("/metadata/namespace").asText() + "/"
                        + volume.at("/persistentVolumeClaim/claimName").asText());
    }
}
